//! The step on show as a link, and as markup for another page.

use stopsign_app::link;
use stopsign_app::model::{Form, Show, shared_work};
use stopsign_app::viewpoint::{Panel, View};
use stopsign_app::work::Work;
use stopsign_pictures::export::snippet;
use stopsign_pictures::picture::CROWD;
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
            if model.draft().is_none() { { embedding(page, &work, &fragment) } }
            { page.button("", "Export a picture", Show::Form(Some(Form::Export)).into()) }
        </>
    }
}

fn embedding(page: &Page, work: &Work, fragment: &str) -> Html {
    let model = &page.model;
    // Only the full controls have the panels, and let a reader go on with a challenge.
    let is_full =
        model.is_attempt() || work.viewpoint.panel.is_some_and(|panel| panel != Panel::Closed);
    // Text that can be read and edited in place is kinder than a link, where it says everything.
    let player = if work.is_plain() {
        let views =
            if work.viewpoint.view == View::Sequence { "sequence" } else { "cluster slots" };
        let attributes = [("views", views), ("step", &work.session.step.to_string())];
        snippet::player(&work.session.branches[0].scenario, &attributes, "")
    } else {
        let controls = if is_full { r#" controls="full""# } else { "" };
        format!(r##"<stopsign-player{controls} link="#{fragment}"></stopsign-player>"##)
    };
    let tag = format!(
        "<script type=\"module\" src=\"{}\"></script>\n{player}",
        address::beside("stopsign.js")
    );
    // An iframe cannot take its height from its contents. This is a player's, with some to spare.
    let machines = model.session().history().end().machines().len();
    let height = if machines > CROWD { 760 + machines * 23 } else { 600 + machines * 31 };
    let (query, height) = if is_full { ("?controls=full", height + 560) } else { ("", height) };
    let iframe = format!(
        r#"<iframe src="{}{query}#{fragment}" title="Stopsign player" width="100%" height="{height}" frameborder="0" loading="lazy"></iframe>"#,
        address::beside("embed.html")
    );
    html! {
        <>
            <h3>{"Embed it in a page"}</h3>
            { copyable(page, "Tag", tag) }
            { widgets::hint("For a site that allows no scripts:") }
            { copyable(page, "Iframe", iframe) }
        </>
    }
}
