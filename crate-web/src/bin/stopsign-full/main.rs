//! Everything, built for speed: the page, the player with full controls, the search and the API.

mod api;

use js_sys::Function;
use stopsign_figure_maker as _;
use stopsign_web::player::{Host, Mounted};
use stopsign_web::{app, browser, player};
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};
use web_sys::Element;

#[wasm_bindgen(js_name = mountPage)]
pub fn mount_page(root: Element, tools: browser::tools::Tools) {
    app::mount(root, tools);
}

#[wasm_bindgen(js_name = mountPlayer)]
pub fn mount_player(root: Element, host: Host) -> Mounted {
    Mounted::new(root, host)
}

/// The element adopts them, since it knows when it has moved to another document.
#[wasm_bindgen(js_name = playerStyles)]
pub fn player_styles() -> String {
    player::styles()
}

#[wasm_bindgen]
pub fn search(request: JsValue, post: &Function) -> Result<(), JsError> {
    browser::searcher::serve(request, post)
}

fn main() {}
