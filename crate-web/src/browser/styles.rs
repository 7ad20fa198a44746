//! The style sheets. They are adopted, not written into the page, which a strict content security
//! policy would refuse.

use std::thread::LocalKey;

use js_sys::{Array, Reflect};
use wasm_bindgen::JsValue;
use web_sys::{CssStyleSheet, Node};
use yew::prelude::*;

use super::common_styles::COMMON;

pub const PLAYER: &str = include_str!("../../../www/styles/player.css");

/// The common styles followed by `own`.
pub fn sheet(own: &str) -> CssStyleSheet {
    sheet_of(&[COMMON, own].concat())
}

pub fn sheet_of(text: &str) -> CssStyleSheet {
    let sheet = CssStyleSheet::new().expect("the browser can construct style sheets");
    sheet.replace_sync(text).expect("a constructed sheet can be filled");
    sheet
}

/// Adds `sheet` to the document or shadow root that `node` is in.
pub fn adopt(node: &Node, sheet: &CssStyleSheet) {
    let sheets = Reflect::get(&node.get_root_node(), &JsValue::from("adoptedStyleSheets"));
    let sheets: Array = sheets.expect("a root has style sheets").into();
    if !sheets.includes(sheet, 0) {
        sheets.push(sheet);
    }
}

/// For a view that brings its own styles. Returns the reference for one of its elements.
#[hook]
pub fn use_sheet(sheet: &'static LocalKey<CssStyleSheet>) -> NodeRef {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        node.get().inspect(|node| sheet.with(|sheet| adopt(node, sheet)));
    });
    node
}
