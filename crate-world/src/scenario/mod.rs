//! The one text form for lessons, tests, counterexamples, saved work and links.

mod budget;
mod cue;
mod cursor;
mod evidence;
mod expectation;
mod file;
mod parse;
mod parse_action;
mod parse_cue;
mod parse_expectation;
mod parse_setup;
mod playhead;
mod print;
mod problem;
mod rehearsal;
mod run;
mod spelling;
mod strays;
mod traffic;

use std::ops::Range;
use std::rc::Rc;

use crate::action::Action;
use crate::setup::Setup;
use crate::shared_vec::SharedVec;
pub use cue::{Answer, Cue, Target};
pub use evidence::evidence;
pub use expectation::{CallClaim, Content, Expectation, NodeClaim};
pub use file::{decode, decode_file, looks_like_trace};
pub(crate) use parse::parse_beginning;
pub use parse::{parse, parse_action, parse_node, parse_pattern, parse_under};
pub use playhead::Playhead;
pub use problem::{Problem, ProblemKind};
pub use run::Run;

/// The newest version of the text form that this build reads.
pub const FORMAT: u32 = 1;

/// Its `Display` is tidy text that parses back to the same run.
#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub setup: Rc<Setup>,
    pub lines: SharedVec<Line>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub statement: Statement,
    /// Its bytes in the text that it was read from; empty if there was none.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    Act(Action),
    Expect(Expectation),
    Say(Rc<str>),
    Cue(Cue),
}

impl Scenario {
    pub fn new(setup: Rc<Setup>, statements: impl IntoIterator<Item = Statement>) -> Self {
        let mut scenario = Self { setup, lines: SharedVec::default() };
        statements.into_iter().for_each(|statement| scenario.push(statement));
        scenario
    }

    pub fn push(&mut self, statement: Statement) {
        self.lines.push(Line { statement, span: 0..0 });
    }

    pub fn statements(&self) -> impl Iterator<Item = &Statement> + Clone {
        self.lines.iter().map(|line| &line.statement)
    }

    #[must_use]
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { setup: Rc::new(Setup { seed, ..(*self.setup).clone() }), lines: self.lines.clone() }
    }
}
