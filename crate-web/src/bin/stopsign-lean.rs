//! The player with playback controls alone, built for size.

use stopsign_web::player::{Host, Mounted};
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::Element;

#[wasm_bindgen(js_name = mountPlayer)]
pub fn mount_player(root: Element, host: Host) -> Mounted {
    Mounted::new(root, host, None)
}

fn main() {}
