//! One machine's part in one event: all that the world can have a machine do.

use stopsign_core::{ConfigurationId, Error, NodeId};

use super::disk::Disk;
use super::environment::{Environment, FollowUp, Halt, Outcome};
use super::machine::Machine;
use super::timer::Timer;
use super::{contacts, driver, gateway, lifecycle};
use crate::action::{CrashPoint, Reconfiguration};
use crate::catalog::{CallId, CallState, ConfigurationKey, Entry};
use crate::envelope::{Envelope, Payload};
use crate::event::{CallMoment, Cause, Fact, Refusal};
use crate::node::{Input, NodeEnvelope};
use crate::store::State;

pub(crate) struct Turn<'a> {
    pub machine: &'a mut Machine,
    pub env: &'a mut Environment,
}

impl Turn<'_> {
    /// Runs `body` as this machine's part in the current event.
    #[inline]
    pub fn play(mut self, body: impl FnOnce(&mut Self) -> Outcome) {
        let (seal, configuration) = (self.machine.seal(), self.machine.configuration_id());
        let outcome = body(&mut self);
        let Self { machine: Machine { is_up, replica, gateway, .. }, env } = self;
        if let Err(Halt::Refused(refusal)) = outcome {
            env.event.refusal = Some(refusal);
        }
        if !*is_up {
            return;
        }
        if replica.seal() != seal && replica.configuration_id() == configuration {
            env.note(Fact::SealChanged(replica.seal()));
        }
        replica.watch_for_standstill(env.now);
        if !env.setup.manual_handover && replica.stop_sign_to_act_on(env).is_some() {
            env.follow_ups.push_front(FollowUp::Handover(replica.id));
        } else if !gateway.calls().is_empty() {
            gateway.review_routes(replica, env);
        }
    }

    #[inline]
    pub fn receive(&mut self, envelope: &Envelope) -> Outcome {
        let Envelope { from, to, configuration: theirs, .. } = *envelope;
        let own = self.machine.configuration_id();
        match envelope.payload {
            Payload::Core(message) => {
                if theirs != own {
                    self.bridge(from, theirs);
                    self.machine.replica.node.as_ref().ok_or(Error::ConfigurationMismatch)?;
                }
                let configuration_id = ConfigurationId(theirs.into());
                let envelope = NodeEnvelope { configuration_id, from, to, message };
                return driver::ask(self.machine, Input::Message(&envelope), self.env);
            }
            Payload::Status { .. } if theirs != own => self.bridge(from, theirs),
            Payload::Status { applied, wants_reply } => {
                let Machine { contacts, replica, .. } = self.machine;
                contacts.on_status(from, applied, wants_reply, replica, self.env);
            }
            Payload::Checkpoint(ref checkpoint) => {
                lifecycle::install(self.machine, from, State::clone(checkpoint), self.env)?;
                contacts::send_status(&self.machine.replica, from, false, self.env);
            }
            Payload::Forward(call) => {
                if theirs < own {
                    self.bridge(from, theirs);
                }
                return self.take_forward(from, call);
            }
            Payload::Reply(call, result) => {
                self.machine.gateway.on_reply(from, call, result, self.env);
            }
        }
        Ok(())
    }

    pub fn fire(&mut self, timer: Timer) -> Outcome {
        match timer {
            Timer::Status => {
                self.env.event.cause = Cause::StatusTimer;
                self.machine.contacts.on_status_timer(&self.machine.replica, self.env);
                Ok(())
            }
            Timer::Deadline(index) => self.attend_call(index, CallMoment::Deadline),
            Timer::Grace(index) => self.attend_call(index, CallMoment::GraceEnded),
            Timer::Resend(index) => {
                let refused = self.machine.open_calls()[index].refusal.is_some();
                let moment = if refused { CallMoment::Retry } else { CallMoment::Silence };
                self.attend_call(index, moment)
            }
        }
    }

    pub fn tick(&mut self) -> Outcome {
        self.machine.disk.sync(self.env);
        driver::ask(self.machine, Input::Tick, self.env)
    }

    pub fn tick_by_clock(&mut self) -> Outcome {
        if self.machine.replica.runs_out_of_patience(self.env.now) {
            self.env.event.cause = Cause::StuckLeader;
            return self.campaign();
        }
        if self.machine.replica.node.is_none() {
            self.machine.disk.sync(self.env);
            return Ok(());
        }
        self.tick()
    }

    pub fn campaign(&mut self) -> Outcome {
        driver::ask(self.machine, Input::Campaign, self.env)
    }

    pub fn propose(&mut self, entry: Entry) -> Outcome {
        driver::propose(self.machine, entry, self.env)
    }

    pub fn reconfigure(&mut self, id: u32, next: &Reconfiguration) -> Outcome {
        driver::propose_stop_sign(self.machine, id, next, self.env)
    }

    pub fn trim(&mut self) -> Outcome {
        driver::trim(self.machine, self.env)
    }

    pub fn found(&mut self, first: ConfigurationKey) -> Outcome {
        lifecycle::found(self.machine, first, self.env)
    }

    pub fn boot(&mut self) -> Outcome {
        lifecycle::boot(self.machine, self.env)
    }

    pub fn hand_over(&mut self, by_hand: bool) -> Outcome {
        lifecycle::hand_over(self.machine, by_hand, self.env)
    }

    pub fn hand_over_from(&mut self, peer: NodeId, checkpoint: Option<State>) -> Outcome {
        lifecycle::hand_over_from(self.machine, peer, checkpoint, self.env)
    }

    pub fn crash(&mut self, point: Option<CrashPoint>) {
        self.machine.crash(point, self.env);
    }

    pub fn wipe(&mut self) {
        if self.machine.is_up {
            self.crash(None);
        }
        (self.machine.disk, self.machine.is_wiped) = (Disk::default(), true);
    }

    pub fn open_call(&mut self, id: CallId) -> Outcome {
        if !self.machine.is_up {
            gateway::report(id, CallState::Unavailable, self.env);
            return Ok(());
        }
        let index = self.machine.gateway.open(id, &self.machine.replica, self.env);
        index.map_or(Ok(()), |index| self.attend_call(index, CallMoment::Opened))
    }

    pub fn offer_waiting_call(&mut self, id: CallId) -> Outcome {
        let index = self.machine.gateway.index_of(id);
        index.map_or(Ok(()), |index| self.attend_call(index, CallMoment::RouteFound))
    }

    fn attend_call(&mut self, index: usize, moment: CallMoment) -> Outcome {
        let Machine { gateway, replica, .. } = self.machine;
        let Some(offer) = gateway.attend(index, moment, replica, self.env) else { return Ok(()) };
        match self.propose(Entry::Call(offer.id)) {
            Err(Halt::Refused(Refusal::Core(error))) => {
                self.machine.gateway.on_own_refusal(offer, error, self.env);
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// A forward is proposed or refused, never forwarded again.
    fn take_forward(&mut self, from: NodeId, id: CallId) -> Outcome {
        // Owed first, because a lone voter applies the call as it proposes it.
        let was_owed = self.machine.gateway.owe_reply(id, from, self.env);
        let outcome = self.propose(Entry::Call(id));
        if let Err(Halt::Refused(Refusal::Core(error))) = outcome {
            if !was_owed {
                self.machine.gateway.take_owed_reply(id);
            }
            self.machine.replica.send(from, Payload::Reply(id, Err(error)), self.env);
        }
        outcome
    }

    fn bridge(&mut self, peer: NodeId, theirs: u32) {
        self.machine.contacts.bridge(peer, theirs, &self.machine.replica, self.env);
    }
}
