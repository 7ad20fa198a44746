//! Phase two, from the side of the node that drives it (*Paxos Made Simple*, §2.2 and §2.3).

use super::{Node, Role, Tally};
use crate::ids::LAST_SLOT;
use crate::membership::VoterSet;
use crate::rules::Rule;
use crate::sink::Call;
use crate::{Ballot, Batch, Effects, Error, LogEntry, Message, Reaction, Sink, Slot};

impl<E: LogEntry, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    /// Proposes a command and returns its slot. That is no promise: another value may be chosen
    /// there, or the slot abandoned, so acknowledge a command only when it is released.
    #[inline]
    pub fn propose<'a, const CAPACITY: usize>(
        &mut self,
        command: E::Command,
        effects: &'a mut Effects<E, CAPACITY>,
    ) -> Batch<'a, E, Slot> {
        self.call(effects, |node, out| node.propose_command(command, out))
    }

    /// Like [`Node::propose`], and quicker, for a host that is a [`Sink`].
    pub fn propose_into(
        &mut self,
        command: E::Command,
        sink: &mut impl Sink<E>,
    ) -> Result<Slot, Error> {
        self.run(&mut Call::new(sink), |node, out| node.propose_command(command, out))
    }

    #[inline(always)]
    fn propose_command(
        &mut self,
        command: E::Command,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<Slot, Error> {
        self.require_unsealed()?;
        self.propose_entry(&E::command(command), out)
    }

    /// Proposes up to a chunk of commands, or none if they do not all fit, and returns their slots.
    pub fn propose_batch<'a, const CAPACITY: usize>(
        &mut self,
        commands: &[E::Command],
        effects: &'a mut Effects<E, CAPACITY>,
    ) -> Batch<'a, E, heapless::Vec<Slot, CHUNK>>
    where
        E::Command: Clone,
    {
        self.call(effects, |node, out| {
            node.admit_batch(commands.len())?;
            let entries = commands.iter().cloned().map(E::command);
            entries.map(|entry| node.propose_entry(&entry, out)).collect()
        })
    }

    pub(super) fn admit_batch(&self, count: usize) -> Result<(), Error> {
        self.require_unsealed()?;
        match count {
            0 => Err(Error::EmptyBatch),
            _ if count > CHUNK => Err(Error::BatchTooLarge),
            _ if self.rotates() => self.require_own_slots(count),
            _ => self.require_room(count as u64, self.floor + 1),
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn propose_entry(
        &mut self,
        value: &E,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<Slot, Error> {
        let slot = if self.rotates() {
            self.require_voter()?;
            self.suggest(value, out)?
        } else {
            let lowest = self.floor + u64::from(self.enforces(Rule::ProposeAboveFloor));
            self.require_room(1, lowest)?;
            let slot = self.frontier;
            self.frontier += 1;
            self.drive(slot, self.ballot, value, out)?;
            slot
        };
        out.reaction = Reaction::Proposed;
        Ok(slot)
    }

    /// A stale leader's frontier can fall below `lowest`, as others' decisions move its floor.
    fn require_room(&self, count: u64, lowest: Slot) -> Result<(), Error> {
        self.require_proposing()?;
        let last = self.frontier.saturating_add(count - 1);
        if self.role != Role::Leader {
            Err(Error::NotLeader)
        } else if self.options().gate_proposals_on_inherited_prefix && !self.is_caught_up() {
            Err(Error::LeaderCatchingUp)
        } else if last > LAST_SLOT {
            Err(Error::GlobalSlotExhausted)
        } else if last > self.window_end() || self.frontier < lowest {
            Err(Error::WindowFull)
        } else {
            Ok(())
        }
    }

    /// Asks the peers to vote for `value`, and does so itself if it is a voter.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn drive(
        &mut self,
        slot: Slot,
        ballot: Ballot,
        value: &E,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<(), Error> {
        if !self.window.seat(slot, self.floor) {
            return Err(Error::WindowOverrun);
        }
        let driving = self.tally(slot).slot == slot;
        let tenant = self.window.at(slot);
        if tenant.is_chosen() {
            return Ok(());
        }
        if driving && tenant.is_voted_at(ballot) && tenant.value != *value {
            return Err(Error::ConflictingValue);
        }
        if self.is_outbid(ballot, self.promised.max(tenant.promise)) {
            return Err(Error::NotLeader);
        }
        let mut voters = VoterSet::default();
        if let Some(own) = self.settings.index {
            voters.insert(own);
            *self.tally(slot) = Tally { slot, ballot, voters, votes: 1 };
            // A revoker's read quorum need not include itself, so it can push out its own suggestion.
            if ballot.round() > 0 {
                self.rescue_suggestion(slot, value);
            }
            self.vote(slot, ballot, value, out);
            if self.membership().quorums().write == 1 {
                self.decide(slot, value, out)?;
            }
        } else {
            *self.tally(slot) = Tally { slot, ballot, voters, votes: 0 };
            self.window.vote(slot, ballot, value);
        }
        self.send_value_to_peers(value, move |value| Message::Accept { ballot, slot, value }, out);
        Ok(())
    }

    /// The role does not matter: votes cast for a deposed leader's ballot still choose its value.
    #[inline(always)]
    pub(super) fn on_accepted(
        &mut self,
        member: usize,
        ballot: Ballot,
        slot: Slot,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<(), Error> {
        if slot == 0 {
            return Err(Error::InvalidSlot);
        }
        let counts_twice = !self.enforces(Rule::CountVotersOnce);
        let tally = self.tally(slot);
        if tally.slot != slot || tally.ballot != ballot {
            return out.conclude(Reaction::IgnoredStale);
        }
        if tally.voters.insert(member) || counts_twice {
            tally.votes = tally.votes.saturating_add(1);
        }
        let votes = tally.votes;
        match self.window.get(slot) {
            Some(tenant) if tenant.is_chosen() => out.conclude(Reaction::AlreadyDecided),
            _ if votes < self.membership().quorums().write => {
                out.conclude(Reaction::Counted { votes })
            }
            Some(tenant) if !tenant.is_used() => Err(Error::MissingProposedValue),
            Some(tenant) if tenant.vote == ballot => {
                let value = tenant.value.clone();
                self.decide_inline(slot, &value, out)?;
                self.announce_value(slot, &value, out);
                out.conclude(Reaction::ReachedQuorum)
            }
            _ => out.conclude(Reaction::IgnoredStale),
        }
    }
}
