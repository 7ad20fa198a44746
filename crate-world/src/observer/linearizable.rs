//! The search for an order that explains the calls on one key, after Wing and Gong.

use std::collections::HashSet;

use crate::catalog::{Datum, Operation};
use crate::time::Step;

/// A call as its client saw it. One with no answer may take effect at any later time, or never.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub operation: Operation,
    pub opened_in: Step,
    pub answer: Option<(Step, Datum)>,
}

/// Both the key's next value and the call's result.
pub(super) fn outcome(value: Datum, operation: Operation) -> Datum {
    match operation {
        Operation::Get => value,
        Operation::Put(new) => new,
        Operation::Add(amount) => Datum::Number(value.number().saturating_add(amount)),
    }
}

/// Whether the calls on one key, which starts unset, fit an order that respects real time.
pub fn is_linearizable(history: &[Observation]) -> bool {
    search(history, &mut 0, u64::MAX) == Some(true)
}

/// `None` if `work` reaches `budget` first.
pub(super) fn search(history: &[Observation], work: &mut u64, budget: u64) -> Option<bool> {
    let mut open = vec![(vec![0u64; history.len().div_ceil(64)], Datum::Nothing)];
    let mut seen = HashSet::new();
    while let Some((placed, value)) = open.pop() {
        *work += history.len() as u64 + 16;
        if *work >= budget {
            return None;
        }
        let unplaced =
            || history.iter().enumerate().filter(|(i, _)| placed[i / 64] >> (i % 64) & 1 == 0);
        let Some(first_answer) = unplaced().filter_map(|(_, call)| Some(call.answer?.0)).min()
        else {
            return Some(true);
        };
        // Answered calls go on the stack last and so are tried first: they prune, the others branch.
        for answered in [false, true] {
            for (index, call) in unplaced().filter(|(_, call)| call.answer.is_some() == answered) {
                let result = outcome(value, call.operation);
                if call.opened_in <= first_answer
                    && call.answer.is_none_or(|(_, seen)| seen == result)
                {
                    let mut next = (placed.clone(), result);
                    next.0[index / 64] |= 1 << (index % 64);
                    if seen.insert(next.clone()) {
                        open.push(next);
                    }
                }
            }
        }
    }
    Some(false)
}
