//! A scenario and its statements, as data.

use std::ops::Range;
use std::rc::Rc;

use stopsign_core::{NodeId, Slot};
use stopsign_world::action::{Action, Selector};
use stopsign_world::selection::Selection;
use stopsign_world::setup::Setup;
use stopsign_world::shared_vec::SharedVec;
use stopsign_world::world::World;

use crate::claims::NodeClaim;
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

    /// Whether some line gives an envelope this name.
    pub(crate) fn gives_name(&self, name: &str) -> bool {
        self.lines.iter().rev().any(|Line { statement, .. }| {
            matches!(statement, Statement::Act(action) if action.given_name() == Some(name))
        })
    }

    pub fn challenge_line(&self) -> Option<usize> {
        self.statements()
            .position(|statement| matches!(statement, Statement::Cue(Cue::Challenge(_))))
    }

    /// How many lines there are up to the end of the challenge's goals and hints.
    pub fn lines_that_set_challenge(&self) -> Option<usize> {
        let mut latest_first = self.lines.scan(0..self.lines.len()).rev();
        let last = latest_first.find(
            |(_, line)| matches!(&line.statement, Statement::Cue(cue) if cue.sets_challenge()),
        );
        last.map(|(index, _)| index + 1)
    }

    /// Whether the actions after its challenge are a student's, and no model solution.
    pub fn is_attempt(&self) -> bool {
        self.setup.is_homework
            || self.statements().any(|statement| matches!(statement, Statement::Cue(Cue::Attempt)))
    }

    /// For each question, whether each of its answers is marked right.
    pub fn questions(&self) -> Vec<Vec<bool>> {
        let mut questions: Vec<Vec<bool>> = Vec::new();
        for statement in self.statements() {
            match (statement, questions.last_mut()) {
                (Statement::Cue(Cue::Ask(_)), _) => questions.push(Vec::new()),
                (Statement::Cue(Cue::Answer(answer)), Some(options)) => {
                    options.push(answer.is_right)
                }
                (Statement::Cue(Cue::Option(_)), Some(options)) => options.push(false),
                _ => {}
            }
        }
        questions
    }

    /// For each of so many questions, the option that its last `answer` line picks.
    pub fn picks(&self, questions: usize) -> Vec<Option<usize>> {
        let mut picks = vec![None; questions];
        for statement in self.statements() {
            if let Statement::Cue(Cue::Picked { question, option }) = *statement
                && let Some(pick) = picks.get_mut(question)
            {
                *pick = Some(option);
            }
        }
        picks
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
    /// A goal that is to come true after the one above it.
    Then(Expectation),
    MostActions(u32),
    /// The keywords of the only actions that may be used.
    Allow(Rc<[&'static str]>),
    /// The actions below are a student's, and no model solution.
    Attempt,
    /// An answer that does not say whether it is right.
    Option(Rc<str>),
    /// A student's answer. Both count from 0.
    Picked {
        question: usize,
        option: usize,
    },
}

impl Cue {
    /// Whether an attempt at the challenge can fall short of it.
    pub fn is_demand(&self) -> bool {
        matches!(self, Self::Goal(_) | Self::Then(_) | Self::MostActions(_) | Self::Allow(_))
    }

    /// Whether it stands between `challenge` and the first action.
    pub(crate) fn sets_challenge(&self) -> bool {
        self.is_demand() || matches!(self, Self::Hint(_) | Self::Attempt)
    }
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

    /// What it has that means nothing to a guest, if anything.
    pub(crate) fn part_that_needs_core(&self) -> Option<&'static str> {
        match (self, self.claim()) {
            (Self::Act(action), _) => action.part_that_needs_core(),
            (_, Some(Expectation::Node(_, NodeClaim::Promised(_)))) => Some("`promised`"),
            (_, Some(Expectation::Node(_, NodeClaim::Voted(_, _, Some(_))))) => Some("a ballot"),
            _ => None,
        }
    }

    /// What it expects, or sets as a goal.
    pub(crate) fn claim(&self) -> Option<&Expectation> {
        match self {
            Self::Expect(claim) | Self::Cue(Cue::Goal(claim) | Cue::Then(claim)) => Some(claim),
            _ => None,
        }
    }

    /// The sentence, if this statement starts a beat.
    pub fn beat_text(&self) -> Option<&Rc<str>> {
        match self {
            Self::Say(text) | Self::Cue(Cue::Ask(text) | Cue::Challenge(text)) => Some(text),
            _ => None,
        }
    }
}
