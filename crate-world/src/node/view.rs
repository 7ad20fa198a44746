//! What a node shows of itself, as plain data.

use std::ops::Deref;

use stopsign_core::{Ballot, ConfigurationId, Membership, NodeId, Role, Seal, Slot, SlotState};

use crate::catalog::Entry;
use crate::limits::MAX_VOTERS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeStatus {
    pub id: NodeId,
    pub configuration: ConfigurationId,
    /// False for a learner or a proposer.
    pub is_voter: bool,
    /// The voters own the slots in turn, and there is no leader.
    pub rotates: bool,
    /// What it believes its role to be. Another node may lead already.
    pub role: Role,
    /// The ballot of its latest phase one.
    pub ballot: Ballot,
    /// The first and last slot of its latest `prepare`.
    pub asked_slots: (Slot, Slot),
    /// Its promise for all slots.
    pub promised: Ballot,
    /// The node that it last had reason to take for the leader.
    pub leader_hint: Option<NodeId>,
    pub seal: Seal,
    /// The last slot decided with no gap below it, abandoned slots included.
    pub prefix: Slot,
    /// The slot for a leader's next proposal.
    pub frontier: Slot,
    /// The highest slot that holds a vote or a decision.
    pub highest_used_slot: Slot,
    /// The last slot that the host's checkpoint covers.
    pub memory_floor: Slot,
    pub trimmed_through: Slot,
    /// Ticks counted towards its next campaign or revocation, or `None` if none is coming.
    pub timeout_progress_ticks: Option<u32>,
    pub election_timeout_ticks: u32,
}

/// What a node holds for one slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HeldSlot {
    pub slot: Slot,
    /// Its promise for this slot alone.
    pub promise: Ballot,
    /// The ballot of its latest vote here.
    pub vote: Ballot,
    pub state: SlotState,
    /// A no-op while the slot is empty.
    pub value: Entry,
}

impl NodeStatus {
    /// Whether it hears from the leader, or is it. Others have to try the voters in turn.
    #[inline]
    pub(crate) fn knows_of_leaders(&self) -> bool {
        self.is_voter || self.role == Role::Leader
    }

    /// Whether it leads or owns slots.
    #[inline]
    pub(crate) fn is_proposer(&self) -> bool {
        self.role == Role::Leader || self.is_voter && self.rotates
    }
}

/// The parts of a view that are too costly to copy out of a running node.
pub(super) trait Contents {
    fn membership(&self) -> &Membership<MAX_VOTERS>;
    fn held(&self, slot: Slot) -> Option<HeldSlot>;
    fn held_slots(&self) -> Vec<HeldSlot>;
    fn stop_sign(&self) -> Option<(Slot, Entry)>;

    fn slots_holding(&self, entry: Entry) -> Vec<HeldSlot> {
        self.held_slots().into_iter().filter(|held| held.value == entry).collect()
    }

    // Only a running core shows what it has counted.
    fn promisers(&self) -> Vec<NodeId> {
        Vec::new()
    }

    fn reported_vote(&self, _: Slot) -> Option<(Ballot, Entry)> {
        None
    }

    fn proposal(&self, _: Slot) -> Option<Entry> {
        None
    }

    fn votes_counted(&self, _: Slot) -> Option<u16> {
        None
    }
}

/// A node as pictures, words, checks and the search see it. It has the fields of [`NodeStatus`].
#[derive(Clone, Copy)]
pub struct NodeView<'a> {
    pub(super) status: NodeStatus,
    pub(super) contents: &'a dyn Contents,
}

impl<'a> NodeView<'a> {
    /// The voters of its configuration.
    pub fn membership(&self) -> &'a Membership<MAX_VOTERS> {
        self.contents.membership()
    }

    /// What it holds for `slot`, abandoned or not.
    pub fn held(&self, slot: Slot) -> Option<HeldSlot> {
        self.contents.held(slot)
    }

    /// All that it holds, in slot order.
    pub fn held_slots(&self) -> Vec<HeldSlot> {
        self.contents.held_slots()
    }

    /// Those of them that hold `entry`, in no order.
    pub(crate) fn slots_holding(&self, entry: Entry) -> Vec<HeldSlot> {
        self.contents.slots_holding(entry)
    }

    /// The highest ballot that binds it in any slot. A vote counts, as it raises its slot's promise.
    pub fn highest_promise(&self) -> Ballot {
        self.held_slots().iter().map(|held| held.promise).fold(self.promised, Ballot::max)
    }

    /// The stop sign behind its seal, and its slot.
    pub fn stop_sign(&self) -> Option<(Slot, Entry)> {
        self.contents.stop_sign()
    }

    /// The voters whose whole answer to its latest `prepare` it has counted.
    pub fn promisers(&self) -> Vec<NodeId> {
        self.contents.promisers()
    }

    /// The vote that those answers oblige it to carry on in `slot`, and that vote's ballot.
    pub fn reported_vote(&self, slot: Slot) -> Option<(Ballot, Entry)> {
        self.contents.reported_vote(slot)
    }

    /// What it has proposed for `slot` in its latest ballot, until it knows the decision.
    pub fn proposal(&self, slot: Slot) -> Option<Entry> {
        self.contents.proposal(slot)
    }

    /// How many votes it has counted for `slot`, if it has asked for any in its latest ballot.
    pub fn votes_counted(&self, slot: Slot) -> Option<u16> {
        self.contents.votes_counted(slot)
    }
}

impl Deref for NodeView<'_> {
    type Target = NodeStatus;

    fn deref(&self) -> &NodeStatus {
        &self.status
    }
}

/// A view that needs no running node behind it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NodeReport {
    pub status: NodeStatus,
    pub membership: Membership<MAX_VOTERS>,
    /// In slot order.
    pub slots: Vec<HeldSlot>,
    pub stop_sign: Option<(Slot, Entry)>,
}

impl NodeReport {
    pub fn view(&self) -> NodeView<'_> {
        NodeView { status: self.status, contents: self }
    }

    /// Takes over a later report, which need list only the slots that have changed. Those at or
    /// below the floor are dropped.
    pub(crate) fn update(&mut self, later: &Self) {
        (self.status, self.stop_sign) = (later.status, later.stop_sign);
        later.slots.iter().for_each(|&held| self.hold(held));
        self.slots
            .drain(..self.slots.partition_point(|held| held.slot <= self.status.memory_floor));
    }

    pub(super) fn hold(&mut self, held: HeldSlot) {
        match self.slots.binary_search_by_key(&held.slot, |other| other.slot) {
            Ok(index) => self.slots[index] = held,
            Err(index) => self.slots.insert(index, held),
        }
    }
}

impl Contents for NodeReport {
    fn membership(&self) -> &Membership<MAX_VOTERS> {
        &self.membership
    }

    fn held(&self, slot: Slot) -> Option<HeldSlot> {
        let index = self.slots.binary_search_by_key(&slot, |held| held.slot).ok()?;
        Some(self.slots[index])
    }

    fn held_slots(&self) -> Vec<HeldSlot> {
        self.slots.clone()
    }

    fn stop_sign(&self) -> Option<(Slot, Entry)> {
        self.stop_sign
    }
}
