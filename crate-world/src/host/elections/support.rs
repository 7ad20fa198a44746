//! Whether a leader still hears a quorum (Ongaro's thesis, §6.2).

use stopsign_core::Ballot;

use crate::limits::MAX_VOTERS;
use crate::time::Millis;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Support {
    ballot: Ballot,
    /// By the voter's index: when it last acknowledged that ballot.
    heard_at: [Millis; MAX_VOTERS],
}

impl Support {
    pub fn note(&mut self, voter: usize, ballot: Ballot, now: Millis) {
        if ballot == self.ballot {
            self.heard_at[voter] = self.heard_at[voter].max(now);
        }
    }

    /// How many of the `voters` but `own` have acknowledged `ballot` within `patience`. A new leader
    /// is given twice as long, since its first heartbeats have yet to go out and come back.
    pub fn count(
        &mut self,
        ballot: Ballot,
        own: Option<usize>,
        voters: usize,
        patience: Millis,
        now: Millis,
    ) -> usize {
        if ballot != self.ballot {
            *self = Self { ballot, heard_at: [now + patience; MAX_VOTERS] };
        }
        (0..voters)
            .filter(|&voter| Some(voter) != own && self.heard_at[voter] + patience > now)
            .count()
    }
}
