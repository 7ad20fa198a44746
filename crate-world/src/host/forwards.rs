//! Calls that are open at other machines' gateways: proposing them, or passing them on.

use stopsign_core::{Error, NodeId, SlotState};

use super::driver;
use super::environment::{Environment, Halt, Outcome};
use super::machine::Machine;
use super::routes::leader_route;
use crate::catalog::{CallId, Entry};
use crate::envelope::Payload;
use crate::event::{Fact, Refusal};

/// A `forward` is proposed or refused. One that a peer has passed on may come by several ways.
pub(super) fn on_forward(
    machine: &mut Machine,
    from: NodeId,
    id: CallId,
    env: &mut Environment,
) -> Outcome {
    if from != env.catalog.call(id).gateway && is_in_hand(machine, from, id, env) {
        return Ok(());
    }
    // Owed first, because a lone voter applies the call as it proposes it.
    let was_owed = machine.gateway.owe_reply(id, from, env);
    let outcome = driver::propose(machine, Entry::Call(id), env);
    if let Err(Halt::Refused(Refusal::Core(error))) = outcome {
        match &mut machine.succession {
            Some(succession) if error == Error::NotLeader => succession.keep(id),
            _ if !was_owed => _ = machine.gateway.take_owed_reply(id),
            _ => {}
        }
        machine.replica.send(from, Payload::Reply(id, Err(error)), env);
    }
    outcome
}

/// A gateway that gets no answer from the leader asks this machine to try.
pub(super) fn on_relay_call(
    machine: &mut Machine,
    gateway: NodeId,
    id: CallId,
    env: &mut Environment,
) -> Outcome {
    let hears_leader =
        machine.elector.as_ref().is_some_and(|elector| elector.hears(env.now).is_some());
    if is_in_hand(machine, gateway, id, env) || !(hears_leader || machine.is_proposer()) {
        return Ok(());
    }
    machine.gateway.owe_reply(id, gateway, env);
    pass_on(machine, id, env)
}

/// Gets a call that it owes a reply for to the leader, which may be its own node.
pub(super) fn pass_on(machine: &mut Machine, id: CallId, env: &mut Environment) -> Outcome {
    match leader_route(&machine.replica, machine.elector.as_deref(), env.setup.rules) {
        Some(route) if route.to == machine.id => driver::propose(machine, Entry::Call(id), env),
        Some(route) => {
            env.note(Fact::PassedOn(id, route));
            machine.replica.send(route.to, Payload::Forward(id), env);
            Ok(())
        }
        None => Ok(()),
    }
}

/// Whether the call needs no proposal: it has been applied here, and `asker` now gets its result, or
/// this machine leads and has it in a slot.
fn is_in_hand(machine: &mut Machine, asker: NodeId, id: CallId, env: &mut Environment) -> bool {
    let call = env.catalog.call(id);
    if let Some(result) = machine.replica.result_of(call.client, call.number) {
        machine.replica.send(asker, Payload::Reply(id, Ok(result)), env);
        return true;
    }
    let is_proposed = machine.node().filter(|_| machine.is_proposer()).is_some_and(|node| {
        let slots = node.slots_holding(Entry::Call(id));
        slots.iter().any(|held| held.state == SlotState::Chosen || held.vote == node.ballot)
    });
    if is_proposed && asker == env.catalog.call(id).gateway {
        machine.gateway.owe_reply(id, asker, env);
    }
    is_proposed
}
