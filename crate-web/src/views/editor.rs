//! The run as text. A transparent text box lies over a copy that carries the marks.

use std::ops::Range;

use stopsign_app::model::{Change, text_to_save};
use stopsign_scenario::history::Listing;
use stopsign_scenario::with_format_line;
use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::*;

use super::problem::format_button;
use super::{Page, widgets};
use crate::browser::{files, focus, measure::use_size};

#[function_component]
pub fn Editor(page: &Page) -> Html {
    let (model, history) = (&page.model, page.model.session().history());
    let (Listing { text, current }, problem) = match model.draft() {
        Some(draft) => (Listing { text: draft.text().to_string(), current: None }, draft.problem()),
        None => (history.listing(model.step()), history.failure()),
    };
    let (scroller, mark) = (use_node_ref(), use_node_ref());
    let shown_mark = current.clone().or(problem.map(|problem| problem.span.clone()));
    use_effect_with((shown_mark, scroller.clone(), mark.clone()), |(_, scroller, mark)| {
        if let (Some(scroller), Some(mark)) =
            (scroller.cast::<Element>(), mark.cast::<web_sys::HtmlElement>())
            && !focus::is_within(&scroller)
        {
            scroller.set_scroll_top(mark.offset_top() - scroller.client_height() / 2);
        }
    });

    // An error takes its room from the editor, which must not hide the line being typed.
    let (area, height) = (use_node_ref(), use_size(&scroller).map(|size| size.height as i32));
    use_effect_with((height, scroller.clone(), area.clone()), |(_, scroller, area)| {
        if let (Some(scroller), Some(area)) = (scroller.cast(), area.cast()) {
            reveal_caret(&scroller, &area);
        }
    });

    let oninput = page.send.reform(|event: InputEvent| {
        Change::Edit(event.target_unchecked_into::<HtmlTextAreaElement>().value()).into()
    });
    let (title, saved) = (model.title(), model.clone());
    let numbers: String = (1..=text.split('\n').count()).map(|line| format!("{line}\n")).collect();
    let problem_mark = problem.map(|problem| {
        marked(&text, problem.span.clone(), "problem", current.is_none().then_some(&mark))
    });
    html! {
        <>
            <div class="frame editor" ref={scroller}>
                <pre class="numbers" aria-hidden="true">{numbers}</pre>
                <div class="sheet">
                    { marked(&text, current.clone().unwrap_or_default(), if current.is_some() { "current" } else { "unmarked" }, current.as_ref().map(|_| &mark)) }
                    { problem_mark.unwrap_or_default() }
                    <textarea ref={area} aria-label="Scenario text" value={text.clone()} {oninput} spellcheck="false" wrap="off" autocapitalize="off" />
                </div>
            </div>
            if let Some(problem) = problem { { widgets::problem(problem, &text) } }
            if problem.is_some() && model.draft().is_some() && history.steps() > 0 { { widgets::hint("The pictures show the last run that worked.") } }
            <div class="buttons editor-foot">
                { format_button(page) }
                { page.button("small", "Expect this state", Change::ExpectThisState.into()) }
                <button type="button" class="small" onclick={move |_| files::save(&title, ".scenario", &*with_format_line(&text_to_save(&saved)))}>{"Save as a file"}</button>
                if model.draft().is_some() { { page.button("small", "Discard the edits", Change::DiscardDraft.into()) } }
            </div>
        </>
    }
}

/// Scrolls down to the caret's line if the user is typing there.
fn reveal_caret(scroller: &Element, area: &HtmlTextAreaElement) {
    let Ok(Some(caret)) = area.selection_end() else { return };
    let text = area.value();
    let breaks_before =
        text.encode_utf16().take(caret as usize).filter(|&unit| unit == u16::from(b'\n')).count();
    let share = (breaks_before + 1) as f64 / text.split('\n').count() as f64;
    let wanted = (share * f64::from(area.offset_height())) as i32 - scroller.client_height();
    if focus::is_within(scroller) && wanted > scroller.scroll_top() {
        scroller.set_scroll_top(wanted);
    }
}

fn marked(text: &str, span: Range<usize>, class: &'static str, node: Option<&NodeRef>) -> Html {
    let span = if text.get(span.clone()).is_some() { span } else { 0..0 };
    html! {
        <pre aria-hidden="true">
            {text[..span.start].to_owned()}
            <mark {class} ref={node.cloned().unwrap_or_default()}>{text[span.clone()].to_owned()}</mark>
            {format!("{}\n", &text[span.end..])}
        </pre>
    }
}
