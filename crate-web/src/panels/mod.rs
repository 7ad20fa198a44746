//! The details: in a card beside what is picked, and on demand in the dock at the side.

mod calls;
pub mod card;
mod changes;
mod checks;
mod envelopes;
mod link;
mod node;
mod shrink;
mod why;

use stopsign_app::model::{Model, Place, Show};
use stopsign_app::viewpoint::Panel;
use yew::prelude::*;

use crate::forms;
use crate::views::costs::CostComparison;
use crate::views::outcome::outcome;
use crate::views::{Algorithm, Page, widgets};
pub use shrink::ShrinkRun;

const TABS: [(Panel, &str); 6] = [
    (Panel::Why, "Why"),
    (Panel::Algorithm, "Algorithm"),
    (Panel::Changes, "Changes"),
    (Panel::Traffic, "In flight"),
    (Panel::Node, "Node"),
    (Panel::Checks, "Checks"),
];

/// Whether [`Side`] shows anything.
pub fn has_side(model: &Model) -> bool {
    model.layout().has_dock() || model.trace().is_some() || model.compared().is_some()
}

#[derive(PartialEq, Properties)]
pub struct SideProps {
    pub page: Page,
    /// For what needs the page's worker, which a player does not have.
    #[prop_or_default]
    pub above_checks: Html,
}

#[function_component]
pub fn Side(SideProps { page, above_checks }: &SideProps) -> Html {
    let model = &page.model;
    let drafts = forms::use_drafts(model);
    let details = match (model.layout().form(), model.layout().panel()) {
        (Some(form), _) => Some(forms::docked(page, form, &drafts)),
        _ if model.trace().is_some() => Some(html! {
            <>
                <div class="card-head"><h2>{"This call"}</h2></div>
                <div class="card-body" tabindex="0">{ changes::facts(page) }</div>
            </>
        }),
        (None, Panel::Closed) => None,
        (None, panel) => Some(tabs(page, panel, above_checks)),
    };
    // The user has turned from the card, so an answer must not go there.
    let onfocusin = model.focus().card().map(|_| page.on(Show::CloseCard.into()));
    html! {
        <>
            if model.compared().is_some() { <CostComparison ..page.clone() /> }
            if let Some(details) = details {
                <section class="card details" aria-label="Details" {onfocusin}>{details}{ outcome(page, Place::Dock) }</section>
            }
        </>
    }
}

fn tabs(page: &Page, open: Panel, above_checks: &Html) -> Html {
    let model = &page.model;
    let tab = |(panel, label)| page.toggle("tab", label, open == panel, Show::Panel(panel).into());
    html! {
        <>
            <div class="card-head">
                <h2 class="unseen">{"Details"}</h2>
                <div class="tabs">{ for TABS.map(tab) }</div>
                { page.close_button("Close", Show::Panel(Panel::Closed).into()) }
            </div>
            <div class="card-body" tabindex="0">
                { match open {
                    Panel::Closed => Html::default(),
                    Panel::Algorithm => html! { <Algorithm ..page.clone() /> },
                    Panel::Why => why::why(page),
                    Panel::Changes => changes::changes(page),
                    Panel::Traffic => html! { <>{ calls::calls(page).unwrap_or_default() }<envelopes::Envelopes ..page.clone() /></> },
                    Panel::Node => node::node(page),
                    Panel::Checks => html! { <>{above_checks.clone()}{checks::checks(page)}</> },
                } }
                if open == Panel::Changes && !model.has_just_acted() { { widgets::refusal(model.world()) } }
            </div>
        </>
    }
}
