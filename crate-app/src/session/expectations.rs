//! Turning a state into expectations, so that what was explored becomes a regression test.

use stopsign_core::{NodeId, Seal};
use stopsign_world::catalog::Entry;
use stopsign_world::host::Standing;
use stopsign_world::scenario::{CallClaim, Content, Expectation, NodeClaim};
use stopsign_world::world::World;

/// How many of the latest slots and calls are pinned.
const LATEST: usize = 3;

pub(super) fn describing(world: &World) -> Vec<Expectation> {
    let mut expectations = Vec::new();
    expectations.extend(world.refusal().map(|refusal| Expectation::Outcome(Some(refusal))));

    let sorts = [
        NodeClaim::Standing(Standing::Down),
        NodeClaim::Configuration(0),
        NodeClaim::Applied(0),
        NodeClaim::Seal(Seal::Open),
    ];
    let mut groups: Vec<(Vec<NodeId>, NodeClaim)> = Vec::new();
    for (sort, machine) in
        sorts.iter().flat_map(|sort| world.machines().map(move |machine| (sort, machine)))
    {
        let claim = sort.as_true_of(machine, world);
        match groups.iter_mut().find(|(_, known)| *known == claim) {
            Some((ids, _)) if ids.contains(&machine.id) => {}
            Some((ids, _)) => ids.push(machine.id),
            None => groups.push((vec![machine.id], claim)),
        }
    }
    expectations.extend(groups.into_iter().map(|(ids, claim)| Expectation::Node(ids, claim)));

    let (log, catalog) = (&world.observer().log, world.catalog());
    for slot in log.highest_slot().saturating_sub(LATEST as u64) + 1..=log.highest_slot() {
        let entry = log.get(slot).map(|applied| applied.entry);
        if !matches!(entry, Some(Entry::Call(_))) {
            expectations.push(Expectation::Log(slot, Content::of_entry(entry, world)));
        }
    }
    for (id, call) in catalog.calls().rev().take(LATEST) {
        let client = catalog.client_name(call.client);
        if catalog.latest_call_of(client) == Some(id) {
            expectations.push(Expectation::Call(client.into(), CallClaim::of(call.state, world)));
        }
    }
    let violations = world.observer().violations().iter();
    expectations.extend(violations.map(|it| Expectation::Violation(Some(it.check()))));
    expectations
}
