//! Client calls: finding a route, retiring one that is superseded, and answering once.

use std::rc::Rc;

use stopsign_core::{Error, NodeId, Reaction};

use super::elections::Elector;
use super::environment::{Environment, FollowUp};
use super::replica::Replica;
use super::routes::route_in_view;
use crate::catalog::{CallId, CallState, Datum};
use crate::configuration::{Configuration, Mode};
use crate::envelope::Payload;
use crate::event::{CallMoment, Cause, Fact, Route};
use crate::rule::Rule;
use crate::time::Millis;

pub const RETRY_AFTER: Millis = 50;
/// How long a gateway that hears no heartbeats gives one voter.
pub const ROUTE_PATIENCE: Millis = 500;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OpenCall {
    pub id: CallId,
    pub deadline: Millis,
    /// The machine is paused, and has not looked at it yet.
    pub is_queued: bool,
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
    /// When the other voters will be asked to pass it on, if any could.
    pub relay_at: Option<Millis>,
    opened_at: Millis,
    relayed_at: Option<Millis>,
}

impl OpenCall {
    pub fn live_route(&self) -> Option<Route> {
        self.route.filter(|_| !self.awaits_route)
    }

    /// The voters to ask: those known to hear a leader or, once it is out of hand anyway, all but the
    /// one that has not answered. With nobody known and no copy out, it can still end as `unavailable`.
    fn relays(
        &self,
        replica: &Replica,
        go_betweens: &[NodeId],
        env: &Environment,
    ) -> impl Iterator<Item = NodeId> {
        let has_leader =
            |own: &&Rc<Configuration>| own.mode == Mode::Leader && !replica.is_proposer();
        let voters =
            replica.configuration(env).filter(has_leader).into_iter().flat_map(|own| own.voters());
        voters.copied().filter(move |&voter| {
            let is_asked = match go_betweens {
                [] => {
                    self.may_be_chosen
                        && env.enforces(Rule::RouteRetirement)
                        && self.live_route().is_none_or(|route| route.to != voter)
                }
                _ => go_betweens.contains(&voter),
            };
            is_asked && voter != replica.id
        })
    }

    fn plan_relay(&mut self, replica: &Replica, go_betweens: &[NodeId], env: &Environment) {
        let due = match self.relayed_at {
            Some(last) => last + ROUTE_PATIENCE.max((last - self.opened_at) / 2),
            None if go_betweens.is_empty() => self.opened_at + ROUTE_PATIENCE,
            None => self.opened_at,
        };
        // A checkpoint may have brought the result, which no decision will bring again.
        let has_way = self.relays(replica, go_betweens, env).next().is_some()
            || replica.result_of(self.id, env).is_some();
        self.relay_at = has_way.then_some(due.max(env.now));
    }

    fn retry_later(&mut self, error: Error, env: &mut Environment) {
        if self.refusal.replace(error).is_none() {
            self.resend_at = Some(env.now + RETRY_AFTER);
        }
        env.note(Fact::CallRefused(self.id, error));
    }
}

/// A call whose route leads to the machine's own node, which the host is now to propose it to.
pub(super) struct OwnOffer {
    pub id: CallId,
    index: usize,
    /// What [`OpenCall::may_be_chosen`] goes back to if the node refuses.
    had_left: bool,
}

#[derive(Clone, Debug, Default, Hash)]
pub(super) struct Gateway {
    calls: Vec<OpenCall>,
    /// Forwarded calls that its node took, and the gateways that wait for them.
    owed_replies: Vec<(CallId, NodeId)>,
}

impl Gateway {
    pub fn calls(&self) -> &[OpenCall] {
        &self.calls
    }

    pub fn index_of(&self, id: CallId) -> Option<usize> {
        self.calls.iter().position(|call| call.id == id)
    }

    /// Returns the index of the call, which waits until it is taken up.
    pub fn open(&mut self, id: CallId, env: &Environment) -> usize {
        self.calls.push(OpenCall {
            id,
            deadline: env.now + env.setup.deadline,
            is_queued: true,
            route: None,
            awaits_route: true,
            grace: None,
            refusal: None,
            resend_at: None,
            may_be_chosen: false,
            relay_at: None,
            opened_at: env.now,
            relayed_at: None,
        });
        self.calls.len() - 1
    }

    /// Returns whether the call needs a route, which it does unless it is answered at once.
    pub fn take_up(&mut self, index: usize, replica: &Replica, env: &mut Environment) -> bool {
        self.calls[index].is_queued = false;
        let call = *env.catalog.call(self.calls[index].id);
        let reads_locally = !call.operation.writes() && !env.enforces(Rule::ReadsThroughLog);
        let Some(state) = replica.state.as_ref().filter(|_| reads_locally) else { return true };
        self.end(index, CallState::Ok(state.get(call.key)), env);
        false
    }

    /// Gives a call up, asks others to pass it on, or offers it along the route in view.
    pub fn attend(
        &mut self,
        index: usize,
        moment: CallMoment,
        replica: &Replica,
        elector: Option<&Elector>,
        env: &mut Environment,
    ) -> Option<OwnOffer> {
        let call = &mut self.calls[index];
        let id = call.id;
        env.event.cause = Cause::Call(id, moment);
        if moment == CallMoment::Deadline {
            self.give_up(index, env);
            return None;
        }
        if moment == CallMoment::Relay {
            if let Some(result) = replica.result_of(id, env) {
                self.end(index, CallState::Ok(result), env);
                return None;
            }
            let relays =
                Vec::from_iter(call.relays(replica, &go_betweens(replica, elector, env), env));
            call.may_be_chosen |= !relays.is_empty();
            (call.relayed_at, call.relay_at) = (Some(env.now), None);
            relays.into_iter().for_each(|voter| replica.send(voter, Payload::RelayCall(id), env));
            return None;
        }
        let moves_on = matches!(moment, CallMoment::Retry | CallMoment::Silence);
        let route = route_in_view(call.route, moves_on, replica, elector, env);
        if let (CallMoment::GraceEnded, Some(retired)) = (moment, call.route) {
            env.note(Fact::RouteRetired(id, retired));
        }
        (call.grace, call.refusal, call.resend_at) = (None, None, None);
        call.awaits_route = route.is_none();
        let route = route?;
        call.route = Some(route);
        // A guest may lose a proposal and say nothing.
        let may_meet_silence = !replica.knows_of_leaders() || replica.guest().is_some();
        call.resend_at = may_meet_silence.then_some(env.now + ROUTE_PATIENCE);
        let had_left = std::mem::replace(&mut call.may_be_chosen, true);
        env.note(Fact::Offered(id, route));
        if route.to == replica.id {
            return Some(OwnOffer { id, index, had_left });
        }
        replica.send(route.to, Payload::Forward(id), env);
        None
    }

    pub fn on_own_refusal(&mut self, offer: OwnOffer, error: Error, env: &mut Environment) {
        let call = &mut self.calls[offer.index];
        call.may_be_chosen = offer.had_left;
        call.retry_later(error, env);
    }

    /// Holds each open call's route against what the machine now believes.
    pub fn review_routes(
        &mut self,
        replica: &Replica,
        elector: Option<&Elector>,
        env: &mut Environment,
    ) {
        let retires = env.enforces(Rule::RouteRetirement);
        let is_quick = env.enforces(Rule::QuickSuccession);
        let go_betweens =
            env.enforces(Rule::RelayCalls).then(|| go_betweens(replica, elector, env));
        for call in self.calls.iter_mut().filter(|call| !call.is_queued) {
            if let Some(go_betweens) = &go_betweens {
                call.plan_relay(replica, go_betweens, env);
            }
            if is_quick
                && call.refusal == Some(Error::NotLeader)
                && env.event.reaction == Reaction::Elected
            {
                call.resend_at = Some(env.now);
            }
            let (id, view) = (call.id, route_in_view(call.route, false, replica, elector, env));
            if call.awaits_route {
                if view.is_some() && !env.follow_ups.contains(&FollowUp::Offer(id)) {
                    env.follow_ups.push_back(FollowUp::Offer(id));
                }
                continue;
            }
            let successor = view.filter(|&view| retires && Some(view) != call.route);
            // Seeing the same successor again, in whatever ballot, must not restart the grace, or it
            // might never end.
            let machine = |route: Route| (route.configuration, route.to);
            if successor.map(machine) != call.grace.map(|(successor, _)| machine(successor)) {
                // A configuration that has ended will choose nothing more, so there is nothing to wait for.
                let has_ended = |next: Route| {
                    call.route.is_some_and(|old| old.configuration < next.configuration)
                };
                let grace = |next| if is_quick && has_ended(next) { 0 } else { env.setup.grace };
                call.grace = successor.map(|next| (next, env.now + grace(next)));
                env.note(
                    successor.map_or(Fact::GraceCancelled(id), |to| Fact::GraceStarted(id, to)),
                );
            }
        }
    }

    /// Notes that `gateway` waits for a call, in place of its client's earlier ones. Returns whether
    /// a reply to that call was owed already.
    pub fn owe_reply(&mut self, id: CallId, gateway: NodeId, env: &Environment) -> bool {
        let (owed, client) = (&mut self.owed_replies, env.catalog.call(id).client);
        let was_owed = owed.iter().any(|&(other, _)| other == id);
        owed.retain(|&(other, _)| env.catalog.call(other).client != client || other.0 > id.0);
        owed.push((id, gateway));
        was_owed
    }

    /// Returns the gateway that was waiting for the reply.
    pub fn take_owed_reply(&mut self, id: CallId) -> Option<NodeId> {
        let index = self.owed_replies.iter().position(|&(call, _)| call == id)?;
        Some(self.owed_replies.remove(index).1)
    }

    pub fn on_reply(
        &mut self,
        from: NodeId,
        id: CallId,
        result: Result<Datum, Error>,
        replica: &Replica,
        env: &mut Environment,
    ) {
        let Some(index) = self.index_of(id) else {
            // It has passed the call on for another gateway.
            if let Ok(result) = result
                && env.catalog.call(id).gateway != replica.id
            {
                self.answer(id, result, replica, env);
            }
            return;
        };
        let call = &mut self.calls[index];
        let on_route = call.live_route().is_some_and(|route| route.to == from);
        match result {
            Ok(result) => self.end(index, CallState::Ok(result), env),
            Err(error) if on_route => call.retry_later(error, env),
            Err(_) => {}
        }
    }

    /// Passes on the result of a call that this machine has just applied.
    pub fn answer(&mut self, id: CallId, result: Datum, replica: &Replica, env: &mut Environment) {
        if let Some(gateway) = self.take_owed_reply(id) {
            replica.send(gateway, Payload::Reply(id, Ok(result)), env);
        }
        if let Some(index) = self.index_of(id) {
            self.end(index, CallState::Ok(result), env);
        }
    }

    /// Gives up every call, and forgets the replies that it owes.
    pub fn close(&mut self, env: &mut Environment) {
        while !self.calls.is_empty() {
            self.give_up(0, env);
        }
        self.owed_replies.clear();
    }

    fn give_up(&mut self, index: usize, env: &mut Environment) {
        let call = &self.calls[index];
        let in_doubt = call.may_be_chosen && env.catalog.call(call.id).operation.writes();
        let unknown = in_doubt && env.enforces(Rule::UnknownOutcome);
        self.end(index, if unknown { CallState::Unknown } else { CallState::Unavailable }, env);
    }

    fn end(&mut self, index: usize, state: CallState, env: &mut Environment) {
        let id = self.calls.remove(index).id;
        env.follow_ups.retain(|&follow_up| follow_up != FollowUp::Offer(id));
        report(id, state, env);
    }
}

/// Tells the client how its call has ended.
pub(super) fn report(id: CallId, state: CallState, env: &mut Environment) {
    env.catalog.end_call(id, state, env.now);
    env.note(Fact::CallEnded(id, state));
}

fn go_betweens(replica: &Replica, elector: Option<&Elector>, env: &Environment) -> Vec<NodeId> {
    let known = elector.zip(replica.configuration(env));
    known.map(|(elector, own)| elector.go_betweens(own, env.now)).unwrap_or_default()
}
