//! Keyboard shortcuts. Those with Ctrl, Cmd or Alt stay the browser's.

use gloo::events::{EventListener, EventListenerOptions};
use stopsign_app::model::{Change, Form, Message, Move, Show};
use stopsign_world::time::Step;
use wasm_bindgen::JsCast;
use web_sys::{Element, EventTarget, KeyboardEvent};
use yew::Callback;

use super::measure::prefers_stillness;

/// The keys as the browser names them, as people do, what they do, and their message.
pub fn shortcuts() -> [(&'static [&'static str], &'static str, &'static str, Message); 12] {
    [
        (
            &["ArrowRight", "PageDown"],
            "→ PgDn",
            "Next step, or next sentence of a lesson",
            Move::Advance { instantly: prefers_stillness() }.into(),
        ),
        (&["ArrowLeft", "PageUp"], "← PgUp", "Previous step or sentence", Move::Retreat.into()),
        (&[" "], "Space", "Play or pause", Move::TogglePlay.into()),
        (&["Home"], "Home", "First step", Move::Seek(0).into()),
        (&["End"], "End", "Last step", Move::Seek(Step::MAX).into()),
        (
            &["Delete", "Backspace"],
            "Delete",
            "Drop the picked envelope",
            Change::DropSelected.into(),
        ),
        (&["u"], "U", "Undo", Change::Undo.into()),
        (&["U"], "Shift U", "Redo", Change::Redo.into()),
        (&["h"], "H", "Show or hide heartbeats", Show::ToggleQuiet.into()),
        (&["p"], "P", "Present, in large type", Show::TogglePresenting.into()),
        (&["?"], "?", "This list", Show::Form(Some(Form::Help)).into()),
        (
            &["Escape"],
            "Esc",
            "Close a card, form or panel, or stop presenting",
            Show::Escape.into(),
        ),
    ]
}

fn is_browsers(event: &KeyboardEvent) -> bool {
    event.ctrl_key() || event.meta_key() || event.alt_key()
}

/// A selector for the controls that have their own use for `key`.
fn takers(key: &str) -> String {
    let typed_in = "input:not([type=checkbox], [type=range]), textarea, select, .code-editor *";
    match key {
        "Escape" => "textarea, .code-editor *".into(),
        " " => format!("{typed_in}, [type=checkbox], button, summary"),
        "PageUp" | "PageDown" => {
            format!("{typed_in}, .details .card-body, .sequence-scroller")
        }
        "ArrowLeft" | "ArrowRight" | "Home" | "End" => format!("{typed_in}, [type=range]"),
        _ => typed_in.into(),
    }
}

pub fn listen(within: &EventTarget, send: Callback<Message>) -> EventListener {
    listen_unless(within, send, |_| false)
}

/// A key whose message `is_useless` is left as if it had no shortcut.
pub fn listen_unless(
    within: &EventTarget,
    send: Callback<Message>,
    is_useless: impl Fn(&Message) -> bool + 'static,
) -> EventListener {
    EventListener::new_with_options(
        within,
        "keydown",
        EventListenerOptions::enable_prevent_default(),
        move |event| {
            let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
            let key = event.key();
            let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
            let is_on = |selector: &str| {
                target.as_ref().is_some_and(|target| target.matches(selector) == Ok(true))
            };
            let is_on_button = is_on("button:not([data-repeats])");
            let is_taken = event.default_prevented() || is_on(&takers(&key));
            // A key that is held down must not press whatever takes its button's place.
            if event.repeat() && matches!(&*key, "Enter" | " ") && is_on_button {
                return event.prevent_default();
            }
            if let Some((.., message)) =
                shortcuts().into_iter().find(|(names, ..)| names.contains(&key.as_str()))
                && !(is_taken || is_browsers(event) || is_useless(&message))
            {
                // Escape must still close a dialog that a player is in.
                if key != "Escape" {
                    event.prevent_default();
                }
                send.emit(message);
            }
        },
    )
}
