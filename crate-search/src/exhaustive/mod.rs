//! The exhaustive search: every schedule within some quotas, shortest first.

mod deepening;
mod moves;
mod quotas;

pub use deepening::{Exhaustive, Reductions};
pub use quotas::Quotas;
