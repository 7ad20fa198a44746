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
    votes: Rc<Votes>,
}

/// What it shows. A node that has restarted may show its whole log, so no event looks through that.
#[derive(Debug, Default)]
struct Votes {
    all: Vec<(Slot, Entry)>,
    stop_signs: Vec<(Slot, Entry)>,
    highest_slot: Slot,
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
            let shown = self.show().map_or(&[][..], |show| &show.votes);
            let mut earlier = shown.iter().zip(&self.votes.all).peekable();
            let read = |vote @ (slot, value): &(Slot, Option<Box<str>>)| {
                while earlier.next_if(|((lower, _), _)| lower < slot).is_some() {}
                match earlier.next_if(|&(same, _)| same == vote) {
                    // A word that nobody had proposed may since have come to mean something else.
                    Some((_, &known)) if !matches!(known.1, Entry::Value(_)) => known,
                    _ => (self.base + slot, entry(value.as_deref())),
                }
            };
            let all = Vec::from_iter(exchange.show.votes.iter().map(read));
            let stop_signs =
                all.iter().copied().filter(|&(_, entry)| self.is_stop_sign(entry)).collect();
            let highest_slot = all.iter().map(|&(slot, _)| slot).max().unwrap_or(0);
            self.votes = Rc::new(Votes { all, stop_signs, highest_slot });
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

    fn highest_slot(&self) -> Slot {
        self.votes.highest_slot.max(self.base + self.decided.len() as Slot)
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
        let voted = || self.votes.all.iter().find(|&&(voted, _)| voted == slot);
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
        let voted = self
            .votes
            .stop_signs
            .iter()
            .copied()
            .filter(|&(slot, _)| self.decision(slot).is_none());
        voted.chain(self.decided_stop).min_by_key(|&(slot, _)| slot)
    }
}

/// Its requests say it all.
impl Hash for GuestNode {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.latest, self.prefix).hash(state);
    }
}
