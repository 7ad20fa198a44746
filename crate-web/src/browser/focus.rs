//! Keeping the keyboard's focus where the user left it.

use gloo::utils::document;
use js_sys::Reflect;
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement, Node};

pub fn give_without_scrolling(element: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    element.focus_with_options(&options).ok();
}

/// `root` is a document or a shadow root. A selector would look through every shape.
pub fn holder_in(root: &Node) -> Option<HtmlElement> {
    Reflect::get(root, &"activeElement".into()).ok()?.dyn_into().ok()
}

pub fn is_within(root: &Element) -> bool {
    root.matches(":focus-within") == Ok(true)
}

/// What can take the focus round the element that has it, innermost first. A button that removes
/// itself takes the focus along, and with it the reader's place and a player's keys.
#[derive(Default)]
pub struct Trail(Vec<Element>);

impl Trail {
    pub fn within(root: &Element) -> Self {
        let around = |inner: &Element| inner.parent_element()?.closest("[tabindex]").ok()?;
        let focused = holder_in(&root.get_root_node()).filter(|held| root.contains(Some(held)));
        Self(std::iter::successors(focused.as_deref().and_then(around), around).collect())
    }

    /// If the focus is lost, gives it to the first of them that is still there.
    pub fn regain(self) {
        let is_lost = document().active_element() == document().body().map(Into::into);
        if let Some(heir) = self.0.iter().find(|heir| is_lost && heir.is_connected()) {
            give_without_scrolling(heir.unchecked_ref());
        }
    }
}
