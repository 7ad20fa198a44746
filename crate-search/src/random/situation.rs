//! Coarse descriptions of a world, by which the search tells an unusual run from a common one.
//! They sort very different worlds into a few classes, and none is held to be better than another.

use std::cmp::Ordering;

use stopsign_core::{Role, Slot, SlotState};
use stopsign_world::catalog::{CallId, ConfigurationKey};
use stopsign_world::envelope::{Message, Payload};
use stopsign_world::host::{Machine, Standing};
use stopsign_world::node::NodeView;
use stopsign_world::world::World;

/// Only the latest slots and calls are described.
const LATEST: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Situation {
    /// The latest configuration has several leaders.
    RivalLeaders {
        voters: usize,
        /// How the promises to the newest compare with a read quorum.
        promises: Ordering,
    },
    /// A slot is chosen, and no voter knows.
    UnknownChoice {
        voters: usize,
        /// How the holders of the chosen value compare with a write quorum.
        agreeing: Ordering,
        /// How many hold another value, up to 2.
        differing: usize,
        /// An `accept` for another value is in flight.
        is_contested: bool,
    },
    /// A write has taken effect.
    Written {
        is_in_flight: bool,
        /// How many machines have it in a checkpoint, up to 2.
        saved: usize,
        has_leader: bool,
    },
}

pub(super) fn situations(world: &World) -> Vec<Situation> {
    let slots = (1..=world.observer().choices.highest_slot()).rev().take(LATEST);
    let calls = world.catalog().calls().rev().take(LATEST);
    let slots = slots.filter_map(|slot| of_slot(world, slot));
    slots.chain(calls.filter_map(|(id, _)| of_call(world, id))).chain(of_leaders(world)).collect()
}

fn of_leaders(world: &World) -> Option<Situation> {
    let latest = world.observer().log.latest_epoch().configuration;
    let nodes = nodes_in(world, latest);
    let leaders = nodes.clone().filter(|node| node.role == Role::Leader);
    let newest = leaders.clone().max_by_key(|node| node.ballot).filter(|_| leaders.count() > 1)?;
    let followers = nodes.filter(|node| node.promised >= newest.ballot).count();
    let (voters, read) = (newest.membership().ids().len(), newest.membership().quorums().read);
    Some(Situation::RivalLeaders { voters, promises: followers.cmp(&read.into()) })
}

fn nodes_in(
    world: &World,
    configuration: ConfigurationKey,
) -> impl Iterator<Item = NodeView<'_>> + Clone {
    let nodes = world.machines().filter_map(Machine::node);
    nodes.filter(move |node| node.configuration == configuration.core_id())
}

fn of_slot(world: &World, slot: Slot) -> Option<Situation> {
    let choice = world.observer().choices.chosen(slot).next()?;
    let membership = &world.catalog().configuration(choice.configuration).membership;
    let (mut agreeing, mut differing) = (0u16, 0);
    for held in nodes_in(world, choice.configuration).filter_map(|node| node.held(slot)) {
        match held.state {
            SlotState::Chosen => return None,
            SlotState::Voted if held.value == choice.entry => agreeing += 1,
            SlotState::Voted => differing += 1,
            SlotState::Empty => {}
        }
    }
    let is_contested = world.network().envelopes().any(|envelope| {
        matches!(envelope.payload, Payload::Core(Message::Accept { slot: at, value, .. })
            if at == slot && value != choice.entry)
    });
    Some(Situation::UnknownChoice {
        voters: membership.ids().len(),
        agreeing: agreeing.cmp(&membership.quorums().write),
        differing: differing.min(2),
        is_contested,
    })
}

fn of_call(world: &World, id: CallId) -> Option<Situation> {
    let (slot, _) = world.observer().calls.get(id).took_effect?;
    let mut payloads = world.network().envelopes().map(|envelope| &envelope.payload);
    let is_in_flight =
        payloads.any(|payload| matches!(*payload, Payload::Forward(call) if call == id));
    let checkpoints = world.machines().filter_map(|machine| machine.disk.checkpoint.as_ref());
    let saved = checkpoints.filter(|checkpoint| checkpoint.applied >= slot).count();
    let has_leader = world.machines().any(|machine| machine.standing() == Standing::Leader);
    Some(Situation::Written { is_in_flight, saved: saved.min(2), has_leader })
}
