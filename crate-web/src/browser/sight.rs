//! Bringing an answer into sight. On a phone or in a player, it can be a screen away.

use stopsign_app::model::{Branching, Change, Message, Model, Place, Show};
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};

/// Where to look after `message`, as a selector. `model` is the one after it.
pub fn answer_to(message: &Message, model: &Model) -> Option<&'static str> {
    let is_notice_new = !message.only_looks() || matches!(message, Message::Notify(_));
    let outcome = match model.answer_place() {
        Place::Headline => ".headline",
        Place::Card => ".pick-card",
        Place::Dock => ".details .outcome",
    };
    match message {
        _ if message.is_from_timer() => None,
        _ if message.acts() && model.has_just_acted() => Some(outcome),
        _ if is_notice_new && model.notice_in(model.answer_place()).is_some() => Some(outcome),
        _ if message.acts() => Some(".headline"),
        Message::Show(Show::Pick(_)) if model.focus().card().is_some() => Some(outcome),
        Message::Show(Show::Pick(Some(_)) | Show::Panel(_)) => Some(".details .card-head"),
        Message::Change(Change::RunUntil(_)) | Message::Branching(Branching::Add { .. }) => {
            Some(".headline")
        }
        _ => None,
    }
}

/// Scrolls as little as it takes.
pub fn reveal(root: &Element, selector: &str) {
    if let Ok(Some(element)) = root.query_selector(selector) {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        element.scroll_into_view_with_scroll_into_view_options(&options);
    }
}
