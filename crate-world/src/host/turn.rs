//! One machine's part in one event, and the way into it for envelopes and timers.

use std::collections::VecDeque;
use std::rc::Rc;

use stopsign_core::{Error, NodeId, Role, effects_capacity};

use super::{Machine, Timer};
use crate::catalog::{CallId, Catalog, Entry};
use crate::configuration::Configuration;
use crate::digest::{Digest, Digestible};
use crate::envelope::{Envelope, Payload};
use crate::event::{CallMoment, Cause, Event, Fact, Refusal};
use crate::limits::{CHUNK, MAX_VOTERS, WINDOW};
use crate::network::Network;
use crate::random::Random;
use crate::rule::Rule;
use crate::setup::Setup;
use crate::time::Millis;

/// A lost `accept` can leave a leader waiting for good, while its heartbeats hold off the election
/// that would mend it.
pub const STUCK_LEADER_PATIENCE: Millis = 2000;

pub(super) type Effects =
    stopsign_core::Effects<Entry, { effects_capacity(MAX_VOTERS, WINDOW, CHUNK) }>;

/// What all machines share.
#[derive(Clone, Debug)]
pub struct Stage {
    pub setup: Rc<Setup>,
    pub now: Millis,
    pub network: Network,
    pub catalog: Catalog,
    /// The event in progress, or else the latest.
    pub event: Event,
    pub follow_ups: VecDeque<FollowUp>,
    pub digest: Digest,
    pub latencies: Random,
}

/// An event that comes straight after the current one, before anything else can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FollowUp {
    Handover(NodeId),
    Offer(CallId),
}

/// Why a machine's step ended early.
pub(crate) enum Halt {
    Refused(Refusal),
    Crashed,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Refused(error.into())
    }
}

pub(crate) type Outcome<T = ()> = Result<T, Halt>;

pub struct Turn<'a> {
    pub machine: &'a mut Machine,
    pub stage: &'a mut Stage,
}

impl Turn<'_> {
    /// Runs `body` as this machine's part in the current event.
    #[inline]
    pub fn play(mut self, body: impl FnOnce(&mut Self) -> Outcome) {
        let (seal, configuration) = (self.machine.seal(), self.machine.configuration_id());
        if let Err(Halt::Refused(refusal)) = body(&mut self) {
            self.stage.event.refusal = Some(refusal);
        }
        if !self.machine.is_up {
            return;
        }
        if self.machine.seal() != seal && self.machine.configuration_id() == configuration {
            self.note(Fact::SealChanged(self.machine.seal()));
        }
        self.watch_for_standstill();
        if !self.stage.setup.manual_handover && self.stop_sign_to_act_on().is_some() {
            self.stage.follow_ups.push_front(FollowUp::Handover(self.machine.id));
        } else if !self.machine.memory.calls.is_empty() {
            self.review_routes();
        }
    }

    #[inline]
    pub fn receive(&mut self, envelope: &Envelope) -> Outcome {
        let Envelope { from, to, configuration, .. } = *envelope;
        match envelope.payload {
            Payload::Core(message) => {
                let foreign = configuration != self.machine.configuration_id();
                if foreign {
                    self.bridge_configurations(from, configuration);
                }
                if foreign && self.machine.node().is_none() {
                    return Err(Error::ConfigurationMismatch.into());
                }
                let configuration_id = stopsign_core::ConfigurationId(configuration.into());
                let envelope = stopsign_core::Envelope { configuration_id, from, to, message };
                self.run_core(|node, effects, _| node.step(&envelope, effects))
            }
            Payload::Status { applied, wants_reply } => {
                self.on_status(from, configuration, applied, wants_reply);
                Ok(())
            }
            Payload::Checkpoint(ref checkpoint) => self.on_checkpoint(from, checkpoint),
            Payload::Forward(call) => {
                if configuration < self.machine.configuration_id() {
                    self.bridge_configurations(from, configuration);
                }
                self.on_forward(from, call)
            }
            Payload::Reply(call, result) => {
                self.on_reply(from, call, result);
                Ok(())
            }
        }
    }

    pub fn fire(&mut self, timer: Timer) -> Outcome {
        match timer {
            Timer::Status => {
                self.stage.event.cause = Cause::StatusTimer;
                self.on_status_timer();
                Ok(())
            }
            Timer::Deadline(place) => self.attend_call(place, CallMoment::Deadline),
            Timer::Grace(place) => self.attend_call(place, CallMoment::GraceEnded),
            Timer::Resend(place) => {
                let refused = self.machine.memory.calls[place].refusal.is_some();
                self.attend_call(
                    place,
                    if refused { CallMoment::Retry } else { CallMoment::Silence },
                )
            }
        }
    }

    pub fn tick(&mut self) -> Outcome {
        self.sync_late_writes();
        self.run_core(|node, effects, _| node.tick(effects))
    }

    pub fn tick_by_clock(&mut self) -> Outcome {
        let now = self.stage.now;
        if self.machine.memory.stuck.is_some_and(|(_, since)| now - since >= STUCK_LEADER_PATIENCE)
        {
            self.stage.event.cause = Cause::StuckLeader;
            self.machine.memory.stuck = None;
            return self.campaign();
        }
        if self.machine.node().is_none() {
            self.sync_late_writes();
            return Ok(());
        }
        self.tick()
    }

    #[inline]
    fn watch_for_standstill(&mut self) {
        let waiting_at = self.machine.node().and_then(|node| {
            let waits = node.role() == Role::Leader && node.prefix() + 1 < node.frontier();
            waits.then_some(node.prefix())
        });
        let stuck = &mut self.machine.memory.stuck;
        if waiting_at != stuck.map(|(prefix, _)| prefix) {
            *stuck = waiting_at.map(|prefix| (prefix, self.stage.now));
        }
    }

    #[inline]
    pub(super) fn note(&mut self, fact: Fact) {
        self.stage.event.facts.push(fact);
    }

    pub(super) fn enforces(&self, rule: Rule) -> bool {
        self.stage.setup.rules.on(rule)
    }

    pub(super) fn configuration(&self) -> Option<&Rc<Configuration>> {
        Some(self.stage.catalog.configuration(self.machine.state()?.configuration))
    }

    #[inline]
    pub(super) fn send(&mut self, to: NodeId, payload: Payload) {
        let stage = &mut *self.stage;
        let (least, most) = stage.setup.latency;
        let latency = if least == most { least } else { stage.latencies.between(least, most) };
        (to, &payload).add_to(&mut stage.digest);
        let envelope = Envelope {
            id: stage.network.next_id(),
            from: self.machine.id,
            to,
            configuration: self.machine.configuration_id(),
            payload,
            sent_in: stage.event.step,
            sent_at: stage.now,
            arrives_at: stage.now + latency,
            delayed: false,
            hold: None,
            name: None,
        };
        stage.event.facts.push(Fact::Sent(envelope.clone()));
        stage.network.insert(envelope);
    }
}
