//! Somebody's exploration: branches of a run, the step on show, and the way back.

mod branch;
mod expectations;
mod goal;
mod saved;
mod stops;
mod tree;
mod undo;

pub(crate) use branch::DraftState;
pub use branch::{Branch, Draft};
pub use goal::Goal;
pub use saved::{SavedBranch, SavedSession};
pub(crate) use stops::{next_stop, previous_stop};
pub(crate) use tree::Changes;
pub use tree::Session;
