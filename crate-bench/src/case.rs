//! A thing to measure, and the tables that such things come in.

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
    /// The names of the cases to compare it with, and a word for each.
    pub against: Vec<(String, &'static str)>,
    pub is_counted: bool,
    pub shows_memory: bool,
    pub run: Box<Body>,
}

impl Case {
    pub fn new(
        name: impl Into<String>,
        unit: &'static str,
        run: impl Fn(&Inputs, &mut Meter) + 'static,
    ) -> Self {
        let (name, run) = (name.into(), Box::new(run));
        Self { name, unit, against: Vec::new(), is_counted: true, shows_memory: false, run }
    }

    pub fn against(mut self, other: &Self, label: &'static str) -> Self {
        self.against.push((other.name.clone(), label));
        self
    }

    /// For a case that would take too long under callgrind.
    pub fn uncounted(self) -> Self {
        Self { is_counted: false, ..self }
    }

    pub fn with_memory(self) -> Self {
        Self { shows_memory: true, ..self }
    }
}
