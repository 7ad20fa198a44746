//! The step on show as a link, and as markup for another page.

use stopsign_app::link;
use stopsign_app::model::{Form, Show, shared_work};
use stopsign_app::viewpoint::{Panel, View};
use stopsign_pictures::export::snippet;
use stopsign_pictures::picture::CROWD;
use stopsign_player::{Figure, bake, data_address};
use stopsign_scenario::with_format_line;
use stopsign_world::text::listed;
use yew::prelude::*;

use super::copyable::copyable;
use super::homework::StudentsCopy;
use crate::browser::address;
use crate::views::{Page, widgets};

pub fn share(page: &Page) -> Html {
    let (model, work) = (&page.model, shared_work(&page.model));
    let fragment = link::to_fragment(&work);
    let off = listed(model.world().setup().rules.disabled());
    html! {
        <>
            { widgets::hint("The whole run is inside the link; no server sees it. It opens paused on this step, just as it is shown here.") }
            if !off.is_empty() { <p class="callout">{format!("It opens marked as a run with {off} switched off.")}</p> }
            if model.draft().is_some() {
                <p class="callout">{"The text in the editor does not run. The link holds it as it stands, beside the last run that worked. To embed it, mend it first."}</p>
            }
            { copyable(page, "Link", address::of_fragment(&fragment)) }
            <StudentsCopy ..page.clone() />
            if model.draft().is_none() { <Embedding ..page.clone() /> }
            { page.button("", "Export a picture", Show::Form(Some(Form::Export)).into()) }
        </>
    }
}

#[function_component]
fn Embedding(page: &Page) -> Html {
    let (model, work) = (&page.model, shared_work(&page.model));
    let fragment = link::to_fragment(&work);
    // Only the full controls have the panels, and let a reader go on with a challenge.
    let is_full =
        model.is_attempt() || work.viewpoint.panel.is_some_and(|panel| panel != Panel::Closed);
    let (wants_baking, can_bake) = (use_state(|| true), !is_full && !model.playback().is_playing());
    let (history, wants_sentences) = (model.session().history(), use_state(|| false));
    let is_narrated = history.narration(history.steps()).is_some() && model.study().is_none();
    let can_tell = is_narrated && !is_full && Figure::scenario_of(&work).is_some();
    let by = (can_tell && *wants_sentences).then_some(("by", "sentence"));
    let baked = use_memo((fragment.clone(), can_bake, by), |_| {
        let attributes = Vec::from_iter(by.map(|(name, value)| (name.into(), value.into())));
        let baked = can_bake.then(|| bake(history, &work, attributes, None).ok());
        baked.flatten().map(|baked| data_address(&baked))
    });
    let (link, step) = (format!("#{fragment}"), work.session.step.to_string());
    let views = if work.viewpoint.view == View::Sequence { "sequence" } else { "cluster slots" };
    let scenario = with_format_line(&work.session.branches[0].scenario);
    let attributes = match baked.as_deref().filter(|_| *wants_baking) {
        Some(figure) => vec![("figure", figure)],
        None if is_full => vec![("controls", "full"), ("link", &link)],
        // Text that can be read and edited in place is kinder than a link, where it says everything.
        None if work.is_plain() => vec![("views", views), ("step", &step), ("scenario", &scenario)],
        None => vec![("link", &*link)],
    };
    let player = snippet::player(&Vec::from_iter(by.into_iter().chain(attributes)), "");
    // React runs a script that it renders only if that is `async`.
    let tag = format!(
        "<script type=\"module\" async src=\"{}\"></script>\n{player}",
        address::beside("stopsign.js")
    );
    // An iframe cannot take its height from its contents. The player fills it, and this suits a phone too.
    let machines = history.end().machines().len();
    let height = if machines > CROWD { 760 + machines * 23 } else { 600 + machines * 31 };
    let (query, height) = match by {
        _ if is_full => ("?controls=full", height + 560),
        Some(_) => ("?by=sentence", height),
        None => ("", height),
    };
    let iframe = format!(
        r#"<iframe src="{}{query}#{fragment}" title="Stopsign player" width="100%" height="{height}" frameborder="0" loading="lazy"></iframe>"#,
        address::beside("embed.html")
    );
    html! {
        <>
            <h3>{"Embed it in a page"}</h3>
            if can_tell { { tick(wants_sentences, "Go by the scenario’s own sentences, and not step by step") } }
            { copyable(page, "Tag", tag) }
            if baked.is_some() { { tick(wants_baking, "Bake the pictures in: longer to paste, far quicker to load") } }
            { widgets::hint("For a site that allows no scripts:") }
            { copyable(page, "Iframe", iframe) }
        </>
    }
}

fn tick(state: UseStateHandle<bool>, label: &'static str) -> Html {
    let (checked, onchange) = (*state, move |_| state.set(!*state));
    html! { <label class="tick"><input type="checkbox" {checked} {onchange} />{label}</label> }
}
