//! What is measured. Every case checks its result, so that none can win by doing less.

mod command;
mod consensus;
mod debugger;
mod files;
mod own;
mod peer;
mod runs;
mod scenarios;
mod search;

use std::path::PathBuf;

use crate::meter::Meter;

pub struct Inputs {
    pub seed: u64,
    pub stopsign: PathBuf,
}

pub struct Table {
    pub title: &'static str,
    pub cases: Vec<Case>,
}

type Body = dyn Fn(&Inputs, &mut Meter);

pub struct Case {
    pub name: String,
    /// What its count counts.
    pub unit: &'static str,
    /// The name of the case to compare it with, and a word for that.
    pub against: Option<(String, &'static str)>,
    pub is_counted: bool,
    pub shows_memory: bool,
    pub run: Box<Body>,
}

impl Case {
    fn new(
        name: impl Into<String>,
        unit: &'static str,
        run: impl Fn(&Inputs, &mut Meter) + 'static,
    ) -> Self {
        let (name, run) = (name.into(), Box::new(run));
        Self { name, unit, against: None, is_counted: true, shows_memory: false, run }
    }

    fn against(self, other: &Self, label: &'static str) -> Self {
        Self { against: Some((other.name.clone(), label)), ..self }
    }

    /// For a case that would take too long under callgrind.
    fn uncounted(self) -> Self {
        Self { is_counted: false, ..self }
    }

    fn with_memory(self) -> Self {
        Self { shows_memory: true, ..self }
    }
}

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
    ];
    tables.map(|(title, cases)| Table { title, cases }).into()
}
