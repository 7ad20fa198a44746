//! The styles of the costs, which come with the first view that needs them.

use web_sys::CssStyleSheet;

use crate::browser::styles;

thread_local! {
    pub(super) static SHEET: CssStyleSheet = styles::sheet_of(include_str!("../../../../www/styles/costs.css"));
}
