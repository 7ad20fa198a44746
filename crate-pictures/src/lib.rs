//! What a run looks like, for the page and for export.

pub mod export;
mod geometry;
mod lettering;
pub mod picture;
pub mod shape;
