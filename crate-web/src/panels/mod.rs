//! The side of the page: details dock here, so that nothing covers the picture.

mod calls;
mod changes;
mod checks;
mod envelopes;
mod node;
mod shrink;
mod why;

use stopsign_app::model::Show;
use stopsign_app::viewpoint::Panel;
use strum::VariantArray;
use yew::prelude::*;

use crate::forms;
use crate::views::costs::CostComparison;
use crate::views::{Page, widgets};
pub use shrink::ShrinkRun;

/// `above_checks` is for what needs the page's worker, which a player does not have.
pub fn side(page: &Page, above_checks: Html) -> Html {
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
        None => tabs(page, above_checks),
    };
    html! {
        <div class="side">
            if model.compared().is_some() { <CostComparison ..page.clone() /> }
            <section class="card details" aria-label="Details">{details}</section>
            if !is_trace {
                { calls::calls(page).unwrap_or_default() }
                <envelopes::Envelopes ..page.clone() />
            }
        </div>
    }
}

fn tabs(page: &Page, above_checks: Html) -> Html {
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
                { widgets::refusal(model.world()) }
                { match model.layout().panel() {
                    Panel::Why => why::why(page),
                    Panel::Changes => changes::changes(page),
                    Panel::Node => node::node(page),
                    Panel::Checks => html! { <>{above_checks}{checks::checks(page)}</> },
                } }
            </div>
        </>
    }
}
