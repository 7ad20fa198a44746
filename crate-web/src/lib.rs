//! The page and the player. They show and ask; the protocol, the history and the pictures are the
//! simulator's. Each binary exports what it needs of this, and the linker drops the rest.
//!
//! Yew pairs old and new children by position, counting from the last. A bare `Option` or `for` among
//! them changes their number, and all before it are made anew: an input loses its focus and its text.
//! So a child that comes and goes is an `if` or an empty `Html`, and a list has keys or a parent to itself.

pub mod app;
pub mod browser;
mod forms;
mod frame;
mod library;
mod panels;
pub mod player;
mod views;
