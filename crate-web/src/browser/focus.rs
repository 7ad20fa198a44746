//! Keeping the keyboard's focus where the user left it.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement};

pub fn give_without_scrolling(element: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    element.focus_with_options(&options).ok();
}

pub fn is_within(root: &Element) -> bool {
    root.matches(":focus-within") == Ok(true)
}

/// A button that removes itself takes the focus along, and with it a player's keys.
pub fn regain(root: &Element) {
    let is_lost = document().active_element() == document().body().map(Into::into);
    if let Some(player) = root.first_element_child().filter(|_| is_lost) {
        give_without_scrolling(player.unchecked_ref());
    }
}
