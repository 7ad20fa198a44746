//! Small pieces that several views use.

use stopsign_sim::narrate::{Sentence, Style};
use stopsign_sim::scenario::Problem;
use stopsign_sim::time::Step;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::Page;
use crate::model::Message;

pub fn sentence(sentence: &Sentence) -> Html {
    let piece = |(style, text): (Style, &str)| {
        let text = text.to_owned();
        match style {
            Style::Plain => html! { {text} },
            Style::Strong => html! { <strong>{text}</strong> },
            Style::Code => html! { <code>{text}</code> },
            Style::Alarm => html! { <code class="alarm">{text}</code> },
        }
    };
    sentence.pieces().map(piece).collect()
}

/// SVG from the simulator, which has escaped all text in it.
pub fn picture(page: &Page, svg: AttrValue) -> Html {
    let send = page.send.clone();
    // On the press, not the click: while playing, the picture can be replaced in between.
    let onmousedown = move |event: MouseEvent| {
        let picked = event.target_unchecked_into::<Element>().closest("[data-pick]").ok().flatten();
        send.emit(Message::Select(
            picked.and_then(|it| it.get_attribute("data-pick")?.parse().ok()),
        ));
    };
    html! { <div class="drawing" {onmousedown}>{Html::from_html_unchecked(svg)}</div> }
}

/// Text in which backticks mark names.
pub fn with_names(text: &str) -> Html {
    let piece = |(index, piece): (usize, &str)| {
        if index % 2 == 1 {
            html! { <code>{piece.to_owned()}</code> }
        } else {
            html! { {piece.to_owned()} }
        }
    };
    text.split('`').enumerate().map(piece).collect()
}

/// What is wrong in `text`, and where.
pub fn problem(problem: &Problem, text: &str) -> Html {
    let (line, column) = problem.line_and_column(text);
    html! {
        <p class="callout" role="alert">
            <strong>{format!("Line {line}, column {column}: ")}</strong>
            {with_names(problem.message.trim_end_matches('.'))}{"."}
            <span class="help">{with_names(&problem.help)}</span>
        </p>
    }
}

pub fn seek_to_slider(event: InputEvent) -> Message {
    Message::Seek(event.target_unchecked_into::<HtmlInputElement>().value_as_number() as Step)
}

pub fn hint(text: &str) -> Html {
    html! { <p class="hint">{text.to_owned()}</p> }
}

/// `1.240 s`.
pub fn clock(millis: u32) -> String {
    format!("{}.{:03} s", millis / 1000, millis % 1000)
}
