//! A machine: a host, its disk and, while it is a member, one core node.

mod disk;
mod durability;
mod gateway;
mod ledger;
mod lifecycle;
mod transfer;
mod turn;

use stopsign_core::{NodeId, Role, Seal, Slot};

use crate::action::CrashPlan;
use crate::catalog::{CallId, Catalog, ConfigurationKey, Entry};
use crate::event::Record;
use crate::limits::{CHUNK, MAX_VOTERS, WINDOW};
use crate::store::State;
use crate::time::Millis;
pub use disk::Disk;
pub use gateway::OpenCall;
pub use gateway::{RETRY_AFTER, ROUTE_PATIENCE};
use transfer::Contacts;
pub use transfer::STATUS_INTERVAL;
pub use turn::STUCK_LEADER_PATIENCE;
pub(crate) use turn::{FollowUp, Outcome, Stage, Turn};

pub type Node = stopsign_core::Node<Entry, MAX_VOTERS, WINDOW, CHUNK>;

#[derive(Clone, Debug, Hash)]
pub struct Machine {
    pub id: NodeId,
    pub disk: Disk,
    pub memory: Memory,
    pub is_up: bool,
    pub is_wiped: bool,
    pub crash_plan: Option<CrashPlan>,
    /// The configuration in which a stop sign first named it; 0 for the first members.
    invited_from: u32,
}

/// All that a crash loses.
#[derive(Clone, Debug, Default, Hash)]
pub struct Memory {
    /// `None` while joining.
    pub state: Option<State>,
    pub node: Option<Box<Node>>,
    /// The stop sign that it has applied, while the handover is still to come.
    pub applied_stop: Option<(Slot, ConfigurationKey)>,
    pub calls: Vec<OpenCall>,
    /// Only with a `sync-` rule off: answered for, but not on disk.
    pub unsynced: Vec<(ConfigurationKey, Record)>,
    /// Only with `checkpoint-before-erase` off.
    unsaved_checkpoint: Option<State>,
    /// Forwarded calls that its core took, and the gateways that wait for them.
    owed_replies: Vec<(CallId, NodeId)>,
    contacts: Contacts,
    /// A leader's prefix, and since when it has stood below a slot that it proposed.
    stuck: Option<(Slot, Millis)>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Standing {
    Leader,
    Voter,
    Learner,
    Joining,
    Removed,
    Down,
}

/// A host timer. At one instant, deadlines come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Timer {
    Deadline(usize),
    Grace(usize),
    Resend(usize),
    Status,
}

impl Machine {
    pub(crate) fn joining(id: NodeId, invited_from: u32) -> Self {
        let (disk, memory) = Default::default();
        Self { id, disk, memory, is_up: true, is_wiped: false, crash_plan: None, invited_from }
    }

    pub fn node(&self) -> Option<&Node> {
        self.memory.node.as_deref()
    }

    pub fn state(&self) -> Option<&State> {
        self.memory.state.as_ref()
    }

    /// 0 while joining or down.
    pub fn configuration_id(&self) -> u32 {
        self.state().map_or(0, |state| state.configuration.id)
    }

    pub fn applied(&self) -> Slot {
        self.state().map_or(0, |state| state.applied)
    }

    /// Of a machine that is down, as far as its checkpoint goes.
    pub fn applied_or_saved(&self) -> Slot {
        if self.is_up {
            self.applied()
        } else {
            self.disk.checkpoint.as_ref().map_or(0, |it| it.applied)
        }
    }

    pub fn seal(&self) -> Seal {
        self.node().map_or(Seal::Open, Node::seal)
    }

    pub fn standing(&self) -> Standing {
        match self.node() {
            _ if !self.is_up => Standing::Down,
            Some(node) if node.role() == Role::Leader => Standing::Leader,
            Some(node) if node.is_voter() => Standing::Voter,
            Some(_) => Standing::Learner,
            None if self.state().is_some() => Standing::Removed,
            None => Standing::Joining,
        }
    }

    /// Whether it is a voter in a configuration that has a leader.
    pub fn can_campaign(&self) -> bool {
        self.node().is_some_and(|node| node.is_voter() && !node.options().rotating_ownership)
    }

    /// Whether it leads or owns slots.
    pub fn is_proposer(&self) -> bool {
        let owns = |node: &Node| node.is_voter() && node.options().rotating_ownership;
        self.node().is_some_and(|node| node.role() == Role::Leader || owns(node))
    }

    /// Whether `peer` has sent it a `status` of its configuration since it booted or entered that.
    pub fn has_heard(&self, peer: NodeId) -> bool {
        self.memory.contacts.has_heard(peer)
    }

    /// Whether it is removed, and a majority of the new voters have told it that they have the state.
    pub fn is_safe_to_switch_off(&self, catalog: &Catalog) -> bool {
        self.state().filter(|_| self.standing() == Standing::Removed).is_some_and(|state| {
            let voters = catalog.configuration(state.configuration).voters();
            voters.iter().filter(|&&voter| self.memory.contacts.has_heard(voter)).count() * 2
                > voters.len()
        })
    }

    /// The checkpoint that it would save or send now. It stops short of an applied stop sign, or a
    /// restart from it would lose the seal.
    pub fn fresh_checkpoint(&self) -> Option<State> {
        let mut state = self.state()?.clone();
        if let Some((stop_slot, _)) = self.memory.applied_stop {
            state.applied = stop_slot - 1;
        }
        Some(state)
    }

    #[inline]
    pub(crate) fn next_timer(&self) -> Option<(Millis, Timer)> {
        let mut next = self.memory.contacts.status_due.map(|due| (due, Timer::Status));
        for (place, call) in self.memory.calls.iter().enumerate() {
            let own = call.next_timer(place);
            next = Some(next.map_or(own, |other| own.min(other)));
        }
        next
    }
}
