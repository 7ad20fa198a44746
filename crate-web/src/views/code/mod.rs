//! Your code: the editor, its buttons, and what has come of them.

mod editor;
mod hunt;
mod pane;

pub use pane::{classes, pane};
