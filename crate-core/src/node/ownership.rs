//! Rotating ownership: each voter proposes in its own slots, with no phase one. Suggesting,
//! skipping and revoking are those of *Mencius*.

use super::{Node, Role};
use crate::ids::LAST_SLOT;
use crate::rules::Rule;
use crate::sink::Call;
use crate::{Ballot, Error, LogEntry, Reaction, Sink, Slot};

const SKIPS_PER_TICK: usize = 8;

impl<E: LogEntry, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    fn owner_ballot(&self) -> Ballot {
        Ballot::new(0, 0, self.id())
    }

    /// This node's first slot at or after `slot`.
    pub(super) fn own_slot_from(&self, slot: Slot) -> Slot {
        let voters = self.membership().ids().len() as u64;
        let index = self.settings.index.unwrap_or(0) as u64;
        slot.saturating_add((index + voters - (slot - 1) % voters) % voters)
    }

    /// The first own slot at or after `from` that is still this owner's to fill.
    fn find_own_slot(&self, from: Slot) -> Result<Slot, Error> {
        let mut slot = self.own_slot_from(from.max(self.floor + 1));
        loop {
            if slot > LAST_SLOT {
                return Err(Error::GlobalSlotExhausted);
            }
            if !self.window.can_seat(slot, self.floor) {
                return Err(Error::WindowFull);
            }
            let tenant = self.window.get(slot);
            let promised = tenant.map_or(self.promised, |tenant| tenant.promise.max(self.promised));
            if promised <= self.owner_ballot() && !tenant.is_some_and(|tenant| tenant.is_chosen()) {
                return Ok(slot);
            }
            slot = self.own_slot_from(slot + 1);
        }
    }

    pub(super) fn require_own_slots(&self, count: usize) -> Result<(), Error> {
        self.require_voter()?;
        let mut from = self.own_cursor;
        for _ in 0..count {
            from = self.find_own_slot(from)? + 1;
        }
        Ok(())
    }

    pub(super) fn suggest(
        &mut self,
        value: &E,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<Slot, Error> {
        let slot = self.find_own_slot(self.own_cursor)?;
        self.drive(slot, self.owner_ballot(), value, out)?;
        self.own_cursor = self.own_slot_from(slot + 1);
        self.horizon = self.horizon.max(slot);
        Ok(slot)
    }

    /// Queues this owner's suggestion in `slot` if `replacement` is about to push it out.
    #[inline]
    pub(super) fn rescue_suggestion(&mut self, slot: Slot, replacement: &E) {
        if self.rotates() {
            self.queue_if_replaced(slot, replacement);
        }
    }

    #[inline(never)]
    fn queue_if_replaced(&mut self, slot: Slot, replacement: &E) {
        let tenant = self.window.at(slot);
        if tenant.is_voted_at(self.owner_ballot())
            && tenant.value != *replacement
            && self.resubmissions.push(tenant.value.clone()).is_err()
        {
            self.dropped_resubmissions += 1;
        }
    }

    /// The last slot that can still reach the log: all above a chosen stop sign will be abandoned,
    /// for that one or a lower one ends the configuration.
    fn last_useful_slot(&self) -> Slot {
        self.chosen_stop_slot.filter(|_| !self.options().fill_above_stop_sign).unwrap_or(LAST_SLOT)
    }

    fn useful_horizon(&self) -> Slot {
        self.horizon.min(self.last_useful_slot())
    }

    /// Whether a slot that can still reach the log is in play above the prefix.
    pub(super) fn is_held_up(&self) -> bool {
        self.prefix < self.useful_horizon()
    }

    /// Returns whether it is time to revoke.
    pub(super) fn tick_owner(&mut self, out: &mut Call<impl Sink<E>>) -> Result<bool, Error> {
        let suggested = self.resubmit_and_skip(out)?;
        if !suggested {
            self.resend_if_due(out);
        }
        if !self.is_held_up() {
            self.ticks.stall = 0;
            return Ok(false);
        }
        self.ticks.stall = self.ticks.stall.saturating_add(1);
        if self.ticks.stall >= self.options().election_timeout_ticks && !suggested {
            return Ok(true);
        }
        let owner = self.membership().owner_of(self.prefix + 1);
        if self.ticks.stall.is_multiple_of(self.options().heartbeat_interval_ticks)
            && owner != self.id()
        {
            self.ask(owner, out);
            if out.reaction == Reaction::Idle {
                out.reaction = Reaction::Asked;
            }
        }
        Ok(false)
    }

    /// Returns whether it suggested anything.
    fn resubmit_and_skip(&mut self, out: &mut Call<impl Sink<E>>) -> Result<bool, Error> {
        let (mut resubmitted, mut skipped) = (0, 0);
        while let Some(value) = self.resubmissions.first().cloned() {
            match self.suggest(&value, out) {
                Err(Error::WindowFull) => break,
                outcome => outcome?,
            };
            self.resubmissions.remove(0);
            resubmitted += 1;
        }
        while skipped < SKIPS_PER_TICK.min(CHUNK - resubmitted) && self.own_cursor <= self.horizon {
            match self.find_own_slot(self.own_cursor) {
                Ok(slot) if slot <= self.last_useful_slot() => self.suggest(&E::noop(), out)?,
                Ok(_) | Err(Error::WindowFull) => break,
                Err(error) => return Err(error),
            };
            skipped += 1;
        }
        if resubmitted + skipped > 0 {
            out.reaction = if resubmitted > 0 { Reaction::Resubmitted } else { Reaction::Skipped };
        }
        Ok(resubmitted + skipped > 0)
    }

    /// A revoker that lags can be outbid in its own chunk and unable to seat the others'. Unless it
    /// catches up, all stay preparing for good.
    /// Returns whether there is anything left to revoke.
    pub(super) fn give_up_revoking(&mut self, out: &mut Call<impl Sink<E>>) -> bool {
        // Nothing is left to revoke, and only a follower resends the stop sign to those who lack it.
        if self.prefix >= self.last_useful_slot() {
            self.role = Role::Follower;
            return false;
        }
        for member in 0..self.membership().ids().len() {
            if Some(member) != self.settings.index {
                self.ask_if_ahead(member, out);
            }
        }
        true
    }

    pub(super) fn revoke(&mut self, out: &mut Call<impl Sink<E>>) -> Result<(), Error> {
        self.ticks.stall = 0;
        let first = self.prefix + 1;
        let last =
            Self::chunk_end(first)?.min(self.useful_horizon().max(first)).min(self.window_end());
        let ballot = self.fresh_ballot()?;
        if last < first || !self.promise_slots(ballot, first, last, out) {
            return Ok(());
        }
        self.become_candidate(ballot);
        // The owner may have had its value chosen just before it fell silent.
        if self.enforces(Rule::RevokeWithPhaseOne) {
            self.prepare_chunk(first, last, out);
        } else {
            // The next tick drives the no-ops: this one may have filled the effects by resending.
            self.gathering.open_chunk(first, last);
            self.gathering.frozen = true;
        }
        out.conclude(Reaction::BeganRevoking)
    }
}
