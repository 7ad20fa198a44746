//! One order that explains a key's calls so far, mended as each call ends.

use super::budget::Budget;
use super::observation::{Observation, outcome};
use super::search::{Call, Searched, search};
use crate::catalog::{CallId, Datum};
use crate::shared_vec::SharedVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Linearizable,
    Violated,
    /// The work reached its bound first.
    Inconclusive,
}

/// Proving that too little was reopened can take long, and gains nothing over reopening more.
const WORK_FOR_A_REOPENED_CALL: u64 = 200;

/// What the client has seen of a call by now; `None` if it says nothing about the key.
type Observe<'a> = &'a dyn Fn(CallId) -> Option<Observation>;

#[derive(Clone, Debug, Default)]
pub(in crate::observer) struct Order {
    /// Every answered call and the unanswered writes that those need, with the value after each.
    placed: SharedVec<(CallId, Datum)>,
    /// The other unanswered writes.
    spare: Vec<CallId>,
    /// The first of `placed` that what clients have seen since contradicts.
    wrong_from: Option<usize>,
}

impl Order {
    /// Takes the log's order of `calls`, as far as it explains them.
    pub fn of_log(calls: impl Iterator<Item = (CallId, Option<Datum>)>, observe: Observe) -> Self {
        let mut order = Self::default();
        for (id, result_in_log) in calls {
            let seen = observe(id);
            let Some(result) = result_in_log else {
                order.spare.extend(seen.filter(|call| call.answer.is_none()).map(|_| id));
                continue;
            };
            let index = order.placed.push((id, result));
            if !seen.is_some_and(|call| call.allows(result)) {
                order.wrong_from.get_or_insert(index);
            }
        }
        order
    }

    pub fn open_write(&mut self, id: CallId) {
        self.spare.push(id);
    }

    /// Takes the end of call `id`, which `may_be_placed` unless it is a read that was open until now.
    /// The order is of no more use unless the answer is `Linearizable`.
    pub fn end_call(
        &mut self,
        id: CallId,
        may_be_placed: bool,
        observe: Observe,
        budget: &Budget,
    ) -> Decision {
        let (seen, spare) = (observe(id), self.spare.iter().rposition(|&spare| spare == id));
        let mut unplaced = seen.filter(|call| call.answer.is_some()).map(|call| (id, call));
        if let Some(index) = spare {
            if seen.is_none() || unplaced.is_some() {
                self.spare.remove(index);
            }
        } else if may_be_placed
            && let Some((index, &(_, result))) =
                self.placed.scan(0..self.placed.len()).rfind(|(_, placed)| placed.0 == id)
        {
            unplaced = None;
            if !seen.is_some_and(|call| call.allows(result)) {
                self.wrong_from = Some(self.wrong_from.map_or(index, |from| from.min(index)));
            }
        }
        match (self.wrong_from.take(), unplaced) {
            (None, None) => Decision::Linearizable,
            (None, Some((_, call))) if self.append(id, &call) => Decision::Linearizable,
            (from, _) => self.mend(from.unwrap_or(self.placed.len()), unplaced, observe, budget),
        }
    }

    fn value_after(&self, count: usize) -> Datum {
        count.checked_sub(1).map_or(Datum::Nothing, |last| self.placed[last].1)
    }

    /// Returns whether the call has its result at the end of the order.
    fn append(&mut self, id: CallId, call: &Observation) -> bool {
        let result = outcome(self.value_after(self.placed.len()), call.operation);
        call.allows(result).then(|| self.placed.push((id, result))).is_some()
    }

    /// Keeps ever less of the first `sound` placed calls, until the rest fit after those.
    fn mend(
        &mut self,
        sound: usize,
        unplaced: Option<Call>,
        observe: Observe,
        budget: &Budget,
    ) -> Decision {
        for kept in ever_fewer(sound) {
            let (required, optional) = self.reopened(kept, unplaced, observe);
            let mut spare: Vec<_> = optional.iter().map(|&(id, _)| id).collect();
            let size = (required.len() + optional.len()) as u64;
            let most = if kept == 0 { u64::MAX } else { size * WORK_FOR_A_REOPENED_CALL };
            let start = Some(self.value_after(kept));
            match budget.limited_to(most, || search(start, &required, optional, budget)) {
                Searched::Found(order) => {
                    let mut used: Vec<_> = order.iter().map(|(id, _)| id.0).collect();
                    used.sort_unstable();
                    spare.retain(|id| used.binary_search(&id.0).is_err());
                    self.spare = spare;
                    self.placed.truncate(kept);
                    order.into_iter().for_each(|call| _ = self.placed.push(call));
                    return Decision::Linearizable;
                }
                Searched::Impossible if kept == 0 => return Decision::Violated,
                Searched::Impossible | Searched::GaveUp => {}
            }
        }
        match budget.limited_to(u64::MAX, || self.refute(unplaced, observe, budget)) {
            true => Decision::Violated,
            false => Decision::Inconclusive,
        }
    }

    /// The answered calls that are not among the first `kept` placed, and the unanswered writes.
    fn reopened(
        &self,
        kept: usize,
        unplaced: Option<Call>,
        observe: Observe,
    ) -> (Vec<Call>, Vec<Call>) {
        let later = self.placed.scan(kept..self.placed.len()).map(|(_, &(id, _))| id);
        let calls =
            later.chain(self.spare.iter().copied()).filter_map(|id| Some((id, observe(id)?)));
        calls.chain(unplaced).partition(|(_, call)| call.answer.is_some())
    }

    /// Whether the latest few results are impossible whatever came before them. That is quick to show
    /// where the earlier calls have too many orders to try.
    fn refute(&self, unplaced: Option<Call>, observe: Observe, budget: &Budget) -> bool {
        let (mut answered, unanswered) = self.reopened(0, unplaced, observe);
        answered.sort_by_key(|(_, call)| call.deadline());
        ever_fewer(answered.len()).take_while(|_| budget.spend(answered.len())).any(|ignored| {
            let (earlier, latest) = answered.split_at(ignored);
            let opening = latest.iter().map(|(_, call)| call.opened_in).min();
            let overlaps = |(_, call): &&Call| {
                call.operation.writes() && opening.is_some_and(|step| call.deadline() >= step)
            };
            let optional = earlier.iter().filter(overlaps).chain(&unanswered).copied().collect();
            // Nothing but a write can have changed the key.
            let is_unwritten =
                earlier.iter().all(|call| !call.1.operation.writes() || overlaps(&call));
            let start = is_unwritten.then_some(Datum::Nothing);
            matches!(search(start, latest, optional, budget), Searched::Impossible)
        })
    }
}

/// From `count` down to 0, in steps that double.
fn ever_fewer(count: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(count), move |&kept| {
        (kept > 0).then(|| kept.saturating_sub((count - kept).max(1)))
    })
}

/// Decides a whole history of one key, which starts unset, as the observer would while it unfolds.
pub fn decide(history: &[Observation]) -> Decision {
    let mut moments = Vec::new();
    for (index, call) in history.iter().enumerate() {
        moments.push((call.opened_in, false, index));
        moments.extend(call.answer.map(|(step, _)| (step, true, index)));
    }
    moments.sort_unstable();
    let (mut order, mut budget) = (Order::default(), Budget::default());
    for now @ (_, ends, index) in moments {
        let (id, writes) = (CallId(index as u32), history[index].operation.writes());
        if !ends {
            budget.add_call();
            if writes {
                order.open_write(id);
            }
            continue;
        }
        let observe = |id: CallId| {
            let call = history[id.0 as usize];
            let answer = call.answer.filter(|&(step, _)| (step, true, id.0 as usize) <= now);
            Some(Observation { answer, ..call })
        };
        match order.end_call(id, writes, &observe, &budget) {
            Decision::Linearizable => {}
            decision => return decision,
        }
    }
    Decision::Linearizable
}
