//! The step on show as a link, and as markup for another page.

use gloo::utils::window;
use stopsign_app::model::{Form, Notify, Show};
use stopsign_app::viewpoint::View;
use stopsign_pictures::export::snippet;
use stopsign_pictures::picture::CROWD;
use stopsign_world::text::listed;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::browser::address;
use crate::views::{Page, widgets};

pub fn share(page: &Page) -> Html {
    let (model, link) = (&page.model, page.model.link());
    let (fragment, step) = (link.to_fragment(), link.step.to_string());
    let views = if link.view == View::Sequence { "sequence" } else { "cluster slots" };
    let tag = format!(
        "<script type=\"module\" src=\"{}\"></script>\n{}",
        address::beside("stopsign.js"),
        snippet::player(&link.scenario, &[("views", views), ("step", &step)], "")
    );
    // An iframe cannot take its height from its contents. This is a player's, with some to spare.
    let machines = model.session().history().end().machines().len();
    let height = if machines > CROWD { 760 + machines * 23 } else { 600 + machines * 31 };
    let iframe = format!(
        r#"<iframe src="{}#{fragment}" title="Stopsign player" width="100%" height="{height}" frameborder="0" loading="lazy"></iframe>"#,
        address::beside("embed.html")
    );
    let off = listed(model.world().setup().rules.disabled());
    html! {
        <>
            { widgets::hint("The whole run is inside the link; no server sees it. It opens paused on this step, with this view and selection.") }
            if !off.is_empty() { <p class="callout">{format!("It opens marked as a run with {off} switched off.")}</p> }
            { copyable(page, "Link", address::of_fragment(&fragment)) }
            <h3>{"Embed it in a page"}</h3>
            { copyable(page, "Tag", tag) }
            { widgets::hint("For a site that allows no scripts:") }
            { copyable(page, "Iframe", iframe) }
            { page.button("", "Export a picture", Show::Form(Some(Form::Export)).into()) }
        </>
    }
}

fn copyable(page: &Page, label: &'static str, text: String) -> Html {
    let (copied, send, name) = (text.clone(), page.send.clone(), label.to_lowercase());
    let button = format!("Copy the {name}");
    let copy = move |_| {
        let written = window().navigator().clipboard().write_text(&copied);
        let (send, name) = (send.clone(), name.clone());
        yew::platform::spawn_local(async move {
            send.emit(
                Notify::Notice(Some(match written.await {
                    Ok(_) => format!("The {name} is copied."),
                    Err(_) => format!(
                        "The browser would not copy it. Select the {name} and copy it yourself."
                    ),
                }))
                .into(),
            );
        });
    };
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    let select_lines =
        |event: FocusEvent| event.target_unchecked_into::<web_sys::HtmlTextAreaElement>().select();
    html! {
        <div class="copyable">
            // An input would lose the line breaks.
            if text.contains('\n') {
                <textarea readonly=true rows="3" wrap="off" aria-label={label} value={text} onfocus={select_lines} />
            } else {
                <input readonly=true aria-label={label} value={text} {onfocus} />
            }
            // Browsers offer the clipboard only to pages served securely.
            if window().is_secure_context() { <button type="button" class={(label == "Link").then_some("primary")} onclick={copy}>{button}</button> }
        </div>
    }
}
