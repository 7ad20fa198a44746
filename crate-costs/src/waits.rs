//! How calls ended, and how long they took.

use std::collections::BTreeMap;

use serde::Serialize;
use stopsign_world::catalog::CallState;
use stopsign_world::time::Millis;
use stopsign_world::world::World;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Calls {
    pub total: u64,
    pub answered: u64,
    pub unknown: u64,
    pub unavailable: u64,
    /// Still open when the run ended.
    pub pending: u64,
}

/// How many calls there are of each length. It is exact, so runs pool with no loss.
type Histogram = BTreeMap<Millis, u64>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Waits {
    calls: Calls,
    answered: Histogram,
    /// By how long they had waited at the end.
    pending: Histogram,
}

impl Waits {
    pub(crate) fn of(world: &World) -> Self {
        let mut waits = Self::default();
        for (_, call) in world.catalog().calls() {
            waits.add(call.state, call.waited(world.now()));
        }
        waits
    }

    fn add(&mut self, state: CallState, waited: Millis) {
        self.calls.total += 1;
        match state {
            CallState::Unknown => self.calls.unknown += 1,
            CallState::Unavailable => self.calls.unavailable += 1,
            CallState::Ok(_) => {
                self.calls.answered += 1;
                *self.answered.entry(waited).or_default() += 1;
            }
            CallState::Pending => {
                self.calls.pending += 1;
                *self.pending.entry(waited).or_default() += 1;
            }
        }
    }

    pub(crate) fn pool(&mut self, other: &Self) {
        self.calls.total += other.calls.total;
        self.calls.answered += other.calls.answered;
        self.calls.unknown += other.calls.unknown;
        self.calls.unavailable += other.calls.unavailable;
        self.calls.pending += other.calls.pending;
        for (own, more) in
            [(&mut self.answered, &other.answered), (&mut self.pending, &other.pending)]
        {
            more.iter().for_each(|(&wait, count)| *own.entry(wait).or_default() += count);
        }
    }

    pub fn calls(&self) -> Calls {
        self.calls
    }

    /// The shortest wait of an answer within which `percent` of all calls were answered, if there is
    /// one. A pending call counts against a wait that it has outlasted, and is left out of others.
    pub(crate) fn of_all(&self, percent: u64) -> Option<Millis> {
        let (mut pending, mut counted) = (self.pending.iter().peekable(), self.calls.total);
        self.first_wait(|wait, answered| {
            while let Some((_, count)) = pending.next_if(|&(&waited, _)| waited <= wait) {
                counted -= count;
            }
            answered * 100 >= counted * percent
        })
    }

    /// The same among the calls that were answered.
    pub(crate) fn of_answered(&self, percent: u64) -> Option<Millis> {
        self.first_wait(|_, answered| answered * 100 >= self.calls.answered * percent)
    }

    /// `is_enough` gets each wait, rising, with the number of calls answered within it.
    fn first_wait(&self, mut is_enough: impl FnMut(Millis, u64) -> bool) -> Option<Millis> {
        let mut answered = 0;
        self.answered.iter().find_map(|(&wait, count)| {
            answered += count;
            is_enough(wait, answered).then_some(wait)
        })
    }
}

#[cfg(test)]
mod tests {
    use stopsign_world::catalog::Datum;

    use super::*;

    const OK: CallState = CallState::Ok(Datum::Nothing);

    fn waits(groups: &[(u32, CallState, Millis)]) -> Waits {
        let mut waits = Waits::default();
        for &(count, state, waited) in groups {
            (0..count).for_each(|_| waits.add(state, waited));
        }
        waits
    }

    #[test]
    fn a_percentile_is_a_wait_that_some_call_had() {
        let four = waits(&[(1, OK, 10), (1, OK, 20), (1, OK, 30), (1, OK, 40)]);
        assert_eq!((four.of_all(50), four.of_all(99)), (Some(20), Some(40)));
        assert_eq!(waits(&[(99, OK, 10), (1, OK, 900)]).of_all(99), Some(10));
        assert_eq!(waits(&[(98, OK, 10), (1, OK, 900)]).of_all(99), Some(900));
    }

    #[test]
    fn a_call_that_fails_at_once_is_slower_than_any_answer() {
        let some = waits(&[(2, OK, 10), (1, OK, 50), (2, CallState::Unavailable, 0)]);
        assert_eq!((some.of_all(50), some.of_all(99)), (Some(50), None));
        assert_eq!((some.of_answered(50), some.of_answered(99)), (Some(10), Some(50)));
    }

    #[test]
    fn a_pending_call_counts_once_it_has_outlasted_the_figure() {
        assert_eq!(waits(&[(3, OK, 30), (9, CallState::Pending, 30)]).of_all(99), Some(30));
        assert_eq!(waits(&[(3, OK, 30), (9, CallState::Pending, 31)]).of_all(50), None);
        let after_an_outage = waits(&[(3, OK, 30), (1, OK, 900), (9, CallState::Pending, 500)]);
        assert_eq!(after_an_outage.of_all(50), Some(900));
    }

    #[test]
    fn pooling_weighs_calls_and_not_runs() {
        let mut pooled = waits(&[(9, OK, 10), (1, CallState::Pending, 5)]);
        pooled.pool(&waits(&[(1, OK, 1000), (1, OK, 10), (1, CallState::Pending, 5)]));
        assert_eq!(pooled, waits(&[(10, OK, 10), (1, OK, 1000), (2, CallState::Pending, 5)]));
        assert_eq!((pooled.of_all(50), pooled.of_all(99)), (Some(10), Some(1000)));
    }
}
