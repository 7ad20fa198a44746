//! What is measured. Every case checks its result, so that none can win by doing less.

mod cluster;
mod command;
mod consensus;
mod debugger;
mod files;
mod jobs;
mod own;
mod peer;
mod ranges;
mod runs;
mod scenarios;
mod search;

use crate::case::Table;

pub fn tables() -> Vec<Table> {
    let tables = [
        ("Core", consensus::beside_the_peer()),
        ("Core at other sizes", consensus::at_other_sizes()),
        ("Running and recording", runs::cases()),
        ("Debugging", debugger::cases()),
        ("Tenfold", runs::tenfold()),
        ("Search", search::cases()),
        ("Files", files::cases()),
        ("Command line", command::cases()),
        ("Whole jobs", jobs::cases()),
    ];
    tables.map(|(title, cases)| Table { title, cases }).into()
}
