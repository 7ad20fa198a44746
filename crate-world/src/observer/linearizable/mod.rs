//! Whether the calls on one key fit an order that respects real time.
//!
//! The question is NP-complete, so the work is bounded and the answer can be `Inconclusive`. An
//! [`Order`] keeps one order that explains the calls so far, and reopens only as much of its end as a
//! new result needs.

mod budget;
mod observation;
mod order;
mod search;
mod sums;

pub(super) use budget::Budget;
pub use observation::Observation;
pub(super) use observation::outcome;
pub(super) use order::Order;
pub use order::{Decision, decide};
