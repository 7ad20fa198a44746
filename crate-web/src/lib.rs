//! The page and the player. They show and ask; the protocol, the history and the pictures are the
//! simulator's. Each binary exports what it needs of this, and the linker drops the rest.

pub mod app;
pub mod browser;
mod forms;
mod library;
mod panels;
pub mod player;
mod views;
