//! What a client saw.

use stopsign_core::Slot;

use crate::catalog::{Datum, Operation};
use crate::time::Step;

/// A call as its client saw it. One with no answer may take effect at any later time, or never.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub operation: Operation,
    pub opened_in: Step,
    pub answer: Option<(Step, Datum)>,
    /// Where the log has it. That only guides the search: writes in the log are tried first.
    pub slot: Option<Slot>,
}

impl Observation {
    /// The last step at which it can have taken effect.
    pub(super) fn deadline(&self) -> Step {
        self.answer.map_or(Step::MAX, |(step, _)| step)
    }

    pub(super) fn allows(&self, result: Datum) -> bool {
        self.answer.is_none_or(|(_, seen)| seen == result)
    }
}

/// Both the key's next value and the call's result.
pub(in crate::observer) fn outcome(value: Datum, operation: Operation) -> Datum {
    match operation {
        Operation::Get => value,
        Operation::Put(new) => new,
        Operation::Add(amount) => Datum::Number(value.number().saturating_add(amount)),
    }
}
