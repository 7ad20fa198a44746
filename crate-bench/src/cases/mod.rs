//! What is measured. Every case checks its result, so that none can win by doing less.

mod core;
#[cfg(feature = "bench")]
mod simulator;

use crate::case::Table;

pub fn tables() -> Vec<Table> {
    let tables = core::tables().into_iter();
    #[cfg(feature = "bench")]
    let tables = tables.chain(simulator::tables());
    tables.map(|(title, cases)| Table { title, cases }).collect()
}
