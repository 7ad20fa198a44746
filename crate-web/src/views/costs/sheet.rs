//! The styles of the costs, which come with the first view that needs them.

use web_sys::CssStyleSheet;
use yew::prelude::*;

use crate::browser::styles;

thread_local! {
    static SHEET: CssStyleSheet = styles::sheet_of(include_str!("../../../../www/styles/costs.css"));
}

/// Returns the reference for an element of the view.
#[hook]
pub(super) fn use_cost_styles() -> NodeRef {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        node.get().inspect(|node| SHEET.with(|sheet| styles::adopt(node, sheet)));
    });
    node
}
