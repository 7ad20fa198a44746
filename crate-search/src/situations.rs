//! Coarse descriptions of a world, by which the search tells an unusual run from a common one.
//! None is held to be better or worse than another.

use stopsign_core::{Role, Slot, SlotState};
use stopsign_world::catalog::{CallId, ConfigurationKey};
use stopsign_world::envelope::{Message, Payload};
use stopsign_world::fingerprint::fingerprint;
use stopsign_world::host::{Machine, Standing};
use stopsign_world::node::NodeView;
use stopsign_world::world::World;

/// Only the latest slots and calls are described.
const LATEST: usize = 4;

pub(super) fn situations(world: &World) -> Vec<u64> {
    let slots = (1..=world.observer().choices.highest_slot()).rev().take(LATEST);
    let calls = world.catalog().calls().rev().take(LATEST);
    let slots = slots.filter_map(|slot| of_slot(world, slot));
    slots.chain(calls.filter_map(|(id, _)| of_call(world, id))).chain(of_leaders(world)).collect()
}

/// For rival leaders of the latest configuration: whether the newest has the promises of a read
/// quorum, of more or of fewer.
fn of_leaders(world: &World) -> Option<u64> {
    let latest = world.observer().log.latest_epoch().configuration;
    let nodes = nodes_in(world, latest);
    let leaders = nodes.clone().filter(|node| node.role == Role::Leader);
    let newest = leaders.clone().max_by_key(|node| node.ballot).filter(|_| leaders.count() > 1)?;
    let followers = nodes.filter(|node| node.promised >= newest.ballot).count();
    let (voters, read) = (newest.membership().ids().len(), newest.membership().quorums().read);
    Some(fingerprint(("leaders", voters, followers.cmp(&read.into()))))
}

fn nodes_in(
    world: &World,
    configuration: ConfigurationKey,
) -> impl Iterator<Item = NodeView<'_>> + Clone {
    let nodes = world.machines().filter_map(Machine::node);
    nodes.filter(move |node| node.configuration == configuration.core_id())
}

/// For a slot whose decision no voter knows: whether a write quorum holds the chosen value, or
/// more or fewer; how many hold another; and whether another is on its way.
fn of_slot(world: &World, slot: Slot) -> Option<u64> {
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
    let margin = agreeing.cmp(&membership.quorums().write);
    Some(fingerprint(("slot", membership.ids().len(), margin, differing.min(2), is_contested)))
}

/// For a write that has taken effect: whether it is still on its way, how many machines have it in
/// a checkpoint, and whether anybody leads.
fn of_call(world: &World, id: CallId) -> Option<u64> {
    let (slot, _) = world.observer().calls.get(id).took_effect?;
    let mut payloads = world.network().envelopes().map(|envelope| &envelope.payload);
    let is_in_flight = payloads.any(|it| matches!(*it, Payload::Forward(call) if call == id));
    let checkpoints = world.machines().filter_map(|machine| machine.disk.checkpoint.as_ref());
    let saved = checkpoints.filter(|checkpoint| checkpoint.applied >= slot).count();
    let has_leader = world.machines().any(|machine| machine.standing() == Standing::Leader);
    Some(fingerprint(("call", is_in_flight, saved.min(2), has_leader)))
}
