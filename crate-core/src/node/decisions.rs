//! Recording what is chosen, and releasing it in order (*Paxos Made Simple*, §2.3 and §3).

use core::hint::cold_path;

use super::Node;
use crate::ids::LAST_SLOT;
use crate::{Batch, Effects, Error, LogEntry, Message, NodeId, Reaction, Record, Slot};

impl<E: LogEntry, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    /// Feeds a learner a decision, as if in a `commit` from a voter or proposer.
    pub fn learn_chosen<'a, const CAPACITY: usize>(
        &mut self,
        from: NodeId,
        slot: Slot,
        value: &E,
        effects: &'a mut Effects<E, CAPACITY>,
    ) -> Batch<'a, E> {
        self.call(effects, |node, out| {
            if node.is_voter() {
                return Err(Error::NotLearner);
            }
            if !node.settings.proposers.contains(&from) {
                node.member_index(from)?;
            }
            node.on_commit(from, slot, value, out)
        })
    }

    /// Releases the chosen slots that follow the prefix. There are some only after
    /// [`Node::restore`] or [`Node::begin_recovery`], which would otherwise hold them back until
    /// the next decision.
    pub fn release_chosen<'a, const CAPACITY: usize>(
        &mut self,
        effects: &'a mut Effects<E, CAPACITY>,
    ) -> Batch<'a, E> {
        self.call(effects, |node, out| {
            node.release(out);
            Ok(())
        })
    }

    #[inline]
    pub(super) fn on_commit<const CAPACITY: usize>(
        &mut self,
        from: NodeId,
        slot: Slot,
        value: &E,
        out: &mut Effects<E, CAPACITY>,
    ) -> Result<(), Error> {
        self.leader_hint = Some(from);
        // Among owners, a stream of commits would keep a lost `prepare` from being repeated.
        if !self.rotates() {
            self.ticks.election = 0;
        }
        out.reaction = self.decide(slot, value, out)?;
        Ok(())
    }

    pub(super) fn decide<const CAPACITY: usize>(
        &mut self,
        slot: Slot,
        value: &E,
        out: &mut Effects<E, CAPACITY>,
    ) -> Result<Reaction, Error> {
        if slot == 0 {
            return Err(Error::InvalidSlot);
        }
        self.horizon = self.horizon.max(slot);
        if slot <= self.floor.max(self.anchor.slot) {
            return Ok(Reaction::AlreadyDecided);
        }
        if self.window.seat(slot, self.floor) {
            let tenant = self.window.at(slot);
            if tenant.is_chosen() {
                cold_path();
                if tenant.value != *value {
                    return Err(Error::ConflictingCommit);
                }
                self.release(out);
                return Ok(Reaction::AlreadyDecided);
            }
            self.rescue_suggestion(slot, value);
            self.window.choose(slot, value);
        } else if slot == self.prefix + 1 && slot <= LAST_SLOT && !out.just_passed_through {
            // The host can take the very next slot although the window has no room for it.
            cold_path();
            self.advance_prefix(value.clone(), out);
            out.just_passed_through = true;
        } else {
            return Ok(Reaction::OutsideWindow);
        }
        self.note_chosen(slot, value);
        out.write(Record::Chosen { slot, value: value.clone() });
        self.release(out);
        Ok(Reaction::Learned)
    }

    #[inline(always)]
    pub(super) fn release<const CAPACITY: usize>(&mut self, out: &mut Effects<E, CAPACITY>) {
        while let Some(value) = self.window.chosen(self.prefix + 1) {
            self.advance_prefix(value.clone(), out);
            out.just_passed_through = false;
        }
    }

    /// The seal is kept here, so that a call which fails later cannot lose it.
    #[inline]
    fn advance_prefix<const CAPACITY: usize>(&mut self, value: E, out: &mut Effects<E, CAPACITY>) {
        self.prefix += 1;
        self.seal_if_stop_sign(self.prefix, &value);
        if !self.is_abandoned(self.prefix) {
            out.release(self.prefix, value);
        }
    }

    /// Tells the peers of `slot`, if it is a chosen tenant.
    pub(super) fn announce<const CAPACITY: usize>(
        &self,
        slot: Slot,
        out: &mut Effects<E, CAPACITY>,
    ) {
        if let Some(value) = self.window.chosen(slot) {
            self.announce_value(slot, value, out);
        }
    }

    #[inline]
    pub(super) fn announce_value<const CAPACITY: usize>(
        &self,
        slot: Slot,
        value: &E,
        out: &mut Effects<E, CAPACITY>,
    ) {
        self.send_to_peers(|| Message::Commit { slot, value: value.clone() }, out);
        out.announce(slot, value.clone());
    }
}
