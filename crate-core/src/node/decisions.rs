//! Recording what is chosen, and releasing it in order (*Paxos Made Simple*, §2.3 and §3).

use core::hint::cold_path;

use super::Node;
use super::seal::seal_at;
use crate::ids::{LAST_SLOT, raise};
use crate::sink::Call;
use crate::{Batch, Effects, Error, LogEntry, Message, NodeId, Reaction, Record, Sink, Slot};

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

    #[inline(always)]
    pub(super) fn on_commit(
        &mut self,
        from: NodeId,
        slot: Slot,
        value: &E,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<(), Error> {
        self.leader_hint = Some(from);
        // Among owners, a stream of commits would keep a lost `prepare` from being repeated.
        if !self.rotates() {
            self.ticks.election = 0;
        }
        out.reaction = self.decide_inline(slot, value, out)?;
        Ok(())
    }

    #[inline(never)]
    pub(super) fn decide(
        &mut self,
        slot: Slot,
        value: &E,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<Reaction, Error> {
        self.decide_inline(slot, value, out)
    }

    /// For the two places that every command passes. In a browser, the download counts for more.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn decide_inline(
        &mut self,
        slot: Slot,
        value: &E,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<Reaction, Error> {
        if slot == 0 {
            return Err(Error::InvalidSlot);
        }
        raise(&mut self.horizon, slot);
        if slot <= self.floor {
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
            if slot == self.prefix + 1 {
                self.advance_prefix(Some(value), out);
                out.just_passed_through = false;
            }
        } else if slot == self.prefix + 1 && slot <= LAST_SLOT && !out.just_passed_through {
            // The host can take the very next slot although the window has no room for it.
            cold_path();
            self.advance_prefix(Some(value), out);
            out.just_passed_through = true;
        } else {
            return Ok(Reaction::OutsideWindow);
        }
        self.note_chosen(slot, value);
        out.write_value(value, move |value| Record::Chosen { slot, value });
        self.release(out);
        Ok(Reaction::Learned)
    }

    #[inline(always)]
    pub(super) fn release(&mut self, out: &mut Call<impl Sink<E>>) {
        if self.window.highest_used() > self.prefix && self.window.chosen(self.prefix + 1).is_some()
        {
            self.release_row(out);
        }
    }

    #[inline(never)]
    fn release_row(&mut self, out: &mut Call<impl Sink<E>>) {
        while self.window.chosen(self.prefix + 1).is_some() {
            self.advance_prefix(None, out);
            out.just_passed_through = false;
        }
    }

    /// The seal is kept here, so that a call which fails later cannot lose it.
    #[inline(always)]
    fn advance_prefix(&mut self, at_hand: Option<&E>, out: &mut Call<impl Sink<E>>) {
        self.prefix += 1;
        let (slot, window) = (self.prefix, &self.window);
        let value = at_hand.unwrap_or(&window.at(slot).value);
        if window.is_stop_sign(value) {
            seal_at(&mut self.decided_seal, slot, value);
        }
        if !self.is_abandoned(slot) {
            out.release(slot, value);
        }
    }

    /// Tells the peers of `slot`, if it is a chosen tenant.
    pub(super) fn announce(&self, slot: Slot, out: &mut Call<impl Sink<E>>) {
        if let Some(value) = self.window.chosen(slot) {
            self.announce_value(slot, value, out);
        }
    }

    #[inline(always)]
    pub(super) fn announce_value(&self, slot: Slot, value: &E, out: &mut Call<impl Sink<E>>) {
        self.send_value_to_peers(value, move |value| Message::Commit { slot, value }, out);
        out.announce(slot, value);
    }
}
