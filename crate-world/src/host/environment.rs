//! What all machines share, and how a machine's part in an event can end.

use std::collections::VecDeque;
use std::rc::Rc;

use stopsign_core::{Error, NodeId};

use super::guest_traffic::GuestTraffic;
use super::syncs::{Deferred, Letter};
use crate::catalog::{CallId, Catalog};
use crate::condition::Conditions;
use crate::digest::{Digest, Digestible};
use crate::envelope::{Envelope, Hold, Payload};
use crate::event::{Event, Fact, Refusal};
use crate::guest::Trouble;
use crate::load::Load;
use crate::network::Network;
use crate::random::Random;
use crate::rule::{Rule, Rules};
use crate::setup::Setup;
use crate::spares::Spares;
use crate::time::{Millis, Step};

#[derive(Clone, Debug)]
pub(crate) struct Environment {
    pub setup: Rc<Setup>,
    /// Those that the hosts keep.
    pub rules: Rules,
    pub now: Millis,
    pub network: Network,
    pub spare_envelopes: Spares<Envelope>,
    pub conditions: Rc<Conditions>,
    pub catalog: Catalog,
    /// The event in progress, or else the latest.
    pub event: Event,
    pub follow_ups: VecDeque<FollowUp>,
    pub digest: Digest,
    pub latencies: Random,
    pub load: Load,
    /// Only during a step of a machine with a slow disk.
    pub deferred: Option<Box<Deferred>>,
    pub guest_traffic: GuestTraffic,
    /// With one, the latest event was cut short and the world is of no more use.
    pub trouble: Option<Trouble>,
}

/// An event that comes straight after the current one, before anything else can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FollowUp {
    /// A guest of the first configuration.
    Start(NodeId),
    Handover(NodeId),
    Offer(CallId),
    /// The next of what came while the machine was paused.
    Backlog(NodeId),
}

/// Why a machine's step ended early.
pub(crate) enum Halt {
    Refused(Refusal),
    Crashed,
    /// A tick has changed nothing but counters, so nothing needs another look.
    Idle,
    /// See [`Environment::trouble`].
    Troubled,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Refused(error.into())
    }
}

pub(crate) type Outcome<T = ()> = Result<T, Halt>;

impl Environment {
    #[inline]
    pub(super) fn note(&mut self, fact: Fact) {
        self.event.facts.push(fact);
    }

    pub(super) fn enforces(&self, rule: Rule) -> bool {
        self.rules.on(rule)
    }

    pub(super) fn halt(&mut self, trouble: Trouble) -> Halt {
        self.setup.guest.iter().for_each(|guest| guest.note_trouble(&trouble));
        self.trouble.get_or_insert(trouble);
        Halt::Troubled
    }

    #[inline]
    pub(super) fn send(&mut self, from: NodeId, configuration: u32, to: NodeId, payload: Payload) {
        match self.deferred.as_mut().filter(|deferred| deferred.must_wait) {
            Some(deferred) => {
                let letter = Letter { from, to, configuration, payload, made_in: self.event.step };
                deferred.withhold(letter, &mut self.event);
            }
            None => self.post((from, to), configuration, payload, self.event.step),
        }
    }

    #[inline(never)]
    pub(super) fn post(
        &mut self,
        (from, to): (NodeId, NodeId),
        configuration: u32,
        payload: Payload,
        made_in: Step,
    ) {
        let (least, most) = self.conditions.latency(from, to).unwrap_or(self.setup.latency);
        let latency = if least == most { least } else { self.latencies.between(least, most) };
        let mut arrives_at = self.now + latency;
        if self.guest_traffic.is_ordered {
            arrives_at = arrives_at.max(self.network.last_arrival_on(from, to));
        }
        (to, &payload).add_to(&mut self.digest);
        let envelope = self.spare_envelopes.wrap(Envelope {
            id: self.network.next_id(),
            from,
            to,
            configuration,
            payload,
            sent_in: self.event.step,
            made_in,
            sent_at: self.now,
            arrives_at,
            delayed: false,
            hold: None,
            name: None,
        });
        self.note(Fact::Sent(envelope.clone()));
        self.network.insert_newest(envelope);
    }

    /// Releases the envelopes that were held until `machine` had handed over.
    pub(super) fn release_after_handover(&mut self, machine: NodeId, entered: u32) {
        let parked = self.network.held().iter().filter(|envelope| {
            envelope.hold == Some(Hold::UntilHandover)
                && envelope.to == machine
                && envelope.configuration < entered
        });
        for id in parked.map(|envelope| envelope.id).collect::<Vec<_>>() {
            if let Some(mut envelope) = self.network.take(id) {
                Rc::make_mut(&mut envelope).hold = None;
                self.note(Fact::Unparked(envelope.clone()));
                self.network.insert(envelope);
            }
        }
    }
}
