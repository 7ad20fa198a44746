//! The side of the page: details dock here, so that nothing covers the picture.

mod calls;
mod changes;
mod checks;
mod envelopes;
mod node;
mod why;

use stopsign_app::model::Show;
use stopsign_app::viewpoint::Panel;
use stopsign_world::event::Cause;
use strum::VariantArray;
use yew::prelude::*;

use crate::forms;
use crate::views::Page;

pub fn side(page: &Page) -> Html {
    let model = &page.model;
    let is_trace = model.trace().is_some();
    let details = match model.layout().form() {
        Some(form) => forms::docked(page, form),
        None if is_trace => html! {
            <>
                <div class="card-head"><h2>{"This call"}</h2></div>
                <div class="card-body" tabindex="0">{ changes::facts(page) }</div>
            </>
        },
        None => tabs(page),
    };
    html! {
        <div class="side">
            <section class="card details" aria-label="Details">{details}</section>
            if !is_trace {
                { calls::calls(page) }
                <envelopes::Envelopes ..page.clone() />
            }
        </div>
    }
}

fn tabs(page: &Page) -> Html {
    let model = &page.model;
    let tab = |&panel: &Panel| {
        page.toggle(
            "tab",
            panel.label(),
            model.layout().panel() == panel,
            Show::Panel(panel).into(),
        )
    };
    html! {
        <>
            <div class="card-head"><div class="tabs">{ for Panel::VARIANTS.iter().map(tab) }</div></div>
            <div class="card-body" tabindex="0">
                { refusal(page) }
                { match model.layout().panel() {
                    Panel::Why => why::why(page),
                    Panel::Changes => changes::changes(page),
                    Panel::Node => node::node(page),
                    Panel::Checks => checks::checks(page),
                } }
            </div>
        </>
    }
}

/// This step's refusal, with what to do about it.
fn refusal(page: &Page) -> Option<Html> {
    let event = page.model.world().event();
    let refusal = event.any_refusal()?;
    let is_removal = matches!(event.cause, Cause::Handover { .. }) && event.loaded().is_some();
    let advice = match is_removal {
        true => "The stop sign does not name this machine. Keep it running until it is safe to switch off.".into(),
        false => refusal.to_string(),
    };
    Some(
        html! { <p class="callout"><code class="alarm">{refusal.name().to_string()}</code><span class="help">{advice}</span></p> },
    )
}
