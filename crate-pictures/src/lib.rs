//! What a run looks like, for the page and for export.

pub mod export;
pub mod picture;
pub mod trace;
