//! The simulator and what is built on it, as a library and on the command line.

mod command;
mod debugger;
mod files;
mod jobs;
mod runs;
mod scenarios;
mod search;

use crate::case::Case;

pub(super) fn tables() -> [(&'static str, Vec<Case>); 7] {
    [
        ("Running and recording", runs::cases()),
        ("Debugging", debugger::cases()),
        ("Tenfold", runs::tenfold()),
        ("Search", search::cases()),
        ("Files", files::cases()),
        ("Command line", command::cases()),
        ("Whole jobs", jobs::cases()),
    ]
}
