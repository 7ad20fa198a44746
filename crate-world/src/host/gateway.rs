//! Client calls: finding a route, retiring one that is superseded, and answering once.

use stopsign_core::{Error, NodeId};

use super::turn::{FollowUp, Halt, Outcome, Turn};
use super::{Standing, Timer};
use crate::catalog::{CallId, CallState, Datum, Entry};
use crate::envelope::Payload;
use crate::event::{CallMoment, Cause, Fact, Refusal, Route};
use crate::rule::Rule;
use crate::time::Millis;

pub const RETRY_AFTER: Millis = 50;
/// How long a gateway that hears no heartbeats gives one voter.
pub const ROUTE_PATIENCE: Millis = 500;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OpenCall {
    pub id: CallId,
    pub deadline: Millis,
    /// The route in use.
    pub route: Option<Route>,
    /// It is about to send, and has no route to send along.
    pub awaits_route: bool,
    /// The successor, and when the route in use will be retired for it.
    pub grace: Option<(Route, Millis)>,
    /// Why the route in use turned it down.
    pub refusal: Option<Error>,
    pub resend_at: Option<Millis>,
    /// A copy has left, so it can never fail for certain.
    pub may_be_chosen: bool,
}

impl OpenCall {
    pub fn live_route(&self) -> Option<Route> {
        self.route.filter(|_| !self.awaits_route)
    }
}

impl OpenCall {
    pub(super) fn next_timer(&self, place: usize) -> (Millis, Timer) {
        let grace = self.grace.map(|(_, ends)| (ends, Timer::Grace(place)));
        let resend = self.resend_at.map(|due| (due, Timer::Resend(place)));
        grace.into_iter().chain(resend).fold((self.deadline, Timer::Deadline(place)), Ord::min)
    }
}

impl Turn<'_> {
    pub fn open_call(&mut self, id: CallId) -> Outcome {
        let call = *self.stage.catalog.call(id);
        let local = !call.operation.writes() && !self.enforces(Rule::ReadsThroughLog);
        if !self.machine.is_up {
            self.report(id, CallState::Unavailable);
        } else if let Some(state) = self.machine.state().filter(|_| local) {
            self.report(id, CallState::Ok(state.get(call.key)));
        } else {
            self.machine.memory.calls.push(OpenCall {
                id,
                deadline: self.stage.now + self.stage.setup.deadline,
                route: None,
                awaits_route: true,
                grace: None,
                refusal: None,
                resend_at: None,
                may_be_chosen: false,
            });
            return self.attend_call(self.machine.memory.calls.len() - 1, CallMoment::Opened);
        }
        Ok(())
    }

    pub fn offer_waiting_call(&mut self, id: CallId) -> Outcome {
        self.index_of(id).map_or(Ok(()), |place| self.attend_call(place, CallMoment::RouteFound))
    }

    pub(super) fn attend_call(&mut self, place: usize, moment: CallMoment) -> Outcome {
        let call = &self.machine.memory.calls[place];
        self.stage.event.cause = Cause::Call(call.id, moment);
        if moment == CallMoment::Deadline {
            self.give_up(place);
            return Ok(());
        }
        let moves_on = matches!(moment, CallMoment::Retry | CallMoment::Silence);
        let route = self.route_in_view(call.route, moves_on);
        if let (CallMoment::GraceEnded, Some(retired)) = (moment, call.route) {
            self.note(Fact::RouteRetired(call.id, retired));
        }
        self.offer(place, route)
    }

    /// Where this machine would send now. One that hears no heartbeats keeps to the voter that it is
    /// trying, until it `moves_on` to the next.
    fn route_in_view(&self, in_use: Option<Route>, moves_on: bool) -> Option<Route> {
        let configuration = self.machine.state()?.configuration.id;
        let to = match self.machine.node().filter(|node| node.is_voter()) {
            Some(node) if self.machine.is_proposer() => node.id(),
            Some(node) => node.leader_hint()?,
            None => {
                let voters = &self.configuration()?.membership;
                let trying = in_use.filter(|route| route.configuration == configuration);
                let index = trying.and_then(|route| voters.index_of(route.to));
                voters.ids()
                    [index.map_or(0, |index| index + usize::from(moves_on)) % voters.ids().len()]
            }
        };
        Some(Route { configuration, to })
    }

    fn offer(&mut self, place: usize, route: Option<Route>) -> Outcome {
        let tries_in_turn =
            matches!(self.machine.standing(), Standing::Learner | Standing::Removed);
        let call = &mut self.machine.memory.calls[place];
        (call.grace, call.refusal, call.resend_at) = (None, None, None);
        call.awaits_route = route.is_none();
        let Some(route) = route else { return Ok(()) };
        call.route = Some(route);
        call.resend_at = tries_in_turn.then_some(self.stage.now + ROUTE_PATIENCE);
        let (id, had_left) = (call.id, std::mem::replace(&mut call.may_be_chosen, true));
        self.note(Fact::Offered(id, route));
        if route.to != self.machine.id {
            self.send(route.to, Payload::Forward(id));
            return Ok(());
        }
        match self.propose(Entry::Call(id)) {
            Err(Halt::Refused(Refusal::Core(error))) => {
                self.machine.memory.calls[place].may_be_chosen = had_left;
                self.retry_later(place, error);
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn retry_later(&mut self, place: usize, error: Error) {
        let call = &mut self.machine.memory.calls[place];
        if call.refusal.replace(error).is_none() {
            call.resend_at = Some(self.stage.now + RETRY_AFTER);
        }
        let id = call.id;
        self.note(Fact::CallRefused(id, error));
    }

    /// Holds each open call's route against what the machine now believes.
    pub(super) fn review_routes(&mut self) {
        for place in 0..self.machine.memory.calls.len() {
            let view = self.route_in_view(self.machine.memory.calls[place].route, false);
            let retires = self.enforces(Rule::RouteRetirement);
            let call = &mut self.machine.memory.calls[place];
            let id = call.id;
            if call.awaits_route {
                if view.is_some() && !self.stage.follow_ups.contains(&FollowUp::Offer(id)) {
                    self.stage.follow_ups.push_back(FollowUp::Offer(id));
                }
                continue;
            }
            let successor = view.filter(|&view| retires && Some(view) != call.route);
            // Seeing the same successor again must not restart the grace, or heartbeats would keep
            // it from ever ending.
            if successor != call.grace.map(|(successor, _)| successor) {
                call.grace =
                    successor.map(|route| (route, self.stage.now + self.stage.setup.grace));
                self.note(
                    successor.map_or(Fact::GraceCancelled(id), |to| Fact::GraceStarted(id, to)),
                );
            }
        }
    }

    /// A forward is proposed or refused, never forwarded again.
    pub(super) fn on_forward(&mut self, gateway: NodeId, id: CallId) -> Outcome {
        let catalog = &self.stage.catalog;
        let owed = &mut self.machine.memory.owed_replies;
        let asked = catalog.call(id);
        let was_owed = owed.iter().any(|&(other, _)| other == id);
        owed.retain(|&(other, _)| catalog.call(other).client != asked.client || other.0 > id.0);
        // Owed first, because a lone voter applies the call as it proposes it.
        owed.push((id, gateway));
        let outcome = self.propose(Entry::Call(id));
        if let Err(Halt::Refused(Refusal::Core(error))) = outcome {
            self.machine.memory.owed_replies.retain(|&(other, _)| other != id || was_owed);
            self.send(gateway, Payload::Reply(id, Err(error)));
        }
        outcome
    }

    pub(super) fn on_reply(&mut self, from: NodeId, id: CallId, result: Result<Datum, Error>) {
        let Some(place) = self.index_of(id) else { return };
        let call = &self.machine.memory.calls[place];
        let on_route = call.live_route().is_some_and(|route| route.to == from);
        match result {
            Ok(result) => self.end(place, CallState::Ok(result)),
            Err(error) if on_route => self.retry_later(place, error),
            Err(_) => {}
        }
    }

    /// Passes on the result of a call that this machine has just applied.
    pub(super) fn answer(&mut self, id: CallId, result: Option<Datum>) {
        let Some(result) = result else { return };
        let owed = &mut self.machine.memory.owed_replies;
        if let Some(place) = owed.iter().position(|&(call, _)| call == id) {
            let (_, gateway) = owed.remove(place);
            self.send(gateway, Payload::Reply(id, Ok(result)));
        }
        if let Some(place) = self.index_of(id) {
            self.end(place, CallState::Ok(result));
        }
    }

    pub(super) fn give_up_calls(&mut self) {
        while !self.machine.memory.calls.is_empty() {
            self.give_up(0);
        }
    }

    fn give_up(&mut self, place: usize) {
        let call = &self.machine.memory.calls[place];
        let in_doubt = call.may_be_chosen && self.stage.catalog.call(call.id).operation.writes();
        let unknown = in_doubt && self.enforces(Rule::UnknownOutcome);
        self.end(place, if unknown { CallState::Unknown } else { CallState::Unavailable });
    }

    fn index_of(&self, id: CallId) -> Option<usize> {
        self.machine.memory.calls.iter().position(|call| call.id == id)
    }

    fn end(&mut self, place: usize, state: CallState) {
        let id = self.machine.memory.calls.remove(place).id;
        self.stage.follow_ups.retain(|&follow_up| follow_up != FollowUp::Offer(id));
        self.report(id, state);
    }

    fn report(&mut self, id: CallId, state: CallState) {
        self.stage.catalog.end_call(id, state);
        self.note(Fact::CallEnded(id, state));
    }
}
