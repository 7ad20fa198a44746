//! Coming back from a journal or a state image (*Paxos Made Simple*, §2.5).

use super::{Node, Peer, Role, Ticks};
use crate::ids::LAST_SLOT;
use crate::rules::Rule;
use crate::window::Window;
use crate::{Anchor, Error, LogEntry, Ranged, Record, Settings, Slot};

impl<E: LogEntry, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    /// Rebuilds a node from this configuration's journal, at the host's stored floor.
    ///
    /// Chosen slots above the floor are released a second time, and a decision beyond the window is
    /// left to be learned again. A vote or promise beyond the window shows that the node once had a
    /// higher floor: that fails with [`Error::WindowOverrun`], since it could not report all votes.
    pub fn restore<'a>(
        settings: Settings<MEMBERS>,
        floor: Slot,
        journal: impl IntoIterator<Item = &'a Record<E>>,
    ) -> Result<Self, Error>
    where
        E: 'a,
    {
        let mut node = Self::new(settings);
        for record in journal {
            node.replay(record, floor)?;
        }
        node.finish_restoring(floor)?;
        Ok(node)
    }

    /// Like [`Node::restore`], from a journal of ranges. One that is not
    /// [well formed](Ranged::is_well_formed) fails with [`Error::InvalidSlot`].
    pub fn restore_ranges<'a, V: AsRef<[E::Command]> + 'a>(
        settings: Settings<MEMBERS>,
        floor: Slot,
        journal: impl IntoIterator<Item = &'a Ranged<Record<E>, V>>,
    ) -> Result<Self, Error>
    where
        E: LogEntry<Command: Clone> + 'a,
    {
        let mut node = Self::new(settings);
        for range in journal {
            if !range.is_well_formed() {
                return Err(Error::InvalidSlot);
            }
            range.singles().try_for_each(|record| node.replay(&record, floor))?;
        }
        node.finish_restoring(floor)?;
        Ok(node)
    }

    fn finish_restoring(&mut self, floor: Slot) -> Result<(), Error> {
        let floor = floor.max(self.anchor.slot);
        // Above the floor, a lower stop sign may be missing from the journal.
        self.decided_seal.take_if(|seal| seal.slot > floor);
        self.resume_at(floor)?;
        let end = self.window_end();
        if self.enforces(Rule::RestoreKeepsVotes)
            && self.window.positions().iter().any(|tenant| tenant.slot > end)
        {
            return Err(Error::WindowOverrun);
        }
        Ok(())
    }

    /// An empty node whose log goes on after `floor`. It writes nothing.
    pub fn continue_at(
        settings: Settings<MEMBERS>,
        floor: Slot,
        anchor: Anchor,
    ) -> Result<Self, Error> {
        if anchor.slot > floor {
            return Err(Error::TrimRegression);
        }
        let mut node = Self { anchor, ..Self::new(settings) };
        node.resume_at(floor)?;
        Ok(node)
    }

    /// Puts a running node on a state image, keeping its promises and the votes above the image.
    /// It writes nothing: store the image's slot as the floor, or journal a [`Record::Trim`].
    pub fn begin_recovery(&mut self, anchor: Anchor) -> Result<(), Error> {
        // Going below the floor would deny slots whose votes have been evicted.
        if !anchor.may_follow(self.anchor) || anchor.slot < self.floor {
            return Err(Error::TrimRegression);
        }
        self.resume_at(anchor.slot)?;
        self.anchor = anchor;
        self.role = Role::Follower;
        self.leader_hint = None;
        self.ticks = Ticks { election: 0, heartbeat: 0, resend: 0, ..self.ticks };
        self.peers.fill(Peer::default());
        self.forget_rounds_in_progress();
        Ok(())
    }

    fn resume_at(&mut self, slot: Slot) -> Result<(), Error> {
        if slot > LAST_SLOT {
            return Err(Error::GlobalSlotExhausted);
        }
        self.window.remove_undecided_through(slot);
        self.floor = slot;
        self.prefix = slot;
        self.frontier = slot.max(self.window.highest_used()) + 1;
        self.leader_base = self.frontier;
        self.horizon = self.horizon.max(self.frontier - 1);
        self.own_cursor = self.own_slot_from(self.frontier);
        self.recover_seal();
        self.assert_invariants();
        Ok(())
    }

    fn replay(&mut self, record: &Record<E>, floor: Slot) -> Result<(), Error> {
        if let Record::Chosen { slot, ref value } = *record {
            self.seal_if_stop_sign(slot, value);
        }
        let is_decision = matches!(record, Record::Chosen { .. });
        if let Some(slot) = record.slot()
            && !self.seat_for_replay(slot, is_decision, floor.max(self.anchor.slot))?
        {
            return Ok(());
        }
        match *record {
            Record::Promise { ballot } => self.promised = self.promised.max(ballot),
            Record::PromiseAt { ballot, slot } => self.window.raise_promise(slot, ballot),
            Record::Vote { ballot, slot, ref value } => {
                let tenant = self.window.at(slot);
                if tenant.is_voted_at(ballot) && tenant.value != *value {
                    return Err(Error::ConflictingValue);
                }
                if !tenant.is_chosen() {
                    self.window.vote(slot, ballot, value);
                }
                self.promise_by_voting(slot, ballot);
            }
            Record::Chosen { slot, ref value } => {
                if self.window.chosen(slot).is_some_and(|chosen| chosen != value) {
                    return Err(Error::ConflictingCommit);
                }
                self.window.choose(slot, value);
            }
            Record::Trim { trim_id, trim_slot } => {
                let anchor = Anchor { id: trim_id, slot: trim_slot };
                if !anchor.may_follow(self.anchor) {
                    return Err(Error::TrimRegression);
                }
                self.anchor = anchor;
            }
        }
        Ok(())
    }

    /// Makes `slot` the tenant of its position, or returns `false` if its record is to be skipped.
    fn seat_for_replay(
        &mut self,
        slot: Slot,
        is_decision: bool,
        floor: Slot,
    ) -> Result<bool, Error> {
        match slot {
            0 => return Err(Error::InvalidSlot),
            Slot::MAX => return Err(Error::GlobalSlotExhausted),
            _ => {}
        }
        let tenant = self.window.at(slot);
        if tenant.slot >= slot {
            return Ok(tenant.slot == slot);
        }
        let seats = if self.enforces(Rule::RestoreKeepsVotes) {
            // A vote or promise was made in the window, so the floor had passed the lower tenant.
            // A decision may have passed through, and shows no such thing.
            !is_decision || slot <= Window::<E, WINDOW>::end(floor)
        } else {
            tenant.is_chosen() || tenant.slot <= self.anchor.slot
        };
        if seats {
            self.window.claim(slot);
        }
        if seats || is_decision { Ok(seats) } else { Err(Error::WindowOverrun) }
    }
}
