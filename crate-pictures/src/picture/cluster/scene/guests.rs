//! What the picture says of somebody else's node: only what that node shows of itself.

use stopsign_core::{NodeId, Role, Slot, SlotState};
use stopsign_words::narrate::guest_ballot;
use stopsign_world::host::Machine;
use stopsign_world::world::World;

use super::field::{Field, Value};

/// Its ballot, its latest vote that is still open, how far it has decided, and whom it follows.
pub(super) fn guest_fields(machine: &Machine, world: &World) -> Vec<Field> {
    let Some(node) = machine.node() else { return Vec::new() };
    let open = |slot: Slot| node.held(slot).filter(|held| held.state == SlotState::Voted);
    let fields = [
        guest_ballot(machine).map(|ballot| Field::new("ballot", "ballot", Value::of(ballot))),
        open(node.highest_used_slot)
            .map(|held| Field::vote(held.slot, Value::entry(held.value, held.slot, world), world)),
        (node.prefix > 0).then(|| Field::new("decided to slot", "at slot", Value::of(node.prefix))),
        node.leader_hint
            .filter(|&id| id != node.id)
            .map(|id| Field::new("follows", "follows", Value::of(world.names().of(id)))),
        preferred_leader(machine, world)
            .map(|id| Field::new("most follow", "most follow", Value::of(world.names().of(id)))),
    ];
    fields.into_iter().flatten().collect()
}

/// The rival of a leader that most voters follow. A guest's ballots are text, and have no order.
pub(super) fn preferred_leader(machine: &Machine, world: &World) -> Option<NodeId> {
    machine.guest()?;
    let own = machine.node().filter(|node| node.role == Role::Leader)?;
    let voters = world.catalog().configuration(machine.state()?.configuration).voters().len();
    let nodes = || {
        let nodes = world.machines().filter_map(Machine::node);
        nodes.filter(|node| node.configuration == own.configuration)
    };
    let following = |id| nodes().filter(|node| node.leader_hint == Some(id)).count();
    let rivals = nodes().filter(|node| node.role == Role::Leader && node.id != own.id);
    rivals.map(|node| node.id).find(|&id| 2 * following(id) > voters)
}
