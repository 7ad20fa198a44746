//! The pseudocode, lit by the step on show. Its rules can be broken from here.

use stopsign_app::model::Study;
use stopsign_words::algorithm::{Listing, Section, ShownLine, telling_moment};
use stopsign_world::rule::Rule;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::Page;
use super::rule_switch::{replay_button, switch_off};
use super::widgets::with_names;
use crate::browser::measure::use_size;

/// The room to leave above and below the lit lines, which is enough for a heading.
const MARGIN: f64 = 28.0;

/// A card that fills the room that it is given.
#[function_component]
pub fn Algorithm(page: &Page) -> Html {
    let (model, scroller) = (&page.model, use_node_ref());
    let (is_whole, picked) = (use_state(|| false), use_state(|| None));
    let beat = model.study().filter(|_| model.is_on_lesson()).map(Study::current);
    let beat = beat.filter(|beat| model.is_guided() && beat.last_step == model.step());
    let earlier = beat.and_then(|beat| telling_moment(model.session().history(), beat));
    let listing = Listing::of(earlier.as_ref().unwrap_or(model.world()), *is_whole);
    let place = match (listing.machine.map(|id| model.world().names().of(id)), &earlier) {
        (Some(id), None) => format!("{id} is here"),
        (Some(id), Some(_)) => format!("{id} was just here"),
        (None, _) => String::new(),
    };
    // A pick lasts while its step is on show.
    let step = model.step();
    let rule = picked.filter(|&(at, _)| at == step).map(|(_, rule)| rule).or(listing.rule);

    let lit = Vec::from_iter(listing.lines().filter(|shown| shown.lit_with.is_some()).cloned());
    let (node, size) = (scroller.clone(), use_size(&scroller));
    use_effect_with((lit, *is_whole, size), move |_| {
        // Measuring lays the page out, so it waits until every view has been drawn.
        yew::platform::spawn_local(async move { _ = keep_in_sight(&node) });
    });

    let line = |shown: &ShownLine| {
        let pick = shown.rule.map(|rule| {
            let picked = picked.setter();
            Callback::from(move |_| picked.set(Some((step, rule))))
        });
        line(shown, listing.entry == Some(shown.line), rule, pick)
    };
    let section = |Section { part, lines }: &Section| {
        let class = lines.iter().all(|shown| shown.is_foldable).then_some("foldable");
        html! { <div key={part.title()} {class}><h3>{part.title()}</h3><ul>{ for lines.iter().map(line) }</ul></div> }
    };
    let (set_whole, was_whole) = (is_whole.setter(), *is_whole);
    html! {
        <section class="card algorithm" aria-label="The algorithm">
            <div class="card-head">
                <h2>{"The algorithm"}</h2>
                <span class="hint">{place}</span>
            </div>
            <div class="listing" ref={scroller} tabindex="0" role="group" aria-label="Pseudocode" translate="no">
                <div>{ for listing.sections.iter().map(section) }</div>
                <button type="button" class="link" aria-expanded={was_whole.to_string()} onclick={move |_| set_whole.set(!was_whole)}>
                    { if was_whole { "Show only what is in play" } else { "Show the whole algorithm" } }
                </button>
            </div>
            if model.trace().is_none() && !model.is_homework() { <div class="what-if">{ what_if(page, rule) }</div> }
        </section>
    }
}

fn line(
    shown: &ShownLine,
    is_entry: bool,
    rule: Option<Rule>,
    pick: Option<Callback<MouseEvent>>,
) -> Html {
    let ShownLine { line, is_struck, lit_with, is_foldable, .. } = shown;
    let text = match is_struck {
        true => html! { <><s>{line.text()}</s><span class="unseen">{" (switched off)"}</span></> },
        false => html! { {line.text()} },
    };
    let depth = ["head", "depth1", "depth2"][line.depth()];
    let class = classes!(
        depth,
        lit_with.as_ref().map(|_| "lit"),
        is_entry.then_some("entry"),
        is_foldable.then_some("foldable")
    );
    html! {
        <li key={*line as usize} {class} aria-current={lit_with.as_ref().map(|_| "step")}>
            if let Some((own, onclick)) = shown.rule.zip(pick) {
                <button type="button" title={format!("The rule {own}")} aria-pressed={(rule == Some(own)).to_string()} {onclick}>{text}</button>
            } else {
                <span>{text}</span>
            }
            if let Some(values) = lit_with.as_ref().filter(|values| !values.is_empty()) {
                {" "}<span class="values">{values}</span>
            }
        </li>
    }
}

fn what_if(page: &Page, rule: Option<Rule>) -> Html {
    let rules = page.model.world().setup().rules;
    let Some(rule) = rule.or(rules.disabled().next()) else {
        return html! { <p>{"A line with a diamond is a rule. Pick one to break it."}</p> };
    };
    let name = html! { <code>{rule.to_string()}</code> };
    if rules.on(rule) {
        let page = page.clone();
        html! {
            <>
                <p>{"Without "}{name}{": "}{with_names(rule.when_off())}</p>
                <button type="button" class="small danger" onclick={move |_| switch_off(&page, rule)}>{"Break this rule"}</button>
            </>
        }
    } else if rules.intact().on(rule) {
        html! { <><p>{name}{" is off. "}{with_names(rule.when_off())}</p>{ replay_button(page) }</> }
    } else {
        html! { <p>{"Format 1 has no "}{name}{". "}{with_names(rule.when_off())}</p> }
    }
}

/// Scrolls the listing alone, and as little as it takes. Lit lines that are too far apart are folded
/// together. If they still do not fit, the line that the step began at comes first.
fn keep_in_sight(scroller: &NodeRef) -> Option<()> {
    let scroller = scroller.cast::<Element>()?;
    let lit = scroller.query_selector_all(".lit").ok()?;
    let bounds =
        |index| Some(lit.get(index)?.dyn_into::<Element>().ok()?.get_bounding_client_rect());
    scroller.remove_attribute("data-folded").ok()?;
    let frame = scroller.get_bounding_client_rect();
    if bounds(lit.length().checked_sub(1)?)?.bottom() - bounds(0)?.top() > frame.height() {
        scroller.set_attribute("data-folded", "").ok()?;
    }
    let entry = scroller.query_selector(".entry").ok()??.get_bounding_client_rect();
    let (mut top, mut bottom) = (entry.top(), entry.bottom());
    let lines = Vec::from_iter((0..lit.length()).filter_map(bounds));
    let (above, below) = lines.split_at(lines.partition_point(|line| line.top() < entry.top()));
    for line in below.iter().chain(above.iter().rev()) {
        if line.bottom().max(bottom) - line.top().min(top) <= frame.height() {
            (top, bottom) = (line.top().min(top), line.bottom().max(bottom));
        }
    }
    let margin = MARGIN.min((frame.height() - (bottom - top)) / 2.0);
    let shift = (bottom + margin - frame.bottom()).max(0.0).min(top - margin - frame.top());
    // The page may be zoomed, and rectangles are measured after that.
    let zoom = frame.height() / f64::from(scroller.client_height().max(1));
    scroller.set_scroll_top(scroller.scroll_top() + (shift / zoom).round() as i32);
    Some(())
}
