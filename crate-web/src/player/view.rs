//! What a player looks like.

use stopsign_app::link;
use stopsign_app::model::{Study, shared_work};
use stopsign_app::viewpoint::View;
use stopsign_pictures::export::Picture;
use stopsign_player::{Controls, Look, Settings, Trouble, verdicts};
use web_sys::Element;
use yew::prelude::*;

use super::phase::Phase;
use crate::panels;
use crate::views::{Cluster, Page, Sequence, Slots, headline, lesson, stage, transport, widgets};

pub(super) fn player(
    page: &Page,
    phase: &Phase,
    settings: &Settings,
    look: &Look,
    app: Option<&str>,
) -> Html {
    let contents = match phase {
        Phase::Loading(_) if page.model.job().is_none() => return Html::default(),
        Phase::Loading(_) => headline::progress(page).unwrap_or_default(),
        Phase::Failed(trouble) => callout(trouble),
        Phase::Showing => run(page, settings, app),
    };
    let is_still = settings.controls == Controls::None;
    let theme: &str = settings.options.theme.into();
    let title = Some(page.model.title()).filter(|title| !title.is_empty());
    html! {
        <div class={classes!("player", theme, is_still.then_some("still"), &look.classes)} ~style={look.style.clone()}
            tabindex={(!is_still).then_some("0")} role="group" aria-label={title.unwrap_or("Stopsign player".into())}>
            <div class="troubles">{ for settings.faults.iter().map(|fault| callout(&fault.clone().into())) }</div>
            {contents}
        </div>
    }
}

fn callout(Trouble { message, help, line, column }: &Trouble) -> Html {
    widgets::trouble(line.zip(*column), message, help)
}

fn run(page: &Page, settings: &Settings, app: Option<&str>) -> Html {
    let (model, history) = (&page.model, page.model.session().history());
    let views = match (&settings.options.pictures[..], model.layout().view()) {
        ([], View::Sequence) => &[Picture::Sequence],
        ([], _) => &[Picture::Cluster, Picture::Slots][..],
        (views, _) => views,
    };
    let is_full = settings.controls == Controls::Full;
    let cards = is_full.then_some(panels::card::CARDS);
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
        html! { <div key={view.to_string()} class={format!("{view}-view")}>{picture}</div> }
    };
    let lesson = || {
        let parts = [lesson::navigation(page, None), lesson::task(page)];
        html! { <>{ for parts.map(Option::unwrap_or_default) }</> }
    };
    let has_controls = settings.controls != Controls::None;
    let only_plays = has_controls && !is_full;
    html! {
        <>
            if let Some(problem) = model.failure() { { widgets::problem(problem, &history.text()) } }
            { headline::headline(page) }
            if let Some(other) = model.compared() {
                { stage::comparison(page, other, cluster) }
            } else {
                <div class="pictures">{ for views.iter().map(picture) }</div>
            }
            if is_full { { lesson() }{ controls(page) } }
            <div class="foot" part="controls">
                if only_plays { { playback(page) } }
                <p class="verdicts alarm">{ for verdicts(model.world()).map(|verdict| html! { <strong>{verdict}</strong> }) }</p>
                { widgets::older_format(model.world()) }
                if let Some(app) = app.filter(|_| has_controls) { { open_in_app(page, app, views[0]) } }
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
            <div class="seeker" ~style={format!("--done: calc({step} / {})", last.max(1))}>
                <input type="range" aria-label="Timeline" min="0" max={last.to_string()} value={step.to_string()} {oninput} />
            </div>
            <span class="count">{format!("{step} of {last}")}</span>
        </div>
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
            { transport::transport(page, page) }
        </div>
    }
}
