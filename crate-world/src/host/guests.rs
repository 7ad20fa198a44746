//! Driving a guest node: it gets a request, and the host saves, sends and applies what it answers.

use std::rc::Rc;

use stopsign_core::{Error, NodeId, Released};

use super::environment::{Environment, Halt, Outcome};
use super::machine::{Machine, Write};
use super::syncs::DiskWrite;
use crate::catalog::Entry;
use crate::envelope::Payload;
use crate::event::Fact;
use crate::guest::{Body, Exchange, Guest, Request, Trouble};
use crate::limits::{MAX_DELIVERIES_AT_AN_INSTANT, MAX_IN_FLIGHT, MAX_MACHINES};
use crate::node::{GuestNode, Node};
use crate::random::Random;

/// A guest that fills the network this far is stopped, before the world's own limit stops the run.
const FLOOD_IN_FLIGHT: usize = MAX_IN_FLIGHT - 8 * MAX_MACHINES;

fn node_of(machine: &mut Machine) -> Outcome<&mut GuestNode> {
    match &mut machine.replica.node {
        Some(Node::Guest(node)) => Ok(node),
        _ => Err(Error::NotMember.into()),
    }
}

/// Begins a life from what is on the disk.
pub(super) fn start(machine: &mut Machine, env: &mut Environment) -> Outcome {
    machine.guest_lives += 1;
    let life = (machine.id, (machine.configuration_id(), machine.guest_lives));
    let seed = (Random::new(env.setup.seed, ("guest", life)).next_u64() >> 32) as u32;
    let (saves, members) = (machine.disk.guest.clone(), node_of(machine)?.members().to_vec());
    let disk = &saves.contents();
    ask(machine, &Request::Start { node: machine.id, members: &members, seed, disk }, env)
}

pub(super) fn propose(machine: &mut Machine, entry: Entry, env: &mut Environment) -> Outcome {
    if machine.replica.applied_stop.is_some() {
        return Err(Error::LogSealed.into());
    }
    let value = env.catalog.put_on_wire(entry);
    ask(machine, &Request::Propose(&value), env)
}

/// Gives the node one request, and then the envelopes that it sends to itself. Each answer's save
/// is made at once, and the rest of them all waits for the last.
pub(super) fn ask(machine: &mut Machine, request: &Request<'_>, env: &mut Environment) -> Outcome {
    let was_leader = machine.is_proposer();
    let first = exchange(machine, request, env)?;
    let (mut exchanges, mut looped) = (vec![first.clone()], 0);
    while let Some(earlier) = exchanges.get(looped).cloned() {
        let id = machine.id;
        for (_, body) in earlier.answer.send.iter().filter(|(to, _)| *to == id) {
            exchanges.push(exchange(machine, &Request::Message(id, body), env)?);
        }
        looped += 1;
    }
    if machine.is_proposer() && !was_leader {
        env.note(Fact::Elected(Default::default()));
    }
    carry_out(machine, &exchanges, env)?;
    match (request, &first.answer.refused) {
        (Request::Propose(_), Some(_)) => Err(Error::NotLeader.into()),
        (Request::Campaign, Some(_)) => Err(Error::CampaignDisabled.into()),
        _ => Ok(()),
    }
}

/// One request, as far as its save.
fn exchange(
    machine: &mut Machine,
    request: &Request<'_>,
    env: &mut Environment,
) -> Outcome<Rc<Exchange>> {
    let guest = env.setup.guest.clone().ok_or(Error::NotMember)?;
    let node = node_of(machine)?;
    let exchange = guest.ask(node.latest(), request);
    let exchange = exchange.and_then(|exchange| checked(exchange, node.members(), &guest));
    let exchange = exchange.map_err(|trouble| env.halt(trouble))?;
    let answer = &exchange.answer;
    let is_delivery = matches!(request, Request::Message(..));
    let deliveries = env.guest_traffic.count_request(is_delivery, env.now);
    if !matches!(request, Request::Tick) || !answer.is_idle() || exchange.redraws() {
        env.note(Fact::Answered(exchange.clone()));
    }
    let is_flood = deliveries > MAX_DELIVERIES_AT_AN_INSTANT
        || env.network.in_flight() + answer.send.len() > FLOOD_IN_FLIGHT;
    if is_flood || answer.error.is_some() {
        env.event.facts.extend(answer.error.is_none().then_some(Fact::Flooded));
        machine.crash(None, env);
        return Err(Halt::Crashed);
    }
    env.guest_traffic.is_ordered |= exchange.count == 1 && answer.has_ordered_links;
    node.take_answer(exchange.clone(), |value| env.catalog.take_off_wire(value));
    if !answer.save.is_empty() {
        save(machine, &exchange, env)?;
    }
    Ok(exchange)
}

fn checked(
    exchange: Rc<Exchange>,
    members: &[NodeId],
    guest: &Guest,
) -> Result<Rc<Exchange>, Trouble> {
    let answer = &exchange.answer;
    match (answer.send.iter().find(|(to, _)| !members.contains(to)), &answer.refused) {
        _ if answer.error.is_some() => Ok(exchange),
        (_, Some(reason)) if exchange.count == 1 => {
            Err(Trouble::Unfit { members: members.len(), reason: (**reason).into() })
        }
        (Some((stranger, _)), _) => {
            let why = format!("it sends to {}, which is not among its `members`", stranger.0);
            Err(guest.reject(&exchange, &why))
        }
        _ => Ok(exchange),
    }
}

fn save(machine: &mut Machine, exchange: &Rc<Exchange>, env: &mut Environment) -> Outcome {
    let mut is_written = false;
    let outcome = machine.write_durably(Write::Ordinary, env, |machine, env| {
        machine.disk.submit(DiskWrite::Guest(exchange.clone()), env);
        is_written = true;
    });
    env.event.facts.extend((!is_written).then(|| Fact::LostSave(exchange.clone())));
    outcome
}

fn carry_out(machine: &mut Machine, exchanges: &[Rc<Exchange>], env: &mut Environment) -> Outcome {
    let (id, base) = (machine.id, node_of(machine)?.base());
    let answers = exchanges.iter().map(|exchange| &exchange.answer);
    for (to, body) in answers.clone().flat_map(|answer| &answer.send).filter(|(to, _)| *to != id) {
        let slot = body.slot.map(|slot| base + slot);
        machine.replica.send(*to, Payload::Guest { body: Rc::<Body>::clone(body), slot }, env);
    }
    let decided = answers.flat_map(|answer| &answer.decided).map(|(slot, value)| Released {
        slot: base + slot,
        value: env.catalog.take_off_wire(value.as_deref()),
    });
    let decided: Vec<_> = decided.collect();
    match env.deferred.as_mut().filter(|deferred| deferred.must_wait) {
        Some(deferred) => deferred.batch.decisions.extend(decided),
        None => take_decisions(machine, &decided, env),
    }
    Ok(())
}

/// Takes reports in any order, and applies those that follow on the store, up to a stop sign.
pub(super) fn take_decisions(
    machine: &mut Machine,
    reports: &[Released<Entry>],
    env: &mut Environment,
) {
    let Some(configuration) = machine.state().map(|state| state.configuration) else { return };
    for &report @ Released { slot, value: entry } in reports {
        let Ok(node) = node_of(machine) else { return };
        if node.decision(slot) != Some(entry) {
            node.take_decision(slot, entry);
            env.note(Fact::Decided { configuration, slot, entry });
            if machine.is_proposer() {
                machine.replica.tell_learners(&[report], env);
            }
        }
    }
    while machine.replica.applied_stop.is_none()
        && let slot = machine.applied() + 1
        && let Some(entry) = machine.guest().and_then(|node| node.decision(slot))
    {
        machine.apply(slot, entry, env);
    }
}
