//! Seeded trouble, for the `chaos` action and for the search.
//!
//! Both draw [`Weights`] for their own table of kinds, and have a [`Chooser`] turn a [`Fault`] into
//! an action. The order of draws is part of the scenario format: changing it changes stored runs.

mod chooser;
mod generator;
mod lasting;
mod weights;

pub(crate) use chooser::Blow;
pub use chooser::{Avoid, Chooser, Fault};
pub use generator::FaultGenerator;
pub use lasting::lasting_faults;
pub use weights::Weights;
