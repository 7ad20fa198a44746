//! What keeps one leader in office: when a node may begin phase one, and when it stops leading.
//!
//! The rules hang on the clock, so a run that is stepped by hand sees none of them. Each part keeps
//! its own state and calls no other; `elector` joins them.

mod answers;
mod canvass;
mod elector;
mod following;
mod outlook;
mod patience;
mod succession;
mod support;

pub(super) use elector::{Elector, Wish};
pub use outlook::Outlook;
pub(super) use succession::Succession;
