//! The exhaustive search: every schedule within some quotas, shortest first.

mod deepening;
mod key_map;
mod memo;
mod moves;
mod outline;
mod position;
mod quotas;

pub use deepening::{Exhaustive, Reductions};
pub use quotas::Quotas;
