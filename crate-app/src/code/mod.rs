//! The user's own node, in JavaScript.
//!
//! The page never runs it. A sandbox does, and records its answers; the page's runs are played from
//! that recording. Whatever needs an answer that is not in it waits for an [`Errand`].

mod errand;
mod fault;
mod starters;

pub use errand::{Errand, LiveNode, Recordist};
pub use fault::{Fault, as_test};
pub use starters::{Starter, work_of_file};
