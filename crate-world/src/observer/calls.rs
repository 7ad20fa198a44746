//! The history of client calls.
//!
//! While every result on a key is the one that a replay of the log gives, the log itself is the
//! order that `linearizable` asks for. Only when that fails does the key need a search.

use stopsign_core::Slot;

use super::linearizable::{Observation, search};
use super::{Breach, Witness};
use crate::catalog::{CallId, CallState, Catalog, Datum, Entry};
use crate::shared_vec::SharedVec;
use crate::store::Effect;
use crate::time::Step;

/// The search is exponential at worst. Past this much work in a run it stops, and reports nothing.
const SEARCH_BUDGET: u64 = 20_000_000;

#[derive(Clone, Copy, Debug)]
pub struct CallBook {
    pub opened_in: Step,
    pub ended_in: Option<Step>,
    /// Where and when it first took effect on any machine.
    pub took_effect: Option<(Slot, Step)>,
    replayed_result: Option<Datum>,
    previous_on_key: Option<CallId>,
}

#[derive(Clone, Copy, Debug, Default)]
struct KeyBook {
    latest_call: Option<CallId>,
    needs_search: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Calls {
    books: SharedVec<CallBook>,
    keys: SharedVec<KeyBook>,
    search_work: u64,
}

impl Calls {
    pub fn get(&self, id: CallId) -> &CallBook {
        &self.books[id.0 as usize]
    }

    /// What clients have seen of the key of call `id`, oldest call first.
    pub fn history_of_key(&self, id: CallId, catalog: &Catalog) -> Vec<Observation> {
        let latest = self.keys[catalog.call(id).key.0 as usize].latest_call;
        let calls = std::iter::successors(latest, |&later| self.get(later).previous_on_key);
        let observe = |id| {
            let (call, book) = (catalog.call(id), self.get(id));
            let answer = match call.state {
                CallState::Ok(result) => Some((book.ended_in?, result)),
                CallState::Pending | CallState::Unknown if call.operation.writes() => None,
                _ => return None,
            };
            Some(Observation { operation: call.operation, opened_in: book.opened_in, answer })
        };
        let mut history: Vec<_> = calls.filter_map(observe).collect();
        history.reverse();
        history
    }

    pub(super) fn opened(&mut self, id: CallId, opened_in: Step, catalog: &Catalog) {
        let previous_on_key =
            self.keys.reach(catalog.call(id).key.0 as usize).latest_call.replace(id);
        let (ended_in, took_effect, replayed_result) = Default::default();
        self.books.push(CallBook {
            opened_in,
            ended_in,
            took_effect,
            replayed_result,
            previous_on_key,
        });
    }

    pub(super) fn replayed(&mut self, id: CallId, result: Datum, catalog: &Catalog) {
        self.books[id.0 as usize].replayed_result = Some(result);
        self.hold_against_log(id, catalog);
    }

    fn hold_against_log(&mut self, id: CallId, catalog: &Catalog) {
        let (call, replayed) = (catalog.call(id), self.get(id).replayed_result);
        let contradicts = match call.state {
            CallState::Ok(result) => replayed != Some(result),
            CallState::Unavailable => replayed.is_some() && call.operation.writes(),
            CallState::Pending | CallState::Unknown => false,
        };
        if contradicts {
            self.keys[call.key.0 as usize].needs_search = true;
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
        if !self.keys[catalog.call(call).key.0 as usize].needs_search
            || self.search_work >= SEARCH_BUDGET
        {
            return None;
        }
        let history = self.history_of_key(call, catalog);
        if search(&history, &mut self.search_work, SEARCH_BUDGET)? {
            return None;
        }
        // One violation is all that a run reports.
        self.search_work = SEARCH_BUDGET;
        Some(Breach::Linearizable { call, opened_in: self.get(call).opened_in })
    }
}
