//! Keyboard shortcuts. Those with Ctrl, Cmd or Alt stay the browser's.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use stopsign_sim::time::Step;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};
use yew::Callback;

use crate::model::{Form, Message};

/// The key as the browser names it, as people do, what it does, and its message.
pub fn shortcuts() -> [(&'static str, &'static str, &'static str, Message); 10] {
    [
        ("ArrowRight", "→", "Next step", Message::Forward),
        ("ArrowLeft", "←", "Previous step", Message::Back),
        (" ", "Space", "Play or pause", Message::TogglePlay),
        ("Home", "Home", "First step", Message::Seek(0)),
        ("End", "End", "Last step", Message::Seek(Step::MAX)),
        ("u", "U", "Undo", Message::Undo),
        ("U", "Shift U", "Redo", Message::Redo),
        ("h", "H", "Show or hide heartbeats", Message::ToggleQuiet),
        ("?", "?", "This list", Message::ShowForm(Some(Form::Help))),
        ("Escape", "Esc", "Close a form", Message::ShowForm(None)),
    ]
}

pub fn listen(send: Callback<Message>) -> EventListener {
    EventListener::new_with_options(
        &window(),
        "keydown",
        EventListenerOptions::enable_prevent_default(),
        move |event| {
            let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
            let key = event.key();
            let takers = match key.as_str() {
                "Escape" => "textarea",
                " " => "input, textarea, select, button, summary",
                _ => "input, textarea, select",
            };
            let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
            let is_taken = event.default_prevented()
                || target.is_some_and(|it| it.matches(takers) == Ok(true));
            if let Some((.., message)) = shortcuts().into_iter().find(|(name, ..)| *name == key)
                && !(is_taken || event.ctrl_key() || event.meta_key() || event.alt_key())
            {
                event.prevent_default();
                send.emit(message);
            }
        },
    )
}
