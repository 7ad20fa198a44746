//! The inspector: what a step changed, and what a machine holds in memory and on disk.

mod changes;
mod holdings;
mod text;

pub use changes::{Change, changes};
pub use holdings::{Holding, journal, memory_and_disk};
