//! Client calls: finding a route, retiring one that is superseded, and answering once.

use std::hash::{Hash, Hasher};

use stopsign_core::{Error, NodeId, Reaction};

use super::elections::Elector;
use super::environment::{Environment, FollowUp};
use super::replica::Replica;
use super::routes::{Bearings, Ways};
use crate::catalog::{Call, CallId, CallState, Client, Datum};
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
    client: Client,
    number: u32,
    opened_at: Millis,
    relayed_at: Option<Millis>,
}

impl OpenCall {
    pub fn live_route(&self) -> Option<Route> {
        self.route.filter(|_| !self.awaits_route)
    }

    /// The voters to ask: those known to hear a leader or, once it is out of hand anyway, all but the
    /// one that has not answered. With nobody known and no copy out, it can still end as `unavailable`.
    fn relays(&self, ways: &Ways<'_>, env: &Environment) -> Option<impl Iterator<Item = NodeId>> {
        let is_out_of_hand = self.may_be_chosen && env.enforces(Rule::RouteRetirement);
        (is_out_of_hand || ways.knows_go_betweens())
            .then(|| ways.relays(self.live_route().map(|route| route.to)))
    }

    fn plan_relay(&mut self, replica: &Replica, ways: &Ways<'_>, env: &Environment) {
        let due = match self.relayed_at {
            Some(last) => last + ROUTE_PATIENCE.max((last - self.opened_at) / 2),
            None if ways.knows_go_betweens() => self.opened_at,
            None => self.opened_at + ROUTE_PATIENCE,
        };
        // A checkpoint may have brought the result, which no decision will bring again.
        let has_way = self.relays(ways, env).is_some_and(|mut relays| relays.next().is_some())
            || replica.result_of(self.client, self.number).is_some();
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

#[derive(Clone, Debug, Default)]
pub(super) struct Gateway {
    calls: Vec<OpenCall>,
    /// Forwarded calls that its node took, and the gateways that wait for them.
    owed_replies: Vec<(CallId, NodeId)>,
    /// What the calls were last held against, unless one has changed since.
    reviewed: Option<Bearings>,
}

impl Hash for Gateway {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.calls, &self.owed_replies).hash(hasher);
    }
}

impl Gateway {
    /// For when the machine has a new node or store, or has let time pass unseen.
    pub fn forget_review(&mut self) {
        self.reviewed = None;
    }

    fn call_mut(&mut self, index: usize) -> &mut OpenCall {
        self.forget_review();
        &mut self.calls[index]
    }

    pub fn calls(&self) -> &[OpenCall] {
        &self.calls
    }

    pub fn index_of(&self, id: CallId) -> Option<usize> {
        self.calls.iter().position(|call| call.id == id)
    }

    /// Returns the index of the call, which waits until it is taken up.
    pub fn open(&mut self, id: CallId, env: &Environment) -> usize {
        let Call { client, number, .. } = *env.catalog.call(id);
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
            client,
            number,
            opened_at: env.now,
            relayed_at: None,
        });
        self.calls.len() - 1
    }

    /// Returns whether the call needs a route, which it does unless it is answered at once.
    pub fn take_up(&mut self, index: usize, replica: &Replica, env: &mut Environment) -> bool {
        self.call_mut(index).is_queued = false;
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
        let call = self.call_mut(index);
        let id = call.id;
        env.event.cause = Cause::Call(id, moment);
        if moment == CallMoment::Deadline {
            self.give_up(index, env);
            return None;
        }
        if moment == CallMoment::Relay {
            if let Some(result) = replica.result_of(call.client, call.number) {
                self.end(index, CallState::Ok(result), env);
                return None;
            }
            let ways = Ways::of(replica, elector, env);
            let relays = Vec::from_iter(call.relays(&ways, env).into_iter().flatten());
            call.may_be_chosen |= !relays.is_empty();
            (call.relayed_at, call.relay_at) = (Some(env.now), None);
            relays.into_iter().for_each(|voter| replica.send(voter, Payload::RelayCall(id), env));
            return None;
        }
        let moves_on = matches!(moment, CallMoment::Retry | CallMoment::Silence);
        let route = Ways::of(replica, elector, env).route(call.route, moves_on);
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
        let call = self.call_mut(offer.index);
        call.may_be_chosen = offer.had_left;
        call.retry_later(error, env);
    }

    /// Holds each open call's route against what the machine now believes. Most events change
    /// neither. With debug assertions it makes sure that those need no review.
    #[inline]
    pub fn review_routes(
        &mut self,
        replica: &Replica,
        elector: Option<&Elector>,
        env: &mut Environment,
    ) {
        let bearings = Some(Bearings::of(replica, elector, env.now));
        if self.reviewed != bearings || matches!(env.event.reaction, Reaction::Elected) {
            self.reviewed = bearings;
            self.review_each_call(replica, elector, env);
        } else if cfg!(debug_assertions) {
            let before = (self.calls.clone(), env.follow_ups.len());
            self.review_each_call(replica, elector, env);
            assert_eq!((&self.calls, env.follow_ups.len()), (&before.0, before.1));
        }
    }

    #[inline(never)]
    fn review_each_call(
        &mut self,
        replica: &Replica,
        elector: Option<&Elector>,
        env: &mut Environment,
    ) {
        let retires = env.enforces(Rule::RouteRetirement);
        let is_quick = env.enforces(Rule::QuickSuccession);
        let ways = Ways::of(replica, elector, env);
        for call in self.calls.iter_mut().filter(|call| !call.is_queued) {
            if env.enforces(Rule::RelayCalls) {
                call.plan_relay(replica, &ways, env);
            }
            if is_quick
                && call.refusal == Some(Error::NotLeader)
                && env.event.reaction == Reaction::Elected
            {
                call.resend_at = Some(env.now);
            }
            let (id, view) = (call.id, ways.route(call.route, false));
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
        let call = self.call_mut(index);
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
