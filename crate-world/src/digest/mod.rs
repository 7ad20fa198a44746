//! The digest of a run, and the seeds of its random streams.
//!
//! Both are part of the stored formats, so nothing here rests on `std::hash::Hash`, whose output Rust
//! does not keep stable, or on the order of an enum's variants.

mod encoding;
mod mixer;

pub use mixer::{Digest, Digestible};
pub(crate) use mixer::{GOLDEN_RATIO, scramble};
