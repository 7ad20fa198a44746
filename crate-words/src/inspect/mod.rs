//! The inspector: what a step changed, what an envelope carries, and what a machine holds in memory and on disk.

mod changes;
mod fields;
mod guest;
mod holdings;
mod text;

pub use changes::{Change, changes};
pub use fields::{envelope_fields, machine_fields};
pub use holdings::{Holding, journal, memory_and_disk};
