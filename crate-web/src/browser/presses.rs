//! One press does one thing. A click changes what is under the pointer and what has the focus, so
//! neither the second half of a double click nor a key after it may reach what has come there.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, MouseEvent};

use super::focus;

const CONTROLS: &str = "button, a, summary, label, input, select, textarea, .drawing";
/// Pressing these again and again is how they are used. Each must still be what was first pressed.
const REPEATING: &str = "[data-repeats], select, textarea, input:not([type=checkbox], [type=file])";

/// A control, and what it said when it was pressed.
type Pressed = Option<(Element, Option<String>)>;

fn pressed(event: &MouseEvent) -> Pressed {
    let control = event.target()?.dyn_into::<Element>().ok()?.closest(CONTROLS).ok()??;
    let label = control.text_content().filter(|_| control.has_attribute("data-repeats"));
    Some((control, label))
}

/// Guards all that is in `root`, before any handler there.
pub fn guard(root: &Element) -> [EventListener; 2] {
    let first = Rc::new(RefCell::new(None));
    ["mousedown", "click"].map(|kind| {
        let (first, own_root) = (first.clone(), root.clone());
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        EventListener::new_with_options(root, kind, options, move |event| {
            let event: &MouseEvent = event.unchecked_ref();
            let now = pressed(event);
            if kind == "mousedown" && event.detail() <= 1 {
                first.replace(now.clone());
            }
            let Some((control, _)) = &now else { return };
            let repeats = now == *first.borrow() && control.matches(REPEATING) == Ok(true);
            if event.detail() > 1 && !repeats {
                event.prevent_default();
                event.stop_immediate_propagation();
            }
            // A key makes a click with no count. After the pointer, Space is Play again.
            if kind == "click" && event.detail() > 0 && control.matches("button") == Ok(true) {
                let trail = focus::Trail::within(&own_root);
                control.unchecked_ref::<HtmlElement>().blur().ok();
                trail.regain();
            }
        })
    })
}
