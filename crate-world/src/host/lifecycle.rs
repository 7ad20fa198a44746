//! Booting, and passing from one configuration to the next.

use std::rc::Rc;

use stopsign_core::{Error, NodeId};

use super::contacts::Contacts;
use super::driver;
use super::elections::{Elector, Succession};
use super::environment::{Environment, Halt, Outcome};
use super::machine::{Machine, Write};
use super::replica::Replica;
use super::syncs::DiskWrite;
use crate::catalog::ConfigurationKey;
use crate::event::{Fact, Record, Refusal, Source};
use crate::node::{Checkpoint, Input};
use crate::rule::Rule;
use crate::store::{PastHandover, State};

/// Starts a member of the first configuration.
pub(super) fn found(
    machine: &mut Machine,
    first: ConfigurationKey,
    env: &mut Environment,
) -> Outcome {
    let state = State::first(first);
    machine.disk.checkpoint = Some(state.clone());
    start_from(machine, state, &[], env)?;
    machine.contacts.assume_all_heard(&machine.replica, env);
    Ok(())
}

pub(super) fn boot(machine: &mut Machine, env: &mut Environment) -> Outcome {
    if machine.is_wiped && env.enforces(Rule::NewIdAfterWipe) {
        return Err(Halt::Refused(Refusal::UnknownNode));
    }
    if let Some(checkpoint) = machine.disk.checkpoint.clone() {
        let saved = machine.disk.records_after(&checkpoint);
        start_from(machine, checkpoint, &saved, env)?;
        note_loaded(machine, Source::Disk, env);
        machine.contacts.announce(&machine.replica, env);
    }
    (machine.is_up, machine.is_wiped) = (true, false);
    resume(machine, env)
}

/// Enters the next configuration from its own state. By hand, it must be named there.
pub(super) fn hand_over(machine: &mut Machine, by_hand: bool, env: &mut Environment) -> Outcome {
    let replica = &machine.replica;
    let removed = replica.state.is_some() && replica.node.is_none();
    let undecided =
        if removed { Error::NotMember.into() } else { Halt::Refused(Refusal::NotDecided) };
    let ((stop_slot, next), mut state) =
        replica.stop_sign_to_act_on(env).zip(replica.state.clone()).ok_or(undecided)?;
    if by_hand {
        require_named(machine.id, next, env)?;
    }
    state.handovers.push_front_mut(PastHandover { from: state.configuration, stop_slot });
    (state.applied, state.configuration) = (stop_slot, next);
    enter(machine, state, Source::Handover, env)?;
    require_named(machine.id, next, env)
}

/// By hand: enters the configuration of a peer's checkpoint.
pub(super) fn hand_over_from(
    machine: &mut Machine,
    peer: NodeId,
    checkpoint: Option<State>,
    env: &mut Environment,
) -> Outcome {
    // A joiner has no configuration, so the checkpoint must be later than the one that invited it.
    let own = machine.state().map_or(machine.invited_from, |state| state.configuration.id);
    let checkpoint = checkpoint
        .filter(|checkpoint| checkpoint.configuration.id > own)
        .ok_or(Halt::Refused(Refusal::NotDecided))?;
    require_named(machine.id, checkpoint.configuration, env)?;
    install(machine, peer, checkpoint, env)
}

/// Takes a peer's checkpoint, if it is ahead.
pub(super) fn install(
    machine: &mut Machine,
    from: NodeId,
    mut checkpoint: State,
    env: &mut Environment,
) -> Outcome {
    let left = machine.configuration_id();
    let same_configuration = checkpoint.configuration.id == left;
    if !env.enforces(Rule::ClientsInCheckpoint) {
        checkpoint.forget_clients();
    }
    if left == 0 && !env.enforces(Rule::StateTransfer) {
        checkpoint.forget_values();
    }
    let ahead = machine.state().is_none_or(|own| checkpoint.is_ahead_of(own));
    // Only a voter has promises to lose. A learner that started afresh would ask every voter for
    // another checkpoint, without end.
    let starts_again = !env.enforces(Rule::StartOnce) && machine.replica.is_voter();
    if same_configuration && machine.guest().is_some() && !starts_again {
        // It catches up by its own protocol.
        Ok(())
    } else if ahead && same_configuration {
        catch_up(machine, checkpoint, from, env)
    } else if ahead || (same_configuration && starts_again) {
        enter(machine, checkpoint, Source::Entered { from, left }, env)
    } else {
        Ok(())
    }
}

fn require_named(id: NodeId, configuration: ConfigurationKey, env: &Environment) -> Outcome {
    let named = env.catalog.configuration(configuration).names(id);
    if named { Ok(()) } else { Err(Error::NotMember.into()) }
}

/// Saving the checkpoint is the commit point: a crash leaves the machine wholly on one side.
fn enter(machine: &mut Machine, state: State, source: Source, env: &mut Environment) -> Outcome {
    machine.write_durably(Write::Handover, env, |machine, env| {
        machine.disk.begin_configuration(state.clone(), env);
    })?;
    start_from(machine, state, &[], env)?;
    note_loaded(machine, source, env);
    machine.contacts.announce(&machine.replica, env);
    env.release_after_handover(machine.id, machine.configuration_id());
    if env.enforces(Rule::QuickSuccession) && !env.setup.manual_handover {
        machine.succession = succession_of(machine, source, env).map(Box::new);
    }
    if machine.guest().is_some() { resume(machine, env) } else { Ok(()) }
}

fn succession_of(machine: &Machine, source: Source, env: &Environment) -> Option<Succession> {
    let configuration = machine.replica.configuration()?;
    let previous = env.catalog.configuration(machine.state()?.handovers.first()?.from);
    let is_new = |&id: &NodeId| source == Source::Handover && !previous.names(id);
    let newcomers = configuration.members().filter(is_new).collect();
    let is_in_line = machine.can_campaign() && !machine.only_proposes();
    Some(Succession::new(machine.id, configuration, newcomers, is_in_line, env.now))
}

/// The promise and the votes above the checkpoint stay: others may have counted on them.
fn catch_up(machine: &mut Machine, state: State, from: NodeId, env: &mut Environment) -> Outcome {
    let slot = state.applied;
    machine.write_durably(Write::Ordinary, env, |machine, env| {
        machine.disk.save(state.clone(), env);
        let anchor = Record::Trim { trim_id: slot, trim_slot: slot };
        machine.disk.submit(DiskWrite::Anchor(state.configuration, anchor), env);
    })?;
    machine.replica.adopt(state, &env.catalog);
    machine.gateway.forget_review();
    note_loaded(machine, Source::CaughtUp { from }, env);
    if let Some(node) = &mut machine.replica.node {
        node.note_checkpoint(Checkpoint::Installed(slot))?;
    }
    resume(machine, env)
}

/// Applies what the node, if there is one, knows to be chosen above the checkpoint.
fn resume(machine: &mut Machine, env: &mut Environment) -> Outcome {
    if machine.replica.node.is_some() { driver::ask(machine, Input::Resume, env) } else { Ok(()) }
}

/// The gateway's calls carry over.
fn start_from(machine: &mut Machine, state: State, saved: &[Record], env: &Environment) -> Outcome {
    machine.replica = Replica::start(machine.id, state, saved, &env.setup, &env.catalog)?;
    machine.gateway.forget_review();
    (machine.contacts, machine.succession) = (Contacts::default(), None);
    let has_elections =
        machine.guest().is_none() && (machine.replica.is_voter() || machine.only_proposes());
    machine.elector =
        has_elections.then(|| Box::new(Elector::new(machine.id, &env.setup, env.now)));
    machine.adopt_timeout(env);
    Ok(())
}

fn note_loaded(machine: &Machine, source: Source, env: &mut Environment) {
    if let Some(state) = machine.state() {
        env.note(Fact::Loaded(Rc::new(state.clone()), source));
    }
}
