//! A question, and the lines that answer it.

use stopsign_world::time::Step;

use crate::narrate::Sentence;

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

/// Too many reasons are cut down, but the last is kept: it draws the conclusion.
pub(super) fn answer(question: impl Into<String>, mut reasons: Vec<Reason>) -> Explanation {
    reasons.dedup();
    if reasons.len() > MOST_REASONS {
        reasons.drain(MOST_REASONS - 1..reasons.len() - 1);
    }
    Explanation { question: Sentence::new(question).to_string(), reasons }
}

/// A line with no step to jump to.
pub(super) fn remark(text: impl Into<String>) -> Reason {
    Reason { sentence: Sentence::new(text), step: None, lit: Vec::new() }
}

impl Reason {
    pub(super) fn lighting(self, lit: impl IntoIterator<Item = Step>) -> Self {
        Self { lit: lit.into_iter().collect(), ..self }
    }
}
