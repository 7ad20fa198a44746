//! What `www/package/page.js` lends the page. The wasm imports none of it itself, because its
//! bindings must load in the sandbox too, where nothing can be fetched.

use std::cell::OnceCell;

use stopsign_pictures::picture::Size;
use wasm_bindgen::prelude::{Closure, JsValue, wasm_bindgen};
use web_sys::Element;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Tools;

    #[wasm_bindgen(method, js_name = openSandbox)]
    pub(super) fn open_sandbox(
        this: &Tools,
        code: &str,
        on_report: &Closure<dyn Fn(JsValue)>,
    ) -> Sandbox;

    /// Gives a `CodeEditor`, once that is downloaded.
    #[wasm_bindgen(method, js_name = openEditor)]
    pub(crate) fn open_editor(
        this: &Tools,
        parent: &Element,
        text: &str,
        on_edit: &JsValue,
        on_run: &JsValue,
    ) -> js_sys::Promise;

    #[wasm_bindgen(method, getter)]
    fn painter(this: &Tools) -> Painter;

    #[wasm_bindgen(method, getter, js_name = openingLayout)]
    fn opening_layout(this: &Tools) -> Option<Vec<f32>>;

    pub(super) type Painter;

    #[wasm_bindgen(method, js_name = addBrush)]
    pub(super) fn add_brush(this: &Painter, parent: usize, tag: &str, class: &str, font_size: i32);

    #[wasm_bindgen(method)]
    pub(super) fn cover(this: &Painter, container: &Element) -> Option<Easel>;

    pub(super) type Easel;

    #[wasm_bindgen(method)]
    pub(super) fn paint(this: &Easel, numbers: js_sys::Int32Array, texts: &str);

    #[wasm_bindgen(method)]
    pub(super) fn remove(this: &Easel);

    pub(super) type Sandbox;

    #[wasm_bindgen(method)]
    pub(super) fn post(this: &Sandbox, request: JsValue);

    #[wasm_bindgen(method)]
    pub(super) fn stop(this: &Sandbox);

    #[derive(Clone, PartialEq)]
    pub(crate) type CodeEditor;

    #[wasm_bindgen(method, js_name = markFault)]
    pub(crate) fn mark_fault(this: &CodeEditor, line: Option<u32>);

    #[wasm_bindgen(method, js_name = goToFault)]
    pub(crate) fn go_to_fault(this: &CodeEditor);

    #[wasm_bindgen(method)]
    pub(crate) fn destroy(this: &CodeEditor);
}

thread_local! {
    static TOOLS: OnceCell<Tools> = const { OnceCell::new() };
}

pub(crate) fn set(tools: Tools) {
    TOOLS.with(|cell| drop(cell.set(tools)));
}

pub(crate) fn get() -> Tools {
    TOOLS.with(|cell| cell.get().cloned()).expect("the page is mounted with its tools")
}

/// `None` in a player.
pub(super) fn painter() -> Option<Painter> {
    TOOLS.with(|cell| cell.get().map(Tools::painter))
}

/// The size that the first picture, drawn at build time, is laid out for, if it stood in `frame`.
pub(crate) fn opening_layout(frame: Size) -> Option<Size> {
    match TOOLS.with(|cell| cell.get()?.opening_layout())?[..] {
        [across, down, width, height] if [across, down] == [frame.width, frame.height] => {
            Some(Size { width, height })
        }
        _ => None,
    }
}
