//! Promising and voting: phases 1b and 2b of *Paxos Made Simple*, §2.2.

use super::Node;
use crate::ids::raise;
use crate::rules::Rule;
use crate::sink::Call;
use crate::{
    Anchor, Ballot, Error, LogEntry, Message, NodeId, Reaction, Record, Scope, Sink, Slot, Tenant,
};

impl<E: LogEntry, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    pub(super) fn on_prepare(
        &mut self,
        from: NodeId,
        ballot: Ballot,
        first: Slot,
        last: Slot,
        scope: Scope,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<(), Error> {
        if self.is_outbid(ballot, self.promised) {
            return self.nack(from, ballot, self.promised, 0, out);
        }
        if first == 0 || last < first {
            return Err(Error::InvalidSlot);
        }
        let last = if scope == Scope::Bounded { self.promisable_end(first, last) } else { last };
        match scope {
            Scope::Global => {
                self.promise(ballot, out);
                self.follow(from, ballot);
            }
            Scope::Bounded if self.promise_slots(ballot, first, last, out) => {
                self.note_round(ballot)
            }
            Scope::Bounded => return out.conclude(Reaction::WithheldPromise),
        }

        let repeatable = self.enforces(Rule::RepeatableAnswers);
        // The candidate can only count reports. Those of a repeatable answer are the votes above
        // the prefix, which stay the same unless a higher ballot adds one. The prefix covers the
        // slots below, and a slot chosen with no vote here has votes in every read quorum.
        let is_reported = |tenant: &&Tenant<E>| match repeatable {
            true => tenant.vote != Ballot::NONE && tenant.slot > self.prefix,
            false => tenant.is_used() && tenant.slot > self.anchor.slot,
        };
        let reports = || self.window.range(first, last).filter(is_reported);
        if repeatable && let Some(higher) = reports().find(|tenant| tenant.vote > ballot) {
            return self.nack(from, ballot, higher.vote, 0, out);
        }

        let Anchor { id: trim_id, slot: trim_slot } = self.anchor;
        let mut reported = 0;
        for tenant in reports() {
            let (slot, vote, state) = (tenant.slot, tenant.vote, tenant.state);
            let value = tenant.value.clone();
            self.send(from, Message::Promise { ballot, slot, vote, state, value }, out);
            reported += 1;
        }
        let summary = Message::PromiseRange {
            ballot,
            first,
            last,
            reported,
            more: self.window.highest_used() > last.max(trim_slot),
            decided_through: self.prefix,
            trim_id,
            trim_slot,
        };
        self.send(from, summary, out);
        out.conclude(Reaction::Promised)
    }

    pub(super) fn promise(&mut self, ballot: Ballot, out: &mut Call<impl Sink<E>>) {
        if ballot > self.promised {
            self.promised = ballot;
            out.write(Record::Promise { ballot });
        }
    }

    /// An owner that has kept up, but whose host has not yet moved the floor, promises as much of
    /// the range as fits. If it stayed silent, a revoker with more room could ask too much of it and
    /// outbid its own revocations for ever.
    fn promisable_end(&self, first: Slot, last: Slot) -> Slot {
        let has_kept_up = first <= (self.decided_through() + 1).min(self.window_end());
        let shortens = self.rotates() && has_kept_up && last - first < CHUNK as u64;
        if shortens { last.min(self.window_end()) } else { last }
    }

    /// Promises `ballot` for all the named slots above the floor, or for none.
    pub(super) fn promise_slots(
        &mut self,
        ballot: Ballot,
        first: Slot,
        last: Slot,
        out: &mut Call<impl Sink<E>>,
    ) -> bool {
        let mut slots = first.max(self.floor + 1)..=last;
        let granted = last - first < CHUNK as u64
            && slots.clone().all(|slot| {
                self.window.seat(slot, self.floor) && self.window.at(slot).promise <= ballot
            });
        while granted && let Some(slot) = slots.next() {
            if self.window.at(slot).promise != ballot {
                self.window.raise_promise(slot, ballot);
                out.write(Record::PromiseAt { ballot, slot });
            }
        }
        granted
    }

    #[inline(always)]
    pub(super) fn on_accept(
        &mut self,
        from: NodeId,
        ballot: Ballot,
        slot: Slot,
        value: &E,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<(), Error> {
        if slot == 0 {
            return Err(Error::InvalidSlot);
        }
        if slot <= self.anchor.slot {
            return out.conclude(Reaction::OutsideWindow);
        }
        // Round 0 skips phase one, which is safe only while one node can use it in a slot (*Mencius*).
        let by_owner = ballot.round() == 0;
        if by_owner && !(self.rotates() && self.membership().owner_of(slot) == ballot.node()) {
            return out.conclude(Reaction::NotOwner);
        }
        if self.is_outbid(ballot, self.promised) && self.enforces(Rule::KeepPromises) {
            return self.nack(from, ballot, self.promised, slot, out);
        }
        if !self.window.seat(slot, self.floor) {
            return out.conclude(Reaction::OutsideWindow);
        }
        raise(&mut self.horizon, slot);
        let tenant = self.window.at(slot);
        if self.is_outbid(ballot, tenant.promise) && self.enforces(Rule::KeepPromises) {
            return self.nack(from, ballot, tenant.promise, slot, out);
        }

        let reaction = if tenant.is_chosen() {
            if tenant.value != *value {
                self.send(from, Message::Commit { slot, value: tenant.value.clone() }, out);
                return out.conclude(Reaction::AlreadyDecided);
            }
            Reaction::AlreadyDecided
        } else if tenant.is_voted_at(ballot) {
            if tenant.value != *value {
                return Err(Error::ConflictingValue);
            }
            Reaction::RepeatedVote
        } else {
            self.rescue_suggestion(slot, value);
            self.vote(slot, ballot, value, out);
            if !by_owner {
                self.follow(from, ballot);
            }
            Reaction::Voted
        };
        self.send(from, Message::Accepted { ballot, slot, decided_through: self.prefix }, out);
        out.conclude(reaction)
    }

    #[inline(always)]
    pub(super) fn vote(
        &mut self,
        slot: Slot,
        ballot: Ballot,
        value: &E,
        out: &mut Call<impl Sink<E>>,
    ) {
        debug_assert!(
            !self.is_outbid(ballot, self.promised.max(self.window.at(slot).promise))
                || !self.enforces(Rule::KeepPromises),
            "no vote goes below a promise"
        );
        debug_assert!(self.floor < slot && slot <= self.window_end(), "votes lie in the window");
        self.promise_by_voting(slot, ballot);
        self.window.vote(slot, ballot, value);
        out.write_value(value, move |value| Record::Vote { ballot, slot, value });
    }

    /// Without this, a late `accept` of an older ballot could replace the vote.
    pub(super) fn promise_by_voting(&mut self, slot: Slot, ballot: Ballot) {
        if self.enforces(Rule::VoteRaisesPromise) {
            self.window.raise_promise(slot, ballot);
        }
    }

    pub(super) fn nack(
        &self,
        to: NodeId,
        rejected: Ballot,
        promised: Ballot,
        slot: Slot,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<(), Error> {
        self.send(
            to,
            Message::Nack { rejected, promised, slot, decided_through: self.prefix },
            out,
        );
        out.conclude(Reaction::KeptPromise)
    }
}
