//! Asking before a campaign (Ongaro's thesis, §9.6), so that a voter which could not win unseats
//! nobody.

use stopsign_core::Slot;

use crate::limits::MAX_VOTERS;
use crate::time::Millis;

/// The answers to a voter's `pre_vote`s since it last heard a leader or campaigned.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Canvass {
    began_at: Millis,
    /// An owner asks about the slot after this, and stops once that is settled.
    pub prefix: Slot,
    /// By the voter's index: when its latest answer came, and whether that was a yes.
    answers: [Option<(Millis, bool)>; MAX_VOTERS],
}

impl Canvass {
    pub fn new(began_at: Millis, prefix: Slot) -> Self {
        Self { began_at, prefix, answers: [None; MAX_VOTERS] }
    }

    /// An answer counts however late it is, or on slow links none would.
    pub fn take(&mut self, voter: usize, asked_at: Millis, grants: bool, now: Millis) {
        if asked_at >= self.began_at {
            self.answers[voter] = Some((now, grants));
        }
    }

    /// The indexes of the voters whose latest answer is `grants`, and came at `since` or later.
    pub fn answered(&self, grants: bool, since: Millis) -> impl Iterator<Item = usize> {
        let fits = move |(at, answer)| at >= since && answer == grants;
        (0..MAX_VOTERS).filter(move |&voter| self.answers[voter].is_some_and(fits))
    }
}
