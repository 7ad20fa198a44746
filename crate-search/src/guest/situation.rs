//! Coarse descriptions of a world of guests, from what they show and report.

use stopsign_core::{Role, Slot};
use stopsign_world::catalog::Entry;
use stopsign_world::node::NodeView;
use stopsign_world::world::World;

/// Only the latest slots are described.
const LATEST: usize = 3;

/// A slot on which the voters differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Situation {
    voters: usize,
    is_decided: bool,
    /// How many hold the decided value, or else the commonest.
    agreeing: usize,
    differing: usize,
    /// Whether a node that claims to lead holds another value, and whether one holds none.
    leader_differs: bool,
    leader_lacks: bool,
}

pub(super) fn situations(world: &World) -> Vec<Situation> {
    let latest = world.observer().log.latest_epoch().configuration.core_id();
    let nodes = world.machines().filter(|machine| machine.guest().is_some());
    let nodes = Vec::from_iter(
        nodes.filter_map(|machine| machine.node()).filter(|node| node.configuration == latest),
    );
    let highest = nodes.iter().map(|node| node.highest_used_slot).max().unwrap_or(0);
    (1..=highest).rev().filter_map(|slot| of_slot(world, &nodes, slot)).take(LATEST).collect()
}

fn of_slot(world: &World, nodes: &[NodeView<'_>], slot: Slot) -> Option<Situation> {
    let held = Vec::from_iter(nodes.iter().map(|node| node.held(slot).map(|held| held.value)));
    let holders = |entry: Entry| held.iter().filter(|&&other| other == Some(entry)).count();
    let decided = world.observer().choices.chosen(slot).next().map(|tally| tally.entry);
    let main = decided.or(held.iter().flatten().copied().max_by_key(|&entry| holders(entry)))?;
    let (agreeing, voters) = (holders(main), nodes.first()?.membership().ids().len());
    let differing = held.iter().flatten().count() - agreeing;
    let mut leaders = nodes.iter().zip(&held).filter(|(node, _)| node.role == Role::Leader);
    let leader_lacks = leaders.clone().any(|(_, held)| held.is_none());
    let leader_differs = leaders.any(|(_, held)| held.is_some_and(|entry| entry != main));
    let is_decided = decided.is_some();
    let is_tense = differing > 0 || is_decided && (leader_lacks || agreeing <= voters / 2);
    is_tense.then_some(Situation {
        voters,
        is_decided,
        agreeing,
        differing,
        leader_differs,
        leader_lacks,
    })
}
