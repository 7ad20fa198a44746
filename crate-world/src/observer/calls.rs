//! The history of client calls.
//!
//! While every result on a key is the one that a replay of the log gives, the log itself is the
//! order that `linearizable` asks for. Only when that fails does the key need a search.

use std::rc::Rc;

use stopsign_core::Slot;

use super::linearizable::{Budget, Decision, Observation, Order};
use super::records::Witness;
use super::violation::Breach;
use crate::catalog::{CallId, CallState, Catalog, Datum, Entry};
use crate::shared_vec::SharedVec;
use crate::store::Effect;
use crate::time::Step;

#[derive(Clone, Copy, Debug)]
pub struct CallBook {
    pub opened_in: Step,
    pub ended_in: Option<Step>,
    /// Where and when it first took effect on any machine.
    pub took_effect: Option<(Slot, Step)>,
    /// Its slot and result in a replay of the log.
    in_log: Option<(Slot, Datum)>,
    previous_on_key: Option<CallId>,
}

#[derive(Clone, Debug, Default)]
struct KeyBook {
    latest_call: Option<CallId>,
    explanation: Explanation,
}

/// What accounts for a key's results.
#[derive(Clone, Debug, Default)]
enum Explanation {
    #[default]
    Log,
    /// The log no longer does, and the next call to end looks for another order.
    Wanted,
    Order(Rc<Order>),
    /// The search gave up.
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub struct Calls {
    books: SharedVec<CallBook>,
    keys: SharedVec<KeyBook>,
    budget: Budget,
    /// A run reports one violation of a check, so nothing is decided after it.
    is_violated: bool,
    /// The first step at which a key's search gave up.
    undecided_since: Option<Step>,
}

impl Calls {
    pub fn get(&self, id: CallId) -> &CallBook {
        &self.books[id.0 as usize]
    }

    pub(super) fn undecided_since(&self) -> Option<Step> {
        self.undecided_since
    }

    pub(super) fn opened(&mut self, id: CallId, opened_in: Step, catalog: &Catalog) {
        let call = catalog.call(id);
        let key = self.keys.reach(call.key.0 as usize);
        if let Explanation::Order(order) = &mut key.explanation
            && call.operation.writes()
        {
            Rc::make_mut(order).open_write(id);
        }
        let previous_on_key = key.latest_call.replace(id);
        let (ended_in, took_effect, in_log) = Default::default();
        self.books.push(CallBook { opened_in, ended_in, took_effect, in_log, previous_on_key });
        self.budget.add_call();
    }

    pub(super) fn replayed(&mut self, id: CallId, slot: Slot, result: Datum, catalog: &Catalog) {
        self.books[id.0 as usize].in_log = Some((slot, result));
        self.hold_against_log(id, catalog);
    }

    fn hold_against_log(&mut self, id: CallId, catalog: &Catalog) {
        let (call, in_log) = (catalog.call(id), self.get(id).in_log);
        let contradicts = match call.state {
            CallState::Ok(result) => in_log.is_none_or(|(_, in_log)| in_log != result),
            CallState::Unavailable => in_log.is_some() && call.operation.writes(),
            CallState::Pending | CallState::Unknown => false,
        };
        let key = call.key.0 as usize;
        if contradicts && matches!(self.keys[key].explanation, Explanation::Log) {
            self.keys[key].explanation = Explanation::Wanted;
        }
    }

    pub(super) fn check_once(
        &mut self,
        entry: Entry,
        slot: Slot,
        effect: Effect,
        witness: Witness,
    ) -> Option<Breach> {
        let (Entry::Call(call), Effect::Wrote { .. }) = (entry, effect) else { return None };
        let first = self.get(call).took_effect;
        if first.is_none() {
            self.books[call.0 as usize].took_effect = Some((slot, witness.step));
        }
        first.filter(|first| first.0 != slot).map(|first| Breach::Once {
            call,
            first,
            second: slot,
        })
    }

    pub(super) fn check_linearizable(
        &mut self,
        call: CallId,
        step: Step,
        catalog: &Catalog,
    ) -> Option<Breach> {
        self.books[call.0 as usize].ended_in = Some(step);
        self.hold_against_log(call, catalog);
        let key = catalog.call(call).key.0 as usize;
        if matches!(self.keys[key].explanation, Explanation::Log) || self.is_violated {
            return None;
        }
        let explanation = std::mem::replace(&mut self.keys[key].explanation, Explanation::Unknown);
        let observe = |id| self.observation(id, catalog);
        let (mut order, may_be_placed) = match explanation {
            Explanation::Order(order) => (order, catalog.call(call).operation.writes()),
            Explanation::Wanted => {
                (Rc::new(Order::of_log(self.in_log_order(key, catalog), &observe)), true)
            }
            Explanation::Log | Explanation::Unknown => return None,
        };
        match Rc::make_mut(&mut order).end_call(call, may_be_placed, &observe, &self.budget) {
            Decision::Linearizable => self.keys[key].explanation = Explanation::Order(order),
            Decision::Inconclusive => _ = self.undecided_since.get_or_insert(step),
            Decision::Violated => self.is_violated = true,
        }
        self.is_violated.then(|| Breach::Linearizable { call, opened_in: self.get(call).opened_in })
    }

    /// A key's writes and answered reads, each with its result in the log if it is there.
    fn in_log_order(
        &self,
        key: usize,
        catalog: &Catalog,
    ) -> impl Iterator<Item = (CallId, Option<Datum>)> {
        let on_key = std::iter::successors(self.keys[key].latest_call, |&later| {
            self.get(later).previous_on_key
        });
        let counts = |&id: &CallId| {
            catalog.call(id).operation.writes() || self.observation(id, catalog).is_some()
        };
        let mut calls: Vec<_> = on_key.filter(counts).map(|id| (id, self.get(id).in_log)).collect();
        calls.sort_by_key(|(_, in_log)| in_log.map(|(slot, _)| slot));
        calls.into_iter().map(|(id, in_log)| (id, in_log.map(|(_, result)| result)))
    }

    /// `None` for a call that neither read nor can have written.
    fn observation(&self, id: CallId, catalog: &Catalog) -> Option<Observation> {
        let (call, book) = (catalog.call(id), self.get(id));
        // One event can end several calls, and those that have not been checked yet count as open.
        let answer = match (call.state, book.ended_in) {
            (CallState::Ok(result), Some(step)) => Some((step, result)),
            (CallState::Unavailable, Some(_)) => return None,
            _ if call.operation.writes() => None,
            _ => return None,
        };
        let slot = book.in_log.map(|(slot, _)| slot);
        Some(Observation { operation: call.operation, opened_in: book.opened_in, answer, slot })
    }
}
