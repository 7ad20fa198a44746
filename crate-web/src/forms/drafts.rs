//! What has been put into a form stays until the form succeeds, even if it is closed meanwhile.

use std::cell::RefCell;
use std::rc::Rc;

use stopsign_app::model::{Form, Model};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::fields::unfold;

/// A field that the user has changed. A select has a value just as an input does.
#[derive(Clone, PartialEq)]
struct Entry {
    form: Form,
    selector: String,
    value: String,
    /// `None` for all but a tick box.
    is_ticked: Option<bool>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Drafts(Rc<RefCell<Vec<Entry>>>);

/// They last as long as the work on show.
#[hook]
pub fn use_drafts(model: &Model) -> Drafts {
    let drafts = use_memo(model.version().generation, |_| Drafts::default());
    drafts.0.borrow_mut().retain(|entry| Some(entry.form) != model.layout().spent_form());
    Drafts::clone(&drafts)
}

impl Drafts {
    pub(super) fn note(&self, form: Form, field: &HtmlInputElement) {
        let Some(name) = field.get_attribute("name") else { return };
        let is_ticked = (field.matches("[type=checkbox]") == Ok(true)).then(|| field.checked());
        let selector = match field.get_attribute("value").filter(|_| is_ticked.is_some()) {
            Some(value) => format!("[name='{name}'][value='{value}']"),
            None => format!("[name='{name}']"),
        };
        let value =
            js_sys::Reflect::get(field, &"value".into()).ok().and_then(|text| text.as_string());
        let mut entries = self.0.borrow_mut();
        entries.retain(|entry| entry.form != form || entry.selector != selector);
        entries.push(Entry { form, selector, value: value.unwrap_or_default(), is_ticked });
    }

    /// Fills the fields in as the user would, so that what listens to them hears of it.
    pub(super) fn restore(&self, form: Form, body: &Element) {
        let entries = self.0.borrow().clone();
        for entry in entries.into_iter().filter(|entry| entry.form == form) {
            let Ok(Some(field)) = body.query_selector(&entry.selector) else { continue };
            match entry.is_ticked {
                Some(is_ticked) => field.unchecked_ref::<HtmlInputElement>().set_checked(is_ticked),
                None => _ = js_sys::Reflect::set(&field, &"value".into(), &entry.value.into()),
            }
            unfold(&field);
            for kind in ["input", "change"] {
                let event = Event::new(kind).expect("the browser can make events");
                event.init_event_with_bubbles(kind, true);
                _ = field.dispatch_event(&event);
            }
        }
    }
}
