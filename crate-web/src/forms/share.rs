//! The link to the step on show.

use gloo::utils::window;
use stopsign_sim::link::Link;
use stopsign_sim::text::listed;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::browser::address;
use crate::model::Message;
use crate::views::{Page, widgets};

pub fn share(page: &Page) -> Html {
    let model = &page.model;
    let link = Link {
        scenario: model.session.history().text(),
        step: model.step(),
        view: model.view,
        selection: model.selection,
    };
    let url = address::of_link(&link);
    let (copied, send) = (url.clone(), page.send.clone());
    let copy = move |_| {
        let (written, send) = (window().navigator().clipboard().write_text(&copied), send.clone());
        yew::platform::spawn_local(async move {
            let news = if written.await.is_ok() {
                "The link is copied."
            } else {
                "The browser would not copy it. Select the link and copy it yourself."
            };
            send.emit(Message::Notify(Some(news.into())));
        });
    };
    let off = listed(model.world().setup().rules.disabled());
    html! {
        <>
            { widgets::hint("The whole run is inside the link; no server sees it. It opens paused on this step, with this view and selection.") }
            if !off.is_empty() { <p class="callout">{format!("It opens marked as a run with {off} switched off.")}</p> }
            <input class="wide" readonly=true aria-label="Link" value={url} onfocus={|event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select()} />
            // Browsers offer the clipboard only to pages served securely.
            if window().is_secure_context() { <button type="button" class="primary" onclick={copy}>{"Copy the link"}</button> }
        </>
    }
}
