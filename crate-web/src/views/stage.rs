//! The two cards of pictures, for one branch or for two side by side.

use std::rc::Rc;

use stopsign_app::model::{Branching, Form, Message, Show};
use stopsign_app::viewpoint::{Compared, Panel, View};
use stopsign_pictures::picture::CROWD;
use stopsign_world::check::Check;
use stopsign_world::setup::Topic;
use stopsign_world::text::harmless;
use web_sys::Element;
use yew::prelude::*;

use super::editor::Editor;
use super::slots::Slots;
use super::{Page, filters, part, widgets};

/// With more machines than this, a short window has no room for the grid under the cluster.
const FEW: usize = 4;

/// How to draw the pictures with the card of what is picked in them.
#[derive(Clone, Copy)]
pub struct Cards {
    pub cluster: fn(&Page) -> Html,
    /// Puts the card in a corner of another picture.
    pub over: fn(&Page, Html) -> Html,
}

pub fn actions(page: &Page) -> Html {
    let layout = page.model.layout();
    let opener = |class: &'static str, label: &'static str, name: &'static str, form| {
        let onclick = page.on(Show::Form(Some(form)).into());
        html! { <button type="button" {class} aria-label={name} aria-pressed={(layout.form() == Some(form)).to_string()} {onclick}>{label}</button> }
    };
    let has_panel = layout.has_dock() && layout.form().is_none();
    let panel = if has_panel { Panel::Closed } else { Panel::Why };
    html! {
        <div class="buttons actions">
            { opener("small", "Propose", "Propose a command", Form::Propose) }
            { opener("small danger", "Stop sign", "Propose a stop sign", Form::StopSign) }
            { opener("small", "Call", "Client call", Form::Call) }
            { page.form_toggle("small", "Network", Form::Network) }
            { page.toggle("small", "Details", has_panel, Show::Panel(panel).into()) }
        </div>
    }
}

pub fn stage(page: &Page, worded: &Page, cards: Cards) -> Html {
    let (model, view) = (&page.model, page.model.layout().view());
    if let Some(other) = model.compared() {
        return html! { <div class="stage">{ comparison(page, other, cards.cluster) }</div> };
    }
    // Room for all who will join, so that the pictures do not jump.
    let machines = model.shown_history().end().machines().len();
    let class = classes!(
        "panes",
        (machines > FEW).then_some("many"),
        (machines > CROWD).then_some("crowded"),
        (!model.shows(Topic::Slots)).then_some("gridless"),
    );
    html! {
        <div class="stage">
            <div {class} ~style={format!("--machines: {machines}")}>
                <section class={classes!("card", "scene", <&str>::from(view).to_owned() + "-scene")} aria-label="Picture">
                    if model.needs_controls() || view != View::Cluster { { part(worded, scene_head) } }
                    { match view {
                        View::Cluster => (cards.cluster)(page),
                        View::Sequence => (cards.over)(page, filters::filtered_sequence(page)),
                        View::Scenario => html! { <Editor ..worded.clone() /> },
                    } }
                </section>
                if view != View::Sequence && model.shows(Topic::Slots) {
                    <section class="card grid" aria-label="Slots">
                        <Slots ..page.clone() />
                        { part(worded, legend) }
                    </section>
                }
            </div>
        </div>
    }
}

fn scene_head(page: &Page) -> Html {
    let (model, shown) = (&page.model, page.model.layout().view());
    let tab = |label, view| page.toggle("tab", label, shown == view, Show::View(view).into());
    let is_run = model.trace().is_none();
    html! {
        <div class="card-head">
            if !model.is_guided() || shown != View::Cluster {
                <div class="tabs">
                    { tab("Cluster", View::Cluster) }
                    { tab("Sequence", View::Sequence) }
                    if is_run { { tab("Scenario", View::Scenario) } }
                </div>
            }
            if is_run && shown == View::Cluster && !model.session().can_undo() {
                <p class="hint invitation">{"Pick a node, an envelope or a link to act on it"}</p>
            }
            if is_run { { actions(page) } }
        </div>
    }
}

fn legend(page: &Page) -> Html {
    let violations = page.model.shown().observer().violations();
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
pub fn comparison(page: &Page, other: Compared, cluster: fn(&Page) -> Html) -> Html {
    let model = &page.model;
    let parting = match model.parting_from(other.branch) {
        Some(step) => format!("These branches are the same through step {step}."),
        None => "These branches have different set-ups, so they share no step.".into(),
    };
    let own_send = page.send.clone();
    let send = Callback::from(move |message| {
        if let Message::Show(Show::Pick(selection)) = message {
            own_send.emit(Branching::SelectInCompared(selection).into());
        }
        own_send.emit(message);
    });
    let other_half = Page { model: Rc::new(model.other_half()), send };
    let mut halves = [half(page, true, cluster), half(&other_half, false, cluster)];
    if other.is_on_left {
        halves.reverse();
    }
    html! {
        <div class="comparison">
            <Parting scrolls={model.layout().form() == Some(Form::Branches)}>
                <span>{parting}</span>
                { page.button("small", "Stop comparing", Branching::Compare(None).into()) }
            </Parting>
            { for halves }
        </div>
    }
}

fn half(side: &Page, is_current: bool, cluster: fn(&Page) -> Html) -> Html {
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
            { cluster(side) }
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
