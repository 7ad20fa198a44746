//! Everything, built for speed: the page, the player with full controls, the search and the API.

mod api;

use js_sys::Function;
use stopsign_web::player::{Host, Mounted, WORKBENCH};
use stopsign_web::{app, browser};
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};
use web_sys::Element;

#[wasm_bindgen(js_name = mountPage)]
pub fn mount_page(root: Element, tools: browser::tools::Tools) {
    app::mount(root, tools);
}

#[wasm_bindgen(js_name = mountPlayer)]
pub fn mount_player(root: Element, host: Host) -> Mounted {
    Mounted::new(root, host, Some(WORKBENCH))
}

#[wasm_bindgen]
pub fn search(request: JsValue, post: &Function) -> Result<(), JsError> {
    browser::searcher::serve(request, post)
}

fn main() {}
