//! The address bar: a shared link, a lesson, or neither.

use gloo::utils::{history, window};
use stopsign_app::address::Address;
use stopsign_app::link;
use wasm_bindgen::JsValue;

const LESSON: &str = "lesson=";

fn whole() -> String {
    window().location().href().unwrap_or_default()
}

fn parts() -> (String, String) {
    let address = whole();
    let (base, fragment) = address.split_once('#').unwrap_or((&address, ""));
    (link::split_off_step(base).0.into(), fragment.into())
}

pub fn read() -> Address {
    let (_, fragment) = parts();
    match fragment.strip_prefix(LESSON) {
        Some(slug) => {
            Address::Lesson(js_sys::decode_uri_component(slug).map_or(slug.into(), String::from))
        }
        None if fragment.is_empty() => Address::Plain,
        None => match link::from_address(&whole()).transpose() {
            Some(work) => Address::Link(work.map(Box::new)),
            None => Address::Plain,
        },
    }
}

pub fn of_fragment(fragment: &str) -> String {
    format!("{}#{fragment}", parts().0)
}

/// The address of a file in the page's folder. A URL has no quotes or angle brackets to escape.
pub fn beside(file: &str) -> String {
    web_sys::Url::new_with_base(file, &parts().0).map_or(file.into(), |url| url.href())
}

pub fn of_lesson(slug: &str) -> String {
    format!("#{LESSON}{slug}")
}

/// Makes the address plain. A lesson stays in the browser's history, for Back.
pub fn clear() {
    let plain = Some(parts().0);
    match read() {
        Address::Plain => Ok(()),
        Address::Lesson(_) => history().push_state_with_url(&JsValue::NULL, "", plain.as_deref()),
        Address::Link(_) => history().replace_state_with_url(&JsValue::NULL, "", plain.as_deref()),
    }
    .ok();
}

/// Names the lesson that has been opened, or stops naming the one that has been left.
pub fn follow_lesson(slug: Option<&str>) {
    match (read(), slug) {
        (Address::Lesson(named), Some(slug)) if named == slug => {}
        (_, Some(slug)) => {
            drop(history().push_state_with_url(&JsValue::NULL, "", Some(&of_lesson(slug))))
        }
        (Address::Lesson(_), None) => clear(),
        (_, None) => {}
    }
}
