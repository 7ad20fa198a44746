//! Questions that change nothing.

use super::{Node, Role};
use crate::window::Window;
use crate::{Anchor, Ballot, ConfigurationId, LogEntry, Membership, NodeId, Options, Slot, Tenant};

impl<E: LogEntry, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    /// This node's id.
    pub fn id(&self) -> NodeId {
        self.settings.id
    }

    /// The configuration that it belongs to.
    pub fn configuration(&self) -> ConfigurationId {
        self.settings.configuration
    }

    /// That configuration's voters.
    pub fn membership(&self) -> &Membership<MEMBERS> {
        &self.settings.membership
    }

    /// The options in force.
    pub fn options(&self) -> &Options {
        &self.settings.options
    }

    /// False for a learner, and for a proposer that is no voter.
    pub fn is_voter(&self) -> bool {
        self.settings.index.is_some()
    }

    /// Whether it is one of [`Settings::with_proposers`](crate::Settings::with_proposers). What
    /// such a node shows as a promise is the last ballot that it used, and what it shows as votes
    /// are its proposals, which it keeps in memory only.
    pub fn only_proposes(&self) -> bool {
        self.settings.proposers.contains(&self.settings.id)
    }

    /// What it believes its role to be. That is no lease: another node may lead already.
    pub fn role(&self) -> Role {
        self.role
    }

    /// The ballot of its latest phase one.
    pub fn ballot(&self) -> Ballot {
        self.ballot
    }

    /// The first and last slot of its latest `prepare`.
    pub fn asked_slots(&self) -> (Slot, Slot) {
        (self.gathering.first, self.gathering.last)
    }

    /// The voters whose whole answer to its latest `prepare` it has counted.
    pub fn promisers(&self) -> impl Iterator<Item = NodeId> {
        let voters = self.membership().ids().iter().enumerate();
        voters.filter(|(member, _)| self.gathering.has_answered(*member)).map(|(_, &id)| id)
    }

    /// The vote that those answers oblige it to carry on in `slot`, and that vote's ballot.
    pub fn reported_vote(&self, slot: Slot) -> Option<(Ballot, &E)> {
        let is_asked = (self.gathering.first..=self.gathering.last).contains(&slot);
        let report = is_asked.then(|| self.gathering.strongest_report(slot))??;
        Some((report.vote, &report.value))
    }

    /// How many votes it has counted for `slot`, if it has asked for any in its latest ballot.
    pub fn votes_counted(&self, slot: Slot) -> Option<u16> {
        let tally = &self.tallies[Window::<E, WINDOW>::position(slot)];
        (slot != 0 && tally.slot == slot).then_some(tally.votes)
    }

    /// Its promise for all slots.
    pub fn promised(&self) -> Ballot {
        self.promised
    }

    /// Who it last had reason to think leads.
    pub fn leader_hint(&self) -> Option<NodeId> {
        self.leader_hint
    }

    /// The last slot decided with no gap below it, abandoned slots included. Applications want
    /// [`Node::decided_through`].
    pub fn prefix(&self) -> Slot {
        self.prefix
    }

    /// The last slot that the host has durably consumed.
    pub fn memory_floor(&self) -> Slot {
        self.floor
    }

    /// The slot for a leader's next proposal.
    pub fn frontier(&self) -> Slot {
        self.frontier
    }

    /// The frontier when it last became leader.
    pub fn leader_base(&self) -> Slot {
        self.leader_base
    }

    /// Whether it has decided every slot that it inherited as leader.
    pub fn is_caught_up(&self) -> bool {
        self.prefix >= self.leader_base - 1
    }

    /// The current trim anchor.
    pub fn anchor(&self) -> Anchor {
        self.anchor
    }

    /// What it holds for `slot`, abandoned or not.
    pub fn tenant(&self, slot: Slot) -> Option<&Tenant<E>> {
        self.window.get(slot)
    }

    /// All that it holds, in position order.
    pub fn tenants(&self) -> impl Iterator<Item = &Tenant<E>> {
        self.window.positions().iter().filter(|tenant| tenant.slot != 0)
    }

    /// The highest slot that holds a vote or a decision.
    pub fn highest_used_slot(&self) -> Slot {
        self.window.highest_used()
    }

    /// Ticks counted towards the next campaign or revocation, or `None` if none is coming.
    pub fn timeout_progress_ticks(&self) -> Option<u32> {
        match self.role {
            _ if !self.is_voter() => None,
            Role::Leader => None,
            Role::Follower if self.rotates() => Some(self.ticks.stall),
            _ => (self.rotates() || self.campaign_enabled()).then_some(self.ticks.election),
        }
    }

    /// Whether it may start an election.
    pub fn campaign_enabled(&self) -> bool {
        self.require_proposing().is_ok() && !self.settings.options.campaign_disabled
    }

    /// How many revoked values did not fit the queue for resubmission.
    pub fn dropped_resubmissions(&self) -> u64 {
        self.dropped_resubmissions
    }
}
