//! What is measured. Every case checks its result, so that none can win by doing less.

// One or the other, since the simulator makes the core `breakable`, which its users do not get.
#[cfg(not(feature = "bench"))]
mod core;
#[cfg(feature = "bench")]
mod simulator;

#[cfg(not(feature = "bench"))]
use self::core::tables as listed;

#[cfg(feature = "bench")]
use simulator::tables as listed;

use crate::case::Table;

pub fn tables() -> Vec<Table> {
    listed().into_iter().map(|(title, cases)| Table { title, cases }).collect()
}
