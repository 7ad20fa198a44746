//! Answers to "why" and "why not", from the events so far and the observer's books.
//!
//! Summaries point at the few steps that may matter, and those are replayed to see what they did.
//! Replays are rationed, so a search can come back empty: only one that was thorough may say that
//! there was nothing to find.

mod call;
mod configuration;
mod envelope;
mod holding;
mod inquiry;
mod origin;
mod refusal;
mod role;
mod slot;
mod step;
mod violation;

use crate::narrate::Sentence;
use inquiry::{Inquiry, Replays};
use stopsign_world::history::History;
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;
use stopsign_world::world::World;

const MOST_EXPLANATIONS: usize = 3;
const MOST_REASONS: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    pub question: String,
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    pub sentence: Sentence,
    /// Where the line jumps.
    pub step: Option<Step>,
    /// The steps in which the envelopes that it speaks of arrived.
    pub lit: Vec<Step>,
}

/// The most relevant question comes first. `world` is that of some step of `history`, and with no
/// selection that step is explained.
pub fn explain(history: &History, world: &World, selection: Option<Selection>) -> Vec<Explanation> {
    let replays = Replays::default();
    let inquiry = Inquiry { history, world, replays: &replays };
    let mut explanations = match selection.unwrap_or(Selection::Step(world.steps())) {
        Selection::Step(step) => inquiry.as_of(step, |then| then.about_step()),
        Selection::Slot(slot, None) => inquiry.about_slot(slot),
        Selection::Slot(slot, Some(id)) => inquiry.about_cell(slot, id),
        Selection::Node(id) => inquiry.about_machine(id),
        Selection::Call(id) => inquiry.about_call(id),
        Selection::Envelope(id) => inquiry.about_envelope(id),
    };
    explanations.retain(|it| !it.reasons.is_empty());
    explanations.dedup_by(|one, other| one.question == other.question);
    explanations.truncate(MOST_EXPLANATIONS);
    explanations
}

/// Of too many reasons, the last stays: it draws the conclusion.
fn answer(question: impl Into<String>, mut reasons: Vec<Reason>) -> Explanation {
    reasons.dedup();
    if reasons.len() > MOST_REASONS {
        reasons.drain(MOST_REASONS - 1..reasons.len() - 1);
    }
    Explanation { question: Sentence::new(question).to_string(), reasons }
}

/// A line with no step to jump to.
fn remark(text: impl Into<String>) -> Reason {
    Reason { sentence: Sentence::new(text), step: None, lit: Vec::new() }
}

impl Reason {
    fn lighting(self, lit: impl IntoIterator<Item = Step>) -> Self {
        Self { lit: lit.into_iter().collect(), ..self }
    }
}
