//! What a player looks like.

use stopsign_app::link;
use stopsign_app::model::{Study, shared_work};
use stopsign_app::viewpoint::View;
use stopsign_pictures::export::Picture;
use stopsign_world::text::listed;
use web_sys::Element;
use yew::prelude::*;

use super::phase::{Phase, Trouble};
use super::settings::{Controls, Settings};
use crate::panels;
use crate::views::{Cluster, Page, Sequence, Slots, headline, lesson, stage, transport, widgets};

/// The full controls. The lean build has none.
#[derive(Clone, Copy)]
pub struct Workbench {
    cards: stage::Cards,
    controls: fn(&Page) -> Html,
}

pub const WORKBENCH: Workbench = Workbench { cards: panels::card::CARDS, controls };

pub(super) fn player(
    page: &Page,
    phase: &Phase,
    settings: &Settings,
    is_narrated: bool,
    workbench: Option<Workbench>,
) -> Html {
    let fault =
        |text: &String| html! { <p class="callout" role="alert">{widgets::with_names(text)}</p> };
    let contents = match phase {
        Phase::Loading(_) if page.model.job().is_none() => return Html::default(),
        Phase::Loading(_) => headline::progress(page).unwrap_or_default(),
        Phase::Failed(Trouble::Other(message)) => fault(message),
        Phase::Failed(Trouble::Scenario(problem, text)) => widgets::problem(problem, text),
        Phase::Showing => run(page, settings, workbench),
    };
    let is_still = settings.controls == Controls::None;
    let theme: &str = settings.theme.into();
    let kind = match page.model.study() {
        Some(_) => Some("narrated in-lesson"),
        None => is_narrated.then_some("narrated"),
    };
    let title = Some(page.model.title()).filter(|title| !title.is_empty());
    html! {
        <div class={classes!("player", theme, is_still.then_some("still"), kind)} tabindex={(!is_still).then_some("0")}
            role="group" aria-label={title.unwrap_or("Stopsign player".into())}>
            <div>{ for settings.faults.iter().map(fault) }</div>
            {contents}
        </div>
    }
}

fn run(page: &Page, settings: &Settings, workbench: Option<Workbench>) -> Html {
    let (model, history) = (&page.model, page.model.session().history());
    let usual = match model.layout().view() {
        View::Sequence => &[Picture::Sequence][..],
        _ => &[Picture::Cluster, Picture::Slots],
    };
    let views = if settings.views.is_empty() { usual } else { &settings.views };
    let workbench = workbench.filter(|_| settings.controls == Controls::Full);
    let cards = workbench.map(|workbench| workbench.cards);
    let plain: fn(&Page) -> Html = |page| html! { <Cluster page={page.clone()} /> };
    let cluster = cards.map_or(plain, |cards| cards.cluster);
    let picture = |view: &Picture| {
        let sequence = || html! { <Sequence ..page.clone() /> };
        let picture = match (view, cards) {
            (Picture::Cluster, _) => cluster(page),
            (Picture::Slots, _) => html! { <Slots ..page.clone() /> },
            (Picture::Sequence, Some(cards)) if !views.contains(&Picture::Cluster) => {
                (cards.over)(page, sequence())
            }
            (Picture::Sequence, _) => sequence(),
        };
        html! { <div key={view.to_string()}>{picture}</div> }
    };
    // Room for all who will join, so that the page below does not jump.
    let machines = history.end().machines().len();
    let class =
        classes!("pictures", (machines > stopsign_pictures::picture::CROWD).then_some("crowded"));
    let lesson = || {
        let parts = [lesson::navigation(page, None), lesson::task(page)];
        html! { <>{ for parts.map(Option::unwrap_or_default) }</> }
    };
    let has_controls = settings.controls != Controls::None;
    let only_plays = has_controls && workbench.is_none();
    html! {
        <>
            if let Some(problem) = model.failure() { { widgets::problem(problem, &history.text()) } }
            { headline::headline(page) }
            if let Some(other) = model.compared() {
                { stage::comparison(page, other, cluster) }
            } else {
                <div {class} ~style={format!("--machines: {machines}")}>{ for views.iter().map(picture) }</div>
            }
            if let Some(workbench) = workbench { { lesson() }{ (workbench.controls)(page) } }
            <div class="foot" part="controls">
                if only_plays { { playback(page) } }
                { verdicts(page) }
                { widgets::older_format(model.world()) }
                if let Some(app) = settings.app.as_ref().filter(|_| has_controls) { { open_in_app(page, app, views[0]) } }
            </div>
            // A question makes the card grow, which must not move the buttons.
            if only_plays { { lesson() } }
            if only_plays && model.study().is_some_and(Study::is_challenge) {
                { widgets::hint("This player only plays. Open the lesson in Stopsign to try the challenge yourself.") }
            }
        </>
    }
}

fn playback(page: &Page) -> Html {
    let (step, last) = (page.model.timeline_step(), page.model.last_step());
    let oninput = page.send.reform(widgets::seek_to_slider);
    html! {
        <div class="playback">
            { transport::back_play_step(page, step < last) }
            <input type="range" aria-label="Timeline" min="0" max={last.to_string()} value={step.to_string()} {oninput} />
            <span class="count">{format!("{step} of {last}")}</span>
        </div>
    }
}

/// A run with a rule off must never pass for the protocol.
fn verdicts(page: &Page) -> Html {
    let world = page.model.world();
    let off = listed(world.setup().rules.disabled());
    let violated = listed(world.observer().violations().iter().map(|violation| violation.check()));
    let undecided = listed(world.observer().inconclusive().map(|(check, _)| check));
    html! {
        <p class="verdicts alarm">
            if !off.is_empty() { <strong>{format!("Rule off: {off}")}</strong> }
            if !violated.is_empty() { <strong>{format!("✗ {violated} violated")}</strong> }
            if !undecided.is_empty() { <strong>{format!("? {undecided} inconclusive")}</strong> }
        </p>
    }
}

/// The page shows one view at a time, so it opens on the one that the player has on top.
fn open_in_app(page: &Page, app: &str, top: Picture) -> Html {
    let (model, own_app) = (page.model.clone(), app.to_owned());
    let address = move || {
        let mut work = shared_work(&model);
        work.viewpoint.view = if top == Picture::Sequence { View::Sequence } else { View::Cluster };
        format!("{own_app}#{}", link::to_fragment(&work))
    };
    // Packing a long scenario would hold up every step, so that waits until the link is wanted.
    let is_short = page.model.session().history().scenario().lines.len() < 1000;
    let href = if is_short { address() } else { app.to_owned() };
    let fill = Callback::from(move |event: Event| {
        event.target_unchecked_into::<Element>().set_attribute("href", &address()).ok();
    });
    html! {
        <a class="button" {href} target="_blank" rel="noopener" onmousedown={fill.reform(Event::from)} onclick={fill.reform(Event::from)}>{"Open in Stopsign ↗"}</a>
    }
}

fn controls(page: &Page) -> Html {
    html! {
        <div class="workbench">
            { stage::actions(page) }
            <div class="side"><panels::Side page={page.clone()} /></div>
            { transport::transport(page) }
        </div>
    }
}
