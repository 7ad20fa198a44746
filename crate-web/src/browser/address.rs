//! The link in the address bar.

use gloo::utils::{history, window};
use stopsign_sim::link::{Link, LinkError};
use wasm_bindgen::JsValue;

fn parts() -> (String, String) {
    let address = window().location().href().unwrap_or_default();
    let (base, fragment) = address.split_once('#').unwrap_or((&address, ""));
    (base.into(), fragment.into())
}

pub fn link() -> Result<Option<Link>, LinkError> {
    Link::from_fragment(&parts().1)
}

pub fn of(link: &Link) -> String {
    format!("{}#{}", parts().0, link.to_fragment())
}

pub fn clear() {
    let (base, fragment) = parts();
    if !fragment.is_empty() {
        history().replace_state_with_url(&JsValue::NULL, "", Some(&base)).ok();
    }
}
