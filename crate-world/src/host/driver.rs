//! Driving the node: it gets an input, and the host saves, sends and applies what it answers.

use std::cell::RefCell;
use std::rc::Rc;

use stopsign_core::{Error, LogEntry, Reaction, Released, Slot};

use super::contacts::send_checkpoint;
use super::environment::{Environment, Outcome};
use super::guests;
use super::machine::{Machine, Write};
use super::syncs::Letter;
use crate::action::Reconfiguration;
use crate::catalog::Entry;
use crate::envelope::Payload;
use crate::event::{Fact, Record};
use crate::guest::Request;
use crate::limits::CHECKPOINT_EVERY_SLOTS;
use crate::node::{Answer, AnswerBuffer, Checkpoint, Input, Node, NodeEnvelope};

thread_local! {
    /// Large, and empty between inputs, so no part of a world.
    static BUFFER: RefCell<AnswerBuffer> = const { RefCell::new(AnswerBuffer::new()) };
}

/// Gives the node one input, and then the envelopes that it sends to itself.
#[inline(always)]
pub(super) fn ask(machine: &mut Machine, input: Input<'_>, env: &mut Environment) -> Outcome {
    if machine.guest().is_some() {
        return ask_guest(machine, &input, env);
    }
    // Most events are one of these two, and need not ask again which.
    let outcome = match input {
        Input::Message(envelope) => {
            exchange(machine, env, |node, _, buffer| node.handle(Input::Message(envelope), buffer))
        }
        Input::PassiveTick => {
            exchange(machine, env, |node, _, buffer| node.handle(Input::PassiveTick, buffer))
        }
        _ => exchange(machine, env, |node, _, buffer| handle_any(node, input, buffer)),
    };
    outcome.map(drop)
}

#[inline(never)]
fn handle_any<'a>(node: &mut Node, input: Input<'_>, buffer: &'a mut AnswerBuffer) -> Answer<'a> {
    node.handle(input, buffer)
}

#[cold]
fn ask_guest(machine: &mut Machine, input: &Input<'_>, env: &mut Environment) -> Outcome {
    match input {
        Input::Resume => guests::start(machine, env),
        Input::Tick => guests::ask(machine, &Request::Tick, env),
        Input::Campaign => guests::ask(machine, &Request::Campaign, env),
        // A learner's messages are the core's, and a guest's log is never trimmed.
        _ => Ok(()),
    }
}

pub(super) fn propose(machine: &mut Machine, entry: Entry, env: &mut Environment) -> Outcome {
    if machine.guest().is_some() {
        return guests::propose(machine, entry, env);
    }
    let slot =
        exchange(machine, env, |node, _, buffer| node.handle(Input::Propose(entry), buffer))?;
    env.note(Fact::Proposed { slot, entry });
    Ok(())
}

/// Proposes a stop sign that names configuration `id`.
pub(super) fn propose_stop_sign(
    machine: &mut Machine,
    id: u32,
    next: &Reconfiguration,
    env: &mut Environment,
) -> Outcome {
    let Reconfiguration { voters, learners, metadata, .. } = next;
    let current_mode = machine.replica.configuration().map(|current| current.mode);
    let mode = next.mode.or(current_mode).unwrap_or_default();
    let make = |env: &mut Environment| {
        let mut named = env.setup.configuration_of(id, voters, learners, mode, next.quorums)?;
        named.metadata = Rc::clone(metadata);
        Ok::<_, Error>(Entry::Stop(env.catalog.add_configuration(named)))
    };
    if machine.guest().is_some() {
        let stop_sign = match machine.configuration_id() {
            own if id <= own => Err(Error::ConfigurationIdRegression),
            _ if metadata.len() > Entry::METADATA_BYTES => Err(Error::MetadataTooLarge),
            _ => make(env),
        };
        return guests::propose(machine, stop_sign?, env);
    }
    let mut stop_sign = Entry::Noop;
    let slot = exchange(machine, env, |node, env, buffer| {
        let entry = &mut || make(env).inspect(|&made| stop_sign = made);
        node.handle(Input::ProposeStopSign { id, voters, metadata, entry }, buffer)
    })?;
    env.note(Fact::Proposed { slot, entry: stop_sign });
    Ok(())
}

pub(super) fn trim(machine: &mut Machine, env: &mut Environment) -> Outcome {
    machine.replica.node.as_ref().ok_or(Error::NotMember)?;
    let slot = machine.write_durably(Write::Ordinary, env, save_checkpoint)?;
    ask(machine, Input::Trim(slot), env)
}

/// Ends the slow sync that is under way, and does what waited for it.
pub(super) fn finish_sync(machine: &mut Machine, env: &mut Environment) {
    let Some(syncs) = machine.disk.syncs.take() else { return };
    let (batch, next) = syncs.advance(env.now + env.conditions.sync_time(machine.id));
    machine.disk.syncs = next.map(Box::new);
    env.deferred.iter_mut().for_each(|deferred| deferred.must_wait = false);
    batch.writes.into_iter().for_each(|write| machine.disk.carry_out(write, env));
    for Letter { from, to, configuration, payload, made_in } in batch.sends {
        env.post((from, to), configuration, payload, made_in);
    }
    if machine.guest().is_some() {
        guests::take_decisions(machine, &batch.decisions, env);
    } else if !batch.decisions.is_empty() {
        apply(machine, &batch.decisions, env);
    }
}

/// [`ask`], for a caller that needs the environment to make the input, or the slot of a proposal.
#[inline]
fn exchange(
    machine: &mut Machine,
    env: &mut Environment,
    handle: impl for<'a> FnOnce(&mut Node, &mut Environment, &'a mut AnswerBuffer) -> Answer<'a>,
) -> Outcome<Slot> {
    BUFFER.with_borrow_mut(|buffer| {
        let node = machine.replica.node.as_mut().ok_or(Error::NotMember)?;
        let answer = handle(node, env, buffer);
        let outcome = answer.outcome;
        if answer.is_empty() {
            note_reaction(answer.reaction, env);
            return Ok(outcome?);
        }
        let mut looped = Vec::new();
        carry_out(machine, &answer, &mut looped, env)?;
        if !looped.is_empty() {
            loop_back(machine, looped, buffer, env)?;
        }
        Ok(outcome?)
    })
}

fn loop_back(
    machine: &mut Machine,
    mut looped: Vec<NodeEnvelope>,
    buffer: &mut AnswerBuffer,
    env: &mut Environment,
) -> Outcome {
    let mut next = 0;
    while let (Some(&envelope), Some(node)) = (looped.get(next), &mut machine.replica.node) {
        let answer = handle_any(node, Input::Message(&envelope), buffer);
        env.note(Fact::Looped(envelope.message));
        carry_out(machine, &answer, &mut looped, env)?;
        if let Err(error) = answer.outcome {
            env.event.refusal = Some(error.into());
        }
        next += 1;
    }
    Ok(())
}

/// Envelopes to the node itself go to `looped`.
#[inline]
fn carry_out(
    machine: &mut Machine,
    answer: &Answer<'_>,
    looped: &mut Vec<NodeEnvelope>,
    env: &mut Environment,
) -> Outcome {
    if !answer.save.is_empty() {
        save(machine, answer.save, env)?;
    }
    note_reaction(answer.reaction, env);
    if matches!(answer.reaction, Reaction::Elected)
        && let Some(node) = machine.replica.status()
    {
        env.note(Fact::Elected(node.ballot));
    }
    for envelope in answer.send {
        if envelope.to == machine.id {
            looped.push(*envelope);
        } else {
            machine.replica.send(envelope.to, Payload::Core(envelope.message), env);
        }
    }
    if !answer.announce.is_empty() {
        machine.replica.tell_learners(answer.announce, env);
    }
    if !answer.apply.is_empty() {
        match env.deferred.as_mut().filter(|deferred| deferred.must_wait) {
            Some(deferred) => deferred.batch.decisions.extend(answer.apply),
            None => apply(machine, answer.apply, env),
        }
    }
    if let Some(peer) = answer.straggler {
        send_checkpoint(&machine.replica, peer, env);
    }
    Ok(())
}

/// The first rule to act is the event's.
#[inline]
fn note_reaction(reaction: Reaction, env: &mut Environment) {
    if matches!(env.event.reaction, Reaction::Idle) {
        env.event.reaction = reaction;
    }
}

fn save(machine: &mut Machine, records: &[Record], env: &mut Environment) -> Outcome {
    let Some(tag) = machine.state().map(|state| state.configuration) else { return Ok(()) };
    let mut written = false;
    let outcome = machine.write_durably(Write::Ordinary, env, |machine, env| {
        records.iter().for_each(|&record| machine.disk.write(tag, record, env));
        written = true;
    });
    if !written {
        env.event.facts.extend(records.iter().copied().map(Fact::LostWrite));
    }
    outcome
}

fn apply(machine: &mut Machine, decisions: &[Released<Entry>], env: &mut Environment) {
    decisions.iter().for_each(|&Released { slot, value }| machine.apply(slot, value, env));
    let replica = &machine.replica;
    let saved = replica.status().map_or(0, |node| node.memory_floor);
    if replica.checkpoint_slot() >= saved + CHECKPOINT_EVERY_SLOTS {
        save_checkpoint(machine, env);
    }
}

/// Saves a checkpoint, tells the node, and returns its slot.
fn save_checkpoint(machine: &mut Machine, env: &mut Environment) -> Slot {
    let Some(checkpoint) = machine.fresh_checkpoint() else { return 0 };
    let slot = checkpoint.applied;
    machine.disk.save(checkpoint, env);
    if let Some(node) = &mut machine.replica.node
        && let Err(error) = node.note_checkpoint(Checkpoint::Saved(slot))
    {
        env.event.refusal = Some(error.into());
    }
    slot
}
