//! All that the page knows and does, with no browser in it.

pub mod api;
pub mod link;
pub mod session;
