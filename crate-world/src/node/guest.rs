//! One life of a guest node, as far as its host and the pictures can tell from its answers.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use stopsign_core::{Ballot, Membership, NodeId, Role, Seal, Slot, SlotState};

use super::protocol::Start;
use super::view::{Contents, HeldSlot, NodeStatus};
use crate::catalog::{ConfigurationKey, Entry};
use crate::guest::{Exchange, Show};
use crate::limits::{MAX_VOTERS, WINDOW};
use crate::shared_vec::SharedVec;

#[derive(Clone, Debug)]
pub struct GuestNode {
    id: NodeId,
    configuration: ConfigurationKey,
    membership: Membership<MAX_VOTERS>,
    /// The slot before the configuration's first, which the guest calls 1.
    base: Slot,
    /// `None` until it has had its `start`.
    latest: Option<Rc<Exchange>>,
    /// What it first reported for each slot after the base.
    decided: SharedVec<Option<Entry>>,
    prefix: Slot,
    /// The lowest that it has reported as decided.
    decided_stop: Option<(Slot, Entry)>,
    votes: Rc<[(Slot, Entry)]>,
}

impl GuestNode {
    pub(super) fn new(start: &Start<'_>) -> Self {
        Self {
            id: start.id,
            configuration: start.key,
            membership: start.configuration.membership.clone(),
            base: start.base,
            latest: None,
            decided: SharedVec::default(),
            prefix: start.base,
            decided_stop: None,
            votes: Rc::default(),
        }
    }

    pub fn latest(&self) -> Option<&Rc<Exchange>> {
        self.latest.as_ref()
    }

    pub fn show(&self) -> Option<&Show> {
        Some(&self.latest.as_ref()?.show)
    }

    pub(crate) fn base(&self) -> Slot {
        self.base
    }

    pub(crate) fn members(&self) -> &[NodeId] {
        self.membership.ids()
    }

    /// `entry` gives what a value on the wire stands for.
    pub(crate) fn take_answer(
        &mut self,
        exchange: Rc<Exchange>,
        mut entry: impl FnMut(Option<&str>) -> Entry,
    ) {
        if exchange.redraws() {
            let votes = exchange.show.votes.iter();
            self.votes =
                votes.map(|(slot, value)| (self.base + slot, entry(value.as_deref()))).collect();
        }
        self.latest = Some(exchange);
    }

    pub(crate) fn decision(&self, slot: Slot) -> Option<Entry> {
        *self.decided.get(slot.checked_sub(self.base + 1)? as usize)?
    }

    pub(crate) fn take_decision(&mut self, slot: Slot, entry: Entry) {
        self.decided.reach((slot - self.base - 1) as usize).get_or_insert(entry);
        while self.decision(self.prefix + 1).is_some() {
            self.prefix += 1;
        }
        if self.is_stop_sign(entry) && self.decided_stop.is_none_or(|(lowest, _)| slot < lowest) {
            self.decided_stop = Some((slot, entry));
        }
    }

    fn is_stop_sign(&self, entry: Entry) -> bool {
        matches!(entry, Entry::Stop(next) if next.id > self.configuration.id)
    }

    fn open_votes(&self) -> impl Iterator<Item = (Slot, Entry)> {
        self.votes.iter().copied().filter(|&(slot, _)| self.decision(slot).is_none())
    }

    fn highest_slot(&self) -> Slot {
        let decided = self.base + self.decided.len() as Slot;
        self.votes.iter().map(|&(slot, _)| slot).fold(decided, Slot::max)
    }

    #[inline(never)]
    pub(super) fn status(&self) -> NodeStatus {
        let leader = self.show().and_then(|show| show.leader);
        let leader_hint = leader.filter(|&id| self.membership.contains(id));
        NodeStatus {
            id: self.id,
            configuration: self.configuration.core_id(),
            is_voter: true,
            rotates: false,
            role: if leader_hint == Some(self.id) { Role::Leader } else { Role::Follower },
            ballot: Ballot::NONE,
            asked_slots: (0, 0),
            promised: Ballot::NONE,
            leader_hint,
            seal: match self.stop_sign() {
                Some((slot, _)) if slot <= self.prefix => Seal::Decided,
                Some(_) => Seal::Pending,
                None => Seal::Open,
            },
            prefix: self.prefix,
            frontier: self.prefix + 1,
            highest_used_slot: self.highest_slot(),
            memory_floor: self.base,
            trimmed_through: self.base,
            timeout_progress_ticks: None,
            election_timeout_ticks: 0,
        }
    }
}

impl Contents for GuestNode {
    fn membership(&self) -> &Membership<MAX_VOTERS> {
        &self.membership
    }

    fn held(&self, slot: Slot) -> Option<HeldSlot> {
        let voted = || self.votes.iter().find(|&&(voted, _)| voted == slot);
        let (state, value) = match self.decision(slot) {
            Some(entry) => (SlotState::Chosen, entry),
            None => (SlotState::Voted, voted()?.1),
        };
        Some(HeldSlot { slot, promise: Ballot::NONE, vote: Ballot::NONE, state, value })
    }

    /// Its log is never trimmed, so this has only the slots near its prefix.
    fn held_slots(&self) -> Vec<HeldSlot> {
        let first = self.prefix.saturating_sub(WINDOW as Slot).max(self.base) + 1;
        let last = self.highest_slot().min(self.prefix + WINDOW as Slot);
        (first..=last).filter_map(|slot| self.held(slot)).collect()
    }

    fn stop_sign(&self) -> Option<(Slot, Entry)> {
        let voted = self.open_votes().filter(|&(_, entry)| self.is_stop_sign(entry));
        voted.chain(self.decided_stop).min_by_key(|&(slot, _)| slot)
    }
}

/// Its requests say it all.
impl Hash for GuestNode {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.latest, self.prefix).hash(state);
    }
}
