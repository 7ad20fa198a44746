//! The two cards of pictures, for one branch or for two side by side.

use std::rc::Rc;

use stopsign_app::model::{Branching, Form, Message, Model, Show};
use stopsign_app::viewpoint::{Compared, View};
use stopsign_pictures::picture::CROWD;
use stopsign_world::check::Check;
use stopsign_world::text::harmless;
use web_sys::Element;
use yew::prelude::*;

use super::cluster::Cluster;
use super::editor::Editor;
use super::slots::Slots;
use super::{Page, filters, widgets};

/// A crowd needs a tall ring and a tall grid. Where the window is wide enough, they stand side by side.
fn is_side_by_side(model: &Model) -> bool {
    let machines = model.shown().machines().len();
    machines > CROWD && model.layout().view() == View::Cluster && model.compared().is_none()
}

pub fn actions(page: &Page) -> Html {
    html! {
        <div class="buttons">
            { page.form_toggle("small", "Propose a command", Form::Propose) }
            { page.form_toggle("small danger", "Propose a stop sign", Form::StopSign) }
            { page.form_toggle("small", "Client call", Form::Call) }
            { page.form_toggle("small", "Network", Form::Network) }
        </div>
    }
}

pub fn stage(page: &Page) -> Html {
    let model = &page.model;
    if let Some(other) = model.compared() {
        return comparison(page, other);
    }
    let tab = |label, view| {
        page.toggle("tab", label, model.layout().view() == view, Show::View(view).into())
    };
    html! {
        <div class={classes!("stage", is_side_by_side(model).then_some("crowded"))}>
            <section class="card scene" aria-label="Picture">
                <div class="card-head">
                    <div class="tabs">
                        { tab("Cluster", View::Cluster) }
                        { tab("Sequence", View::Sequence) }
                        if model.trace().is_none() { { tab("Scenario", View::Scenario) } }
                    </div>
                    if model.trace().is_none() { { actions(page) } }
                </div>
                { match model.layout().view() {
                    View::Cluster => html! { <Cluster ..page.clone() /> },
                    View::Sequence => filters::filtered_sequence(page),
                    View::Scenario => html! { <Editor ..page.clone() /> },
                } }
            </section>
            <section class="card" aria-label="Slots">
                <div class="card-head"><h2>{"Slots"}</h2>{ legend(model) }</div>
                <Slots ..page.clone() />
            </section>
        </div>
    }
}

fn legend(model: &Model) -> Html {
    let violations = model.shown().observer().violations();
    let has_rivals = violations.iter().any(|violation| violation.check() == Check::Agreement);
    let item = |name: &'static str| html! { <li><span class={classes!("swatch", name)}></span>{name}</li> };
    html! {
        <ul class="legend">
            if has_rivals { <li><strong class="alarm">{"A, B"}</strong>{"the two quorums"}</li> }
            { for ["voted", "chosen", "applied", "abandoned", "checkpoint"].map(item) }
        </ul>
    }
}

/// Two branches at the same step. The panels speak of the one that was last picked in.
pub fn comparison(page: &Page, other: Compared) -> Html {
    let model = &page.model;
    let parting = match model.parting_from(other.branch) {
        Some(step) => format!("These branches are the same through step {step}."),
        None => "These branches have different set-ups, so they share no step.".into(),
    };
    let send = page.send.reform(|message| match message {
        Message::Show(Show::Selection(selection)) => Branching::SelectInCompared(selection).into(),
        message => message,
    });
    let mut halves =
        [half(page, true), half(&Page { model: Rc::new(model.other_half()), send }, false)];
    if other.is_on_left {
        halves.reverse();
    }
    html! {
        <div class="stage comparison">
            <Parting scrolls={model.layout().form() == Some(Form::Branches)}>
                <span>{parting}</span>
                { page.button("small", "Stop comparing", Branching::Compare(None).into()) }
            </Parting>
            { for halves }
        </div>
    }
}

fn half(side: &Page, is_current: bool) -> Html {
    let model = &side.model;
    let name = harmless(&model.session().branch().name);
    let ended = if model.step() < model.timeline_step() { ", its last" } else { "" };
    html! {
        <section class={classes!("card", "half", is_current.then_some("current"))} aria-label={format!("Branch {name}")}>
            <div class="card-head">
                <h2>{name}</h2>
                if model.failure().is_some() { <strong class="alarm">{"✗ fails"}</strong> }
                <span class="hint">{format!("step {}{ended}", model.step())}</span>
            </div>
            <p class="caption">{widgets::sentence(&model.sentence())}</p>
            <Cluster ..side.clone() />
            <Slots ..side.clone() />
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct PartingProps {
    /// Not when a link opens on a comparison, which must not move the page that a player is in.
    scrolls: bool,
    children: Html,
}

/// On a phone or in a player, a comparison can begin a screen away from the button that opens it.
#[function_component]
fn Parting(props: &PartingProps) -> Html {
    let (bar, scrolls) = (use_node_ref(), props.scrolls);
    use_effect_with(bar.clone(), move |bar| {
        bar.cast::<Element>().filter(|_| scrolls).iter().for_each(Element::scroll_into_view)
    });
    html! { <p class="parting" ref={bar}>{props.children.clone()}</p> }
}
