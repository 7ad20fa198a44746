//! One machine's part in one event: all that the world can have a machine do.

use std::rc::Rc;

use stopsign_core::{ConfigurationId, Error, NodeId, Reaction, Seal};

use super::disk::Disk;
use super::environment::{Environment, FollowUp, Halt, Outcome};
use super::machine::{Machine, Waiting};
use super::syncs::{Batch, Deferred};
use super::timer::Timer;
use super::{campaigns, contacts, driver, forwards, gateway, guests, lifecycle};
use crate::action::{CrashPoint, Reconfiguration};
use crate::catalog::{CallId, CallState, ConfigurationKey, Entry};
use crate::envelope::{Envelope, Payload};
use crate::event::{CallMoment, Cause, Fact, Refusal};
use crate::guest::Request;
use crate::limits::MAX_LOAD_AT_A_GATEWAY;
use crate::node::{Advice, Input, NodeEnvelope};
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
        let sync_time = self.env.conditions.sync_time(self.machine.id);
        let must_wait = self.machine.disk.syncs.is_some();
        if sync_time > 0 || must_wait {
            self.env.deferred = Some(Box::new(Deferred { batch: Batch::default(), must_wait }));
        }
        let outcome = body(&mut self);
        if self.env.deferred.is_some() {
            self.machine.disk.queue_deferred(sync_time, self.env);
        }
        match outcome {
            Err(Halt::Idle) => return,
            Err(Halt::Refused(refusal)) => self.env.event.refusal = Some(refusal),
            _ => {}
        }
        if self.machine.is_running() {
            review(self.machine, seal, configuration, self.env);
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
                } else if let Machine { elector: Some(elector), replica, .. } = self.machine
                    && elector.screens_out(envelope, &message, replica, self.env)
                {
                    self.env.event.reaction = Reaction::IgnoredStale;
                    return Ok(());
                }
                let configuration_id = ConfigurationId(theirs.into());
                let envelope = NodeEnvelope { configuration_id, from, to, message };
                driver::ask(self.machine, Input::Message(&envelope), self.env)?;
                if let Machine { elector: Some(elector), replica, .. } = self.machine {
                    elector.observe(from, &envelope.message, replica, self.env);
                }
            }
            Payload::Guest { .. } if theirs != own => {
                self.bridge(from, theirs);
                return Err(Error::ConfigurationMismatch.into());
            }
            Payload::Guest { ref body, .. } => {
                self.env.guest_traffic.note_arrival(envelope);
                return guests::ask(self.machine, &Request::Message(from, body), self.env);
            }
            Payload::Status { .. }
            | Payload::PreVote { .. }
            | Payload::PreVoteReply { .. }
            | Payload::HeartbeatAck { .. }
            | Payload::CommitAck { .. }
                if theirs != own =>
            {
                self.bridge(from, theirs)
            }
            Payload::Status { applied, wants_reply, knows_ballot } => {
                let Machine { contacts, replica, succession, .. } = self.machine;
                contacts.on_status(from, applied, wants_reply, replica, self.env);
                if let Some((succession, own)) = succession.as_mut().zip(replica.configuration()) {
                    succession.on_status(to, from, knows_ballot, own, self.env.now);
                }
            }
            Payload::PreVote { .. }
            | Payload::PreVoteReply { .. }
            | Payload::HeartbeatAck { .. } => {
                return campaigns::receive(self.machine, envelope, self.env);
            }
            Payload::CommitAck { prefix } => {
                self.machine.replica.advise(Advice::Progress(from, prefix))
            }
            Payload::Checkpoint(ref checkpoint) => {
                lifecycle::install(self.machine, from, State::clone(checkpoint), self.env)?;
                contacts::send_status(&self.machine.replica, from, false, self.env);
            }
            Payload::Forward(call) | Payload::RelayCall(call) => {
                if theirs < own {
                    self.bridge(from, theirs);
                }
                return match envelope.payload {
                    Payload::Forward(_) => forwards::on_forward(self.machine, from, call, self.env),
                    _ => forwards::on_relay_call(self.machine, from, call, self.env),
                };
            }
            Payload::Reply(call, result) => {
                self.machine.gateway.on_reply(from, call, result, &self.machine.replica, self.env);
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
            Timer::Sync => {
                self.env.event.cause = Cause::Synced;
                driver::finish_sync(self.machine, self.env);
                Ok(())
            }
            Timer::Load => self.take_load(),
            Timer::Deadline(index) => {
                let id = self.machine.open_calls()[index].id;
                self.machine
                    .backlog
                    .retain(|waiting| !matches!(*waiting, Waiting::Call(call) if call == id));
                self.attend_call(index, CallMoment::Deadline)
            }
            Timer::Succession => campaigns::see_to_succession(self.machine, self.env),
            Timer::Relay(index) => self.attend_call(index, CallMoment::Relay),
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
        // What others have answered it, and its succession, go by the clock.
        let minds_time = self.machine.succession.is_some()
            || self.machine.elector.as_ref().is_some_and(|elector| elector.is_asking());
        campaigns::tick_by_clock(self.machine, self.env)?;
        let event = &self.env.event;
        let is_idle = event.facts.is_empty() && matches!(event.reaction, Reaction::Idle);
        if is_idle && !minds_time { Err(Halt::Idle) } else { Ok(()) }
    }

    pub fn campaign(&mut self) -> Outcome {
        campaigns::campaign(self.machine, self.env)
    }

    pub fn campaign_in_round(&mut self, round: u64) -> Outcome {
        campaigns::campaign_in_round(self.machine, round, self.env)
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

    pub fn start_guest(&mut self) -> Outcome {
        guests::start(self.machine, self.env)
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
        let index = self.machine.gateway.open(id, self.env);
        if self.machine.is_paused {
            self.machine.backlog.push_back(Waiting::Call(id));
            return Ok(());
        }
        self.take_up_call(index, CallMoment::Opened)
    }

    fn take_load(&mut self) -> Outcome {
        let id = self.env.load.make_call(self.machine.id, &mut self.env.catalog, self.env.now);
        self.env.event.cause = Cause::Call(id, CallMoment::Opened);
        if self.machine.open_calls().len() < MAX_LOAD_AT_A_GATEWAY {
            return self.open_call(id);
        }
        self.env.note(Fact::TurnedAway(id));
        gateway::report(id, CallState::Unavailable, self.env);
        Ok(())
    }

    fn take_up_call(&mut self, index: usize, moment: CallMoment) -> Outcome {
        let needs_route = self.machine.gateway.take_up(index, &self.machine.replica, self.env);
        if needs_route { self.attend_call(index, moment) } else { Ok(()) }
    }

    pub fn set_paused(&mut self, is_paused: bool) -> Outcome {
        self.machine.is_paused = is_paused;
        self.machine.gateway.forget_review();
        self.plan_backlog();
        Ok(())
    }

    pub fn queue(&mut self, envelope: Rc<Envelope>) -> Outcome {
        self.machine.backlog.push_back(Waiting::Envelope(envelope));
        Ok(())
    }

    /// Handles the oldest of what came while it was paused.
    pub fn work_off_backlog(&mut self) -> Outcome {
        let oldest = self.machine.backlog.pop_front();
        self.plan_backlog();
        match oldest {
            Some(Waiting::Envelope(envelope)) => {
                self.env.event.cause = Cause::Arrived(envelope.clone());
                self.receive(&envelope)
            }
            Some(Waiting::Call(id)) => {
                self.env.event.cause = Cause::Call(id, CallMoment::Resumed);
                let index = self.machine.gateway.index_of(id);
                index.map_or(Ok(()), |index| self.take_up_call(index, CallMoment::Resumed))
            }
            None => Ok(()),
        }
    }

    fn plan_backlog(&mut self) {
        if !self.machine.backlog.is_empty() {
            self.env.follow_ups.push_back(FollowUp::Backlog(self.machine.id));
        }
    }

    pub fn offer_waiting_call(&mut self, id: CallId) -> Outcome {
        let index = self.machine.gateway.index_of(id);
        index.map_or(Ok(()), |index| self.attend_call(index, CallMoment::RouteFound))
    }

    fn attend_call(&mut self, index: usize, moment: CallMoment) -> Outcome {
        let Machine { gateway, replica, elector, .. } = self.machine;
        let Some(offer) = gateway.attend(index, moment, replica, elector.as_deref(), self.env)
        else {
            return Ok(());
        };
        match self.propose(Entry::Call(offer.id)) {
            Err(Halt::Refused(Refusal::Core(error))) => {
                self.machine.gateway.on_own_refusal(offer, error, self.env);
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn bridge(&mut self, peer: NodeId, theirs: u32) {
        self.machine.contacts.bridge(peer, theirs, &self.machine.replica, self.env);
    }
}

/// Ends a turn that began under this `seal` and `configuration`.
fn review(machine: &mut Machine, seal: Seal, configuration: u32, env: &mut Environment) {
    let Machine { replica, gateway, elector, succession, .. } = machine;
    let (new_seal, waiting_at) = replica.seal_and_standstill();
    if new_seal != seal && replica.configuration_id() == configuration {
        env.note(Fact::SealChanged(new_seal));
    }
    replica.note_standstill(waiting_at, env.now);
    if replica.stop_sign_to_act_on(env).is_some() && !env.setup.manual_handover {
        env.follow_ups.push_front(FollowUp::Handover(replica.id));
    } else if !gateway.calls().is_empty() {
        gateway.review_routes(replica, elector.as_deref(), env);
    }
    if succession.is_some() {
        campaigns::review_succession(machine, env);
    }
}
