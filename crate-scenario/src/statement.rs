//! A scenario and its statements, as data.

use std::ops::Range;
use std::rc::Rc;

use stopsign_core::{NodeId, Slot};
use stopsign_world::action::{Action, Selector};
use stopsign_world::selection::Selection;
use stopsign_world::setup::Setup;
use stopsign_world::shared_vec::SharedVec;
use stopsign_world::world::World;

use crate::expectation::Expectation;

/// The newest version of the text form that this build reads.
pub const FORMAT: u32 = 2;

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

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.statements().filter_map(|statement| match statement {
            Statement::Act(action) => Some(action),
            _ => None,
        })
    }

    #[must_use]
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { setup: Rc::new(Setup { seed, ..(*self.setup).clone() }), lines: self.lines.clone() }
    }
}

/// A statement that makes a scenario a lesson. None has an event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cue {
    Point(Target),
    Ask(Rc<str>),
    Answer(Answer),
    Challenge(Rc<str>),
    Hint(Rc<str>),
    Goal(Expectation),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub text: Rc<str>,
    pub explanation: Rc<str>,
    pub is_right: bool,
}

/// What a beat lights up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Node(NodeId),
    Slot(Slot, Option<NodeId>),
    Envelope(Selector),
    Call(Rc<str>),
}

impl Target {
    /// Among envelopes, one that is moving comes before one that is held.
    pub fn find(&self, world: &World) -> Option<Selection> {
        let selection = match self {
            Self::Node(id) => Selection::Node(*id),
            Self::Slot(slot, at) => Selection::Slot(*slot, *at),
            Self::Envelope(selector) => {
                let first = |held| world.network().select(selector, held).first().copied();
                Selection::Envelope(first(false).or_else(|| first(true))?)
            }
            Self::Call(client) => Selection::Call(world.catalog().latest_call_of(client)?),
        };
        selection.exists_in(world).then_some(selection)
    }
}

impl Statement {
    /// Whether no statement of the set-up may follow it.
    pub fn ends_setup(&self) -> bool {
        matches!(self, Self::Act(action) if action.ends_setup())
    }

    /// The sentence, if this statement starts a beat.
    pub fn beat_text(&self) -> Option<&Rc<str>> {
        match self {
            Self::Say(text) | Self::Cue(Cue::Ask(text) | Cue::Challenge(text)) => Some(text),
            _ => None,
        }
    }
}
