//! Phase one, from the side of the node that runs it (*Paxos Made Simple*, §2.2 and §3).

use super::gathering::Gathering;
use super::{Node, Role, Tally};
use crate::ids::LAST_SLOT;
use crate::rules::{Rule, Rules};
use crate::sink::Call;
use crate::{
    Ballot, Batch, Effects, Error, LogEntry, Message, Reaction, Scope, Sink, Slot, SlotState,
};

impl<E: LogEntry, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    /// Starts an election, in any role.
    pub fn campaign<'a, const CAPACITY: usize>(
        &mut self,
        effects: &'a mut Effects<E, CAPACITY>,
    ) -> Batch<'a, E> {
        self.call(effects, |node, out| {
            node.require_campaigning()?;
            node.start_campaign(out)
        })
    }

    /// Starts an election in a given round, which may be below those that it has heard of.
    pub fn campaign_in_round<'a, const CAPACITY: usize>(
        &mut self,
        round: u64,
        effects: &'a mut Effects<E, CAPACITY>,
    ) -> Batch<'a, E> {
        self.call(effects, |node, out| {
            node.require_campaigning()?;
            if round > Ballot::LAST_ROUND {
                return Err(Error::BallotExhausted);
            }
            let ballot = Ballot::new(round, node.settings.options.priority, node.id());
            // Each ballot that it has used is journalled as a promise.
            let is_reused = ballot == node.promised && node.enforces(Rule::UniqueBallots);
            if round == 0 || is_reused || node.is_outbid(ballot, node.promised) {
                return Err(Error::BallotTooLow);
            }
            node.campaign_with(ballot, out)
        })
    }

    fn require_campaigning(&self) -> Result<(), Error> {
        self.require_proposing()?;
        if self.campaign_enabled() && !self.rotates() {
            Ok(())
        } else {
            Err(Error::CampaignDisabled)
        }
    }

    /// Allows or forbids elections. Forbidding ends one in progress, but leaves a leader alone.
    pub fn set_campaign_enabled(&mut self, enabled: bool) {
        self.settings.options.campaign_disabled = !enabled;
        if !enabled && self.role == Role::Preparing {
            self.role = Role::Follower;
        }
    }

    pub(super) fn start_campaign(&mut self, out: &mut Call<impl Sink<E>>) -> Result<(), Error> {
        self.campaign_with(self.fresh_ballot()?, out)
    }

    fn campaign_with(&mut self, ballot: Ballot, out: &mut Call<impl Sink<E>>) -> Result<(), Error> {
        let first = self.prefix + 1;
        let last = Self::chunk_end(first)?;
        self.promise(ballot, out);
        self.leader_hint = None;
        self.become_candidate(ballot);
        self.prepare_chunk(first, last, out);
        out.conclude(Reaction::Campaigned)
    }

    /// Above every ballot in the journal, so that a restart reuses none (*Paxos Made Simple*, §2.5).
    pub(super) fn fresh_ballot(&self) -> Result<Ballot, Error> {
        let in_window = self.tenants().map(|tenant| tenant.promise.max(tenant.vote));
        let highest = in_window.fold(self.ballot.max(self.promised), Ballot::max);
        match highest.round().max(self.seen_round) {
            Ballot::LAST_ROUND => Err(Error::BallotExhausted),
            round => Ok(Ballot::new(round + 1, self.settings.options.priority, self.id())),
        }
    }

    pub(super) fn chunk_end(first: Slot) -> Result<Slot, Error> {
        if first > LAST_SLOT {
            return Err(Error::GlobalSlotExhausted);
        }
        Ok(first.saturating_add(CHUNK as u64 - 1).min(LAST_SLOT))
    }

    pub(super) fn become_candidate(&mut self, ballot: Ballot) {
        assert!(
            ballot > self.ballot || !self.enforces(Rule::UniqueBallots),
            "a ballot has one phase one"
        );
        // Its earlier proposals are no votes, so they must not make their slots look taken.
        if self.only_proposes() {
            self.window.remove_undecided_through(LAST_SLOT);
            (self.frontier, self.leader_base) = (1, 1);
        }
        self.ballot = ballot;
        self.role = Role::Preparing;
        self.ticks.election = 0;
        self.forget_rounds_in_progress();
    }

    pub(super) fn forget_rounds_in_progress(&mut self) {
        self.tallies.fill(Tally::default());
        self.gathering = Gathering::new();
    }

    pub(super) fn scope(&self) -> Scope {
        if self.rotates() { Scope::Bounded } else { Scope::Global }
    }

    pub(super) fn prepare_chunk(&mut self, first: Slot, last: Slot, out: &mut Call<impl Sink<E>>) {
        self.gathering.open_chunk(first, last);
        let scope = self.scope();
        for &member in self.membership().ids() {
            self.send(member, Message::Prepare { ballot: self.ballot, first, last, scope }, out);
        }
    }

    pub(super) fn on_phase_one_answer(
        &mut self,
        ballot: Ballot,
        out: &mut Call<impl Sink<E>>,
        take: impl FnOnce(&mut Gathering<E, MEMBERS, CHUNK>, Rules) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        // An answer to an earlier ballot says nothing of the votes cast since.
        let fresh =
            ballot == self.ballot || (ballot < self.ballot && !self.enforces(Rule::FreshPromises));
        let wanted = self.role == Role::Preparing && fresh;
        if wanted && (self.gathering.frozen || take(&mut self.gathering, self.settings.rules)?) {
            out.reaction = Reaction::Gathered;
            return self.settle_chunk(out);
        }
        out.conclude(Reaction::IgnoredStale)
    }

    /// Settles the current chunk, if a read quorum has answered for it.
    pub(super) fn settle_chunk(&mut self, out: &mut Call<impl Sink<E>>) -> Result<(), Error> {
        if !self.gathering.freeze(self.membership().quorums().read) {
            return Ok(());
        }
        let Gathering {
            first,
            promised_last: last,
            continued,
            highest_reported,
            highest_claim,
            ..
        } = self.gathering;
        // Somebody has decided every slot up to the fence, and may no longer report its votes.
        let fence = self.anchor.slot.max(self.prefix).max(highest_claim);
        let target = if continued || self.rotates() {
            last
        } else {
            fence.max(self.window.highest_used()).max(highest_reported).min(last)
        };

        for slot in first.max(fence.saturating_add(1))..=target.min(self.window_end()) {
            match self.recover_slot(slot, out) {
                Err(Error::NotLeader) => {
                    self.role = Role::Follower;
                    return out.conclude(Reaction::Outbid);
                }
                outcome => outcome?,
            }
        }
        let (source, claimed_prefix) = self.gathering.furthest_member();
        if claimed_prefix > self.prefix {
            self.ask(self.membership().ids()[source], out);
        }

        if target > self.window_end() {
            out.conclude(Reaction::AwaitsWindow)
        } else if continued {
            let first = last + 1;
            let limit = if self.rotates() { self.horizon.max(first) } else { LAST_SLOT };
            self.prepare_chunk(first, Self::chunk_end(first)?.min(limit), out);
            out.conclude(Reaction::NextChunk)
        } else {
            self.finish_phase_one(out)
        }
    }

    /// Carries on the strongest report, or fills the gap with a no-op (*Paxos Made Simple*, §3).
    fn recover_slot(&mut self, slot: Slot, out: &mut Call<impl Sink<E>>) -> Result<(), Error> {
        if self.window.chosen(slot).is_none() {
            match self.gathering.strongest_report(slot).cloned() {
                Some(found) if found.state == SlotState::Chosen => {
                    self.decide(slot, &found.value, out)?;
                }
                found => {
                    let value = found.map_or_else(E::noop, |found| found.value);
                    return self.drive(slot, self.ballot, &value, out);
                }
            }
        }
        self.announce(slot, out);
        Ok(())
    }

    fn finish_phase_one(&mut self, out: &mut Call<impl Sink<E>>) -> Result<(), Error> {
        if self.rotates() {
            self.role = Role::Follower;
            self.ticks.stall = 0;
            self.release(out);
            return out.conclude(Reaction::Revoked);
        }
        let known = self.window.highest_used().max(self.anchor.slot).max(self.prefix);
        let taken = known.max(self.gathering.highest_claim);
        self.frontier = self.frontier.max(taken.checked_add(1).ok_or(Error::GlobalSlotExhausted)?);
        self.leader_base = self.frontier;
        self.role = Role::Leader;
        self.leader_hint = Some(self.id());
        self.release(out);
        out.conclude(Reaction::Elected)
    }

    pub(super) fn on_nack(
        &mut self,
        rejected: Ballot,
        promised: Ballot,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<(), Error> {
        self.note_round(promised);
        if rejected != self.ballot || promised <= rejected {
            return out.conclude(Reaction::IgnoredStale);
        }
        self.role = Role::Follower;
        self.ticks.election = 0;
        self.leader_hint = Some(promised.node());
        out.conclude(Reaction::Outbid)
    }
}
