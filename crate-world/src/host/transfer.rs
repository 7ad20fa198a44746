//! `status` and `checkpoint`: how stragglers, joiners and learners are brought up to date.

use std::rc::Rc;

use stopsign_core::{NodeId, Slot};

use super::Standing;
use super::turn::{Outcome, Turn};
use crate::envelope::{Kind, Payload};
use crate::rule::Rule;
use crate::store::State;
use crate::time::Millis;

pub const STATUS_INTERVAL: Millis = 500;

/// A host's dealings with others since it booted or entered its configuration.
#[derive(Clone, Debug, Default, Hash)]
pub(super) struct Contacts {
    pub status_due: Option<Millis>,
    /// Those that have sent a `status` of this configuration.
    heard: Vec<NodeId>,
    /// When each peer in another configuration was last sent a `status` or a `checkpoint`.
    nudged: Vec<(NodeId, Kind, Millis)>,
    polls: usize,
}

impl Contacts {
    pub fn has_heard(&self, peer: NodeId) -> bool {
        self.heard.contains(&peer)
    }

    /// Returns whether a nudge may go now, and if so counts it.
    fn may_nudge(&mut self, peer: NodeId, kind: Kind, now: Millis) -> bool {
        self.nudged.retain(|&(_, _, at)| now - at < STATUS_INTERVAL);
        let recent = self.nudged.iter().any(|&(to, sent, _)| (to, sent) == (peer, kind));
        if !recent {
            self.nudged.push((peer, kind, now));
        }
        !recent
    }
}

impl Turn<'_> {
    pub(super) fn assume_all_heard(&mut self) {
        self.machine.memory.contacts.heard = self.unheard().collect();
        self.set_status_timer();
    }

    pub(super) fn announce_self(&mut self) {
        for peer in self.unheard().collect::<Vec<_>>() {
            self.send_status(peer, true);
        }
        self.set_status_timer();
    }

    pub(super) fn on_status_timer(&mut self) {
        self.announce_self();
        if self.machine.standing() == Standing::Learner
            && let Some(configuration) = self.configuration()
        {
            let voters = configuration.voters();
            let voter = voters[self.machine.memory.contacts.polls % voters.len()];
            self.machine.memory.contacts.polls += 1;
            self.send_status(voter, false);
        }
    }

    fn unheard(&self) -> impl Iterator<Item = NodeId> {
        let members = self.configuration().into_iter().flat_map(|it| it.members());
        members.filter(|&id| id != self.machine.id && !self.machine.memory.contacts.has_heard(id))
    }

    fn set_status_timer(&mut self) {
        let needed =
            self.machine.standing() == Standing::Learner || self.unheard().next().is_some();
        let due = (needed && !self.stage.setup.manual_handover)
            .then_some(self.stage.now + STATUS_INTERVAL);
        self.machine.memory.contacts.status_due = due;
    }

    /// The cores of two configurations refuse each other's traffic, so the hosts must close the gap.
    pub(super) fn bridge_configurations(&mut self, peer: NodeId, theirs: u32) {
        let peer_is_behind = theirs < self.machine.configuration_id();
        let kind = if peer_is_behind { Kind::Checkpoint } else { Kind::Status };
        if self.machine.memory.contacts.may_nudge(peer, kind, self.stage.now) {
            if peer_is_behind { self.send_checkpoint(peer) } else { self.send_status(peer, false) }
        }
    }

    pub(super) fn on_status(
        &mut self,
        peer: NodeId,
        theirs: u32,
        applied: Slot,
        wants_reply: bool,
    ) {
        if theirs != self.machine.configuration_id() {
            return self.bridge_configurations(peer, theirs);
        }
        if !self.machine.memory.contacts.has_heard(peer) {
            self.machine.memory.contacts.heard.push(peer);
            if self.machine.standing() != Standing::Learner && self.unheard().next().is_none() {
                self.machine.memory.contacts.status_due = None;
            }
        }
        if wants_reply {
            self.send_status(peer, false);
        }
        let is_learner = self.configuration().is_some_and(|it| it.learners.contains(&peer));
        if is_learner && applied < self.machine.applied() {
            self.send_checkpoint(peer);
        }
    }

    pub(super) fn on_checkpoint(&mut self, peer: NodeId, checkpoint: &State) -> Outcome {
        self.install(peer, checkpoint.clone())?;
        self.send_status(peer, false);
        Ok(())
    }

    /// One `status` to a peer says all that a step has to say.
    fn send_status(&mut self, peer: NodeId, wants_reply: bool) {
        let told =
            self.stage.event.sent().any(|sent| sent.to == peer && sent.kind() == Kind::Status);
        if !told && self.may_write_to(peer) {
            self.send(peer, Payload::Status { applied: self.machine.applied(), wants_reply });
        }
    }

    pub(super) fn send_checkpoint(&mut self, peer: NodeId) {
        if self.may_write_to(peer)
            && let Some(checkpoint) = self.machine.fresh_checkpoint()
        {
            self.send(peer, Payload::Checkpoint(Rc::new(checkpoint)));
        }
    }

    fn may_write_to(&self, peer: NodeId) -> bool {
        let previous = self.machine.state().and_then(|state| state.handovers.first());
        let shunned = !self.enforces(Rule::HelpStragglers)
            && previous.is_some_and(|it| self.stage.catalog.configuration(it.from).names(peer));
        !shunned && !self.stage.setup.manual_handover
    }
}
