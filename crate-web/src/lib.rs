//! The page. It shows and asks; the protocol, the history and the pictures are the simulator's.

mod api;
mod app;
mod browser;
mod forms;
mod library;
mod model;
mod panels;
mod views;

use wasm_bindgen::prelude::wasm_bindgen;

/// Mounts the page, if there is one: the same module also runs in a worker.
#[wasm_bindgen(start)]
fn start() {
    if let Some(root) =
        web_sys::window().and_then(|window| window.document()?.get_element_by_id("stopsign"))
    {
        yew::Renderer::<app::App>::with_root(root).render();
    }
}
