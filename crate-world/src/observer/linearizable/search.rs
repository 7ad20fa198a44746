//! The depth-first search for an order, after Wing and Gong, with Lowe's memory of states.
//!
//! A write that may be left out is never placed for its own sake, but only straight before a result
//! that needs it. So any number of pending writes that nobody has seen cost nothing.

use std::collections::{HashMap, HashSet};
use std::iter::{empty, from_fn, once};
use std::rc::Rc;

use super::budget::Budget;
use super::observation::{Observation, outcome};
use super::sums::Sums;
use crate::catalog::{CallId, Datum, Operation};
use crate::time::Step;

pub(super) type Call = (CallId, Observation);
/// Calls in the order that they took effect, each with the key's value after it.
pub(super) type Placed = Vec<(CallId, Datum)>;

pub(super) enum Searched {
    Found(Placed),
    Impossible,
    GaveUp,
}

/// Looks for an order of all the `required` calls, which have answers, and any `optional` writes,
/// whose results do not count. A `start` of `None` is whatever value suits. The order of `required`
/// is tried first.
pub(super) fn search(
    start: Option<Datum>,
    required: &[Call],
    mut optional: Vec<Call>,
    budget: &Budget,
) -> Searched {
    budget.spend(required.len() + optional.len());
    // Of equal writes the first is used, so that is the one to expire first.
    optional.sort_by_key(|(_, write)| (write.deadline(), write.slot.is_none(), write.slot));
    let mut by_opening: Vec<_> = (0..required.len()).collect();
    by_opening.sort_by_key(|&index| required[index].1.opened_in);
    Search { required, by_opening, optional, budget }.run(start)
}

struct Search<'a> {
    required: &'a [Call],
    /// Indexes into `required`.
    by_opening: Vec<usize>,
    optional: Vec<Call>,
    budget: &'a Budget,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct State {
    value: Option<Datum>,
    /// How many of `by_opening` are placed or ready.
    admitted: usize,
    /// The required calls that can come next, since no unplaced one ended before they opened.
    ready: Vec<usize>,
    /// The latest opening of a placed call. A write that ended earlier can no longer come.
    latest_opening: Step,
    /// The optional writes that are placed, ascending.
    used: Vec<usize>,
}

/// A required call, after some optional writes.
struct Move {
    writes: Vec<usize>,
    call: usize,
}

type Lazy<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

impl Search<'_> {
    fn run(&self, start: Option<Datum>) -> Searched {
        let mut first = State { value: start, ..State::default() };
        self.admit(&mut first);
        let (mut seen, mut path) = (HashSet::new(), Vec::<(_, Lazy<Move>, Placed)>::new());
        let mut next = Some((Rc::new(first), Placed::new()));
        loop {
            if let Some((state, placed)) = next.take() {
                if state.ready.is_empty() {
                    let earlier = path.into_iter().flat_map(|(_, _, placed)| placed);
                    return Searched::Found(earlier.chain(placed).collect());
                }
                self.budget.spend(8 + state.ready.len() + state.used.len());
                if seen.insert(state.clone()) {
                    path.push((state.clone(), self.moves(state), placed));
                }
            }
            if self.budget.is_spent() {
                return Searched::GaveUp;
            }
            let Some((state, moves, _)) = path.last_mut() else { break };
            match moves.next() {
                Some(step) => next = self.after(state, &step),
                None => drop(path.pop()),
            }
        }
        if self.can_saturate() { Searched::GaveUp } else { Searched::Impossible }
    }

    /// Sums that stop at the ends of `i64` depend on their order, which [`Sums`] does not vary.
    fn can_saturate(&self) -> bool {
        let is_add = |(_, call): &Call| matches!(call.operation, Operation::Add(_));
        let size = |(_, call): &Call| {
            let result = call.answer.map_or(0, |(_, result)| result.number());
            let operand = outcome(Datum::Nothing, call.operation).number();
            u128::from(result.unsigned_abs()) + u128::from(operand.unsigned_abs())
        };
        self.optional.iter().any(is_add)
            && self.required.iter().chain(&self.optional).map(size).sum::<u128>() >= 1 << 62
    }

    fn first_deadline(&self, state: &State) -> Step {
        let deadlines = state.ready.iter().map(|&index| self.required[index].1.deadline());
        deadlines.min().unwrap_or(Step::MAX)
    }

    fn admit(&self, state: &mut State) {
        let mut deadline = self.first_deadline(state);
        while let Some(&index) = self.by_opening.get(state.admitted)
            && self.required[index].1.opened_in <= deadline
        {
            deadline = deadline.min(self.required[index].1.deadline());
            state.ready.push(index);
            state.admitted += 1;
        }
    }

    /// `None` if the call would then have had another result.
    fn after(&self, state: &State, step: &Move) -> Option<(Rc<State>, Placed)> {
        let (mut next, mut placed) = (state.clone(), Placed::new());
        for &index in &step.writes {
            let (id, write) = self.optional[index];
            let value = outcome(next.value.unwrap_or_default(), write.operation);
            next.value = Some(value);
            next.used.push(index);
            placed.push((id, value));
        }
        let (id, call) = self.required[step.call];
        let (_, result) = call.answer.filter(|_| fits(next.value, &call))?;
        placed.push((id, result));
        next.value = Some(result);
        next.used.sort_unstable();
        next.latest_opening = next.latest_opening.max(call.opened_in);
        next.ready.retain(|&index| index != step.call);
        self.admit(&mut next);
        Some((Rc::new(next), placed))
    }

    /// The likeliest come first.
    fn moves(&self, state: Rc<State>) -> Lazy<'_, Move> {
        let call = |index: usize| &self.required[index].1;
        let reads_the_value = |&&index: &&usize| {
            !call(index).operation.writes()
                && state.value.is_some()
                && fits(state.value, call(index))
        };
        // It changes nothing, so no order is lost by placing it now.
        if let Some(&call) = state.ready.iter().find(reads_the_value) {
            return Box::new(once(Move { writes: Vec::new(), call }));
        }
        let mut candidates = state.ready.clone();
        candidates.sort_by_cached_key(|&index| {
            (self.is_read_later(call(index), &state), !fits(state.value, call(index)), index)
        });
        Box::new(candidates.into_iter().flat_map(move |index| {
            self.writes_before(call(index), &state).map(move |writes| Move { writes, call: index })
        }))
    }

    /// Whether it is a `put` that a call which is not ready yet may need to be the last.
    fn is_read_later(&self, call: &Observation, state: &State) -> bool {
        let Operation::Put(value) = call.operation else { return false };
        let later = self.by_opening[state.admitted..].iter().map(|&index| &self.required[index].1);
        let mut soon = later.take(state.ready.len()).inspect(|_| _ = self.budget.spend(1));
        soon.any(|later| !matches!(later.operation, Operation::Put(_)) && fits(Some(value), later))
    }

    /// The least sets of optional writes that can explain `call`'s result: a `put`, `add`s, or both.
    fn writes_before(&self, call: &Observation, state: &State) -> Lazy<'_, Vec<usize>> {
        let (call, value) = (*call, state.value.unwrap_or_default());
        if fits(state.value, &call) {
            return Box::new(once(Vec::new()));
        }
        let Some((_, result)) = call.answer else { return Box::new(empty()) };
        let needed = match (call.operation, result) {
            (Operation::Get, Datum::Number(sum)) => Some(i128::from(sum)),
            (Operation::Add(amount), _) => Some(i128::from(result.number()) - i128::from(amount)),
            _ => None,
        };
        let (mut bases, mut amounts, mut adds) = (vec![(None, value)], Vec::new(), Vec::new());
        for equals in self.usable_writes(state) {
            match self.optional[equals[0]].1.operation {
                Operation::Put(value) => bases.push((Some(equals[0]), value)),
                Operation::Add(amount) => {
                    amounts.push((amount.into(), equals.len()));
                    adds.push(equals);
                }
                Operation::Get => {}
            }
        }
        let (mut bases, mut sums, mut put) =
            (bases.into_iter(), Sums::new(amounts, self.budget), None);
        Box::new(from_fn(move || {
            loop {
                if let Some(counts) = sums.next() {
                    let taken =
                        adds.iter().zip(counts).flat_map(|(equals, count)| &equals[..count]);
                    return Some(put.into_iter().chain(taken.copied()).collect());
                }
                let base;
                (put, base) = bases.next()?;
                if fits(Some(base), &call) {
                    return Some(Vec::from_iter(put));
                } else if let Some(needed) = needed {
                    sums.aim_at(needed - i128::from(base.number()));
                }
            }
        }))
    }

    /// The optional writes that can come next, with equal ones together.
    fn usable_writes(&self, state: &State) -> Vec<Vec<usize>> {
        self.budget.spend(2 * self.optional.len());
        let deadline = self.first_deadline(state);
        let (mut groups, mut group_indexes) = (Vec::new(), HashMap::new());
        for (index, (_, write)) in self.optional.iter().enumerate() {
            let is_timely = write.opened_in <= deadline && write.deadline() >= state.latest_opening;
            if is_timely && state.used.binary_search(&index).is_err() {
                let group = *group_indexes.entry(write.operation).or_insert(groups.len());
                groups.resize_with(group_indexes.len(), Vec::new);
                groups[group].push(index);
            }
        }
        groups
    }
}

/// Whether `call` has its result if it meets `value`, where `None` is whatever suits.
fn fits(value: Option<Datum>, call: &Observation) -> bool {
    value.is_none_or(|value| call.allows(outcome(value, call.operation)))
}
