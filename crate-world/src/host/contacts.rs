//! `status` and `checkpoint`: how stragglers, joiners and learners are brought up to date.

use std::rc::Rc;

use stopsign_core::{Ballot, NodeId, Slot};

use super::environment::Environment;
use super::replica::Replica;
use crate::envelope::{Kind, Payload};
use crate::limits::MAX_MACHINES;
use crate::rule::Rule;
use crate::time::Millis;

pub const STATUS_INTERVAL: Millis = 500;

/// A host's dealings with others since it booted or entered its configuration.
#[derive(Clone, Debug, Default, Hash)]
pub(super) struct Contacts {
    status_due: Option<Millis>,
    /// Those that have sent a `status` of this configuration.
    heard: heapless::Vec<NodeId, MAX_MACHINES>,
    /// When each peer in another configuration was last sent a `status` or a `checkpoint`.
    nudged: Vec<(NodeId, Kind, Millis)>,
    /// How often a learner has asked a voter for news. It asks them in turn.
    polls: usize,
}

impl Contacts {
    pub fn status_due(&self) -> Option<Millis> {
        self.status_due
    }

    pub fn has_heard(&self, peer: NodeId) -> bool {
        self.heard.contains(&peer)
    }

    /// The first members all start together, so they need not look for each other.
    pub fn assume_all_heard(&mut self, replica: &Replica, env: &Environment) {
        self.heard = self.unheard(replica).collect();
        self.set_status_timer(replica, env);
    }

    /// Asks the members that it has not heard from for their `status`.
    pub fn announce(&mut self, replica: &Replica, env: &mut Environment) {
        self.unheard(replica).for_each(|peer| send_status(replica, peer, true, env));
        self.set_status_timer(replica, env);
    }

    pub fn on_status_timer(&mut self, replica: &Replica, env: &mut Environment) {
        self.announce(replica, env);
        if replica.is_learner()
            && let Some(configuration) = replica.configuration()
        {
            let voters = configuration.voters();
            let voter = voters[self.polls % voters.len()];
            self.polls += 1;
            send_status(replica, voter, false, env);
        }
    }

    /// The nodes of two configurations refuse each other's traffic, so the hosts must close the gap.
    pub fn bridge(&mut self, peer: NodeId, theirs: u32, replica: &Replica, env: &mut Environment) {
        let peer_is_behind = theirs < replica.configuration_id();
        let kind = if peer_is_behind { Kind::Checkpoint } else { Kind::Status };
        self.nudged.retain(|&(_, _, at)| env.now - at < STATUS_INTERVAL);
        if self.nudged.iter().any(|&(to, sent, _)| (to, sent) == (peer, kind)) {
            return;
        }
        self.nudged.push((peer, kind, env.now));
        if peer_is_behind {
            send_checkpoint(replica, peer, env);
        } else {
            send_status(replica, peer, false, env);
        }
    }

    /// Takes a `status` of its own configuration.
    pub fn on_status(
        &mut self,
        peer: NodeId,
        applied: Slot,
        wants_reply: bool,
        replica: &Replica,
        env: &mut Environment,
    ) {
        if !self.has_heard(peer) {
            self.heard.extend([peer]);
            if !self.needs_status_timer(replica) {
                self.status_due = None;
            }
        }
        if wants_reply {
            send_status(replica, peer, false, env);
        }
        let is_learner = replica.configuration().is_some_and(|own| own.learners.contains(&peer));
        if is_learner && applied < replica.applied() {
            send_checkpoint(replica, peer, env);
        }
    }

    fn unheard(&self, replica: &Replica) -> impl Iterator<Item = NodeId> {
        let members = replica.configuration().into_iter().flat_map(|own| own.members());
        members.filter(|&id| self.is_unheard(id, replica))
    }

    fn is_unheard(&self, id: NodeId, replica: &Replica) -> bool {
        id != replica.id && !self.has_heard(id)
    }

    fn needs_status_timer(&self, replica: &Replica) -> bool {
        replica.is_learner()
            || replica
                .configuration()
                .is_some_and(|own| own.members().any(|id| self.is_unheard(id, replica)))
    }

    fn set_status_timer(&mut self, replica: &Replica, env: &Environment) {
        let is_set = self.needs_status_timer(replica) && !env.setup.manual_handover;
        self.status_due = is_set.then_some(env.now + STATUS_INTERVAL);
    }
}

/// A peer gets at most one `status` in a step, since a second would say the same.
pub(super) fn send_status(
    replica: &Replica,
    peer: NodeId,
    wants_reply: bool,
    env: &mut Environment,
) {
    let is_status = |payload: &Payload| matches!(payload, Payload::Status { .. });
    let told = env.event.sent().any(|sent| sent.to == peer && is_status(&sent.payload));
    if !told && may_write_to(replica, peer, env) {
        let knows_ballot = replica.status().is_some_and(|node| node.promised != Ballot::NONE);
        replica.send(
            peer,
            Payload::Status { applied: replica.applied(), wants_reply, knows_ballot },
            env,
        );
    }
}

pub(super) fn send_checkpoint(replica: &Replica, peer: NodeId, env: &mut Environment) {
    if may_write_to(replica, peer, env)
        && let Some(checkpoint) = replica.fresh_checkpoint()
    {
        replica.send(peer, Payload::Checkpoint(Rc::new(checkpoint)), env);
    }
}

fn may_write_to(replica: &Replica, peer: NodeId, env: &Environment) -> bool {
    let previous = replica.state.as_ref().and_then(|state| state.handovers.first());
    let shunned = !env.enforces(Rule::HelpStragglers)
        && previous.is_some_and(|handover| env.catalog.configuration(handover.from).names(peer));
    !shunned && !env.setup.manual_handover
}
