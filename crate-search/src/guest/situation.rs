//! Coarse descriptions of a world of guests, from what they show and report.

use stopsign_core::{NodeId, Role, Slot, SlotState};
use stopsign_world::catalog::Entry;
use stopsign_world::host::Machine;
use stopsign_world::node::NodeView;
use stopsign_world::world::World;

/// Only the latest slots are looked at.
const LATEST: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Situation {
    /// The voters differ on a slot.
    Contest {
        voters: usize,
        is_decided: bool,
        /// How many hold the decided value, or else the commonest.
        agreeing: usize,
        /// Up to 2.
        differing: usize,
        /// Whether a node that claims to lead holds another value.
        leader_differs: bool,
    },
    /// Several claim to lead.
    Rivals { voters: usize, share_a_ballot: bool },
    /// A slot is empty below one that is not.
    Gap,
}

/// What a voter has in a slot, from the least informed to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stance {
    Differs,
    Lacks,
    Agrees,
    Knows,
}

/// How the voters stand to the decided value of a slot, or else to the commonest.
pub(super) struct Contest {
    pub slot: Slot,
    pub is_decided: bool,
    pub stances: Vec<(NodeId, Stance)>,
}

fn voters(world: &World) -> Vec<NodeView<'_>> {
    let latest = world.observer().log.latest_epoch().configuration.core_id();
    let nodes =
        world.machines().filter(|machine| machine.guest().is_some()).filter_map(Machine::node);
    nodes.filter(|node| node.configuration == latest).collect()
}

/// The latest slots that anybody holds and no majority knows, latest first.
pub(super) fn contests(world: &World) -> Vec<Contest> {
    let (nodes, epoch) = (voters(world), world.observer().log.latest_epoch());
    let highest = nodes.iter().map(|node| node.highest_used_slot).max().unwrap_or(0);
    let highest = highest.max(world.observer().choices.highest_slot());
    let slots = (epoch.start + 1..=highest).rev().take(LATEST);
    let contests = slots.filter_map(|slot| Contest::of(world, &nodes, slot));
    contests.filter(|contest| 2 * contest.count(Stance::Knows) < nodes.len()).collect()
}

impl Contest {
    fn of(world: &World, nodes: &[NodeView<'_>], slot: Slot) -> Option<Self> {
        let held = Vec::from_iter(nodes.iter().map(|node| node.held(slot)));
        let values = held.iter().flatten().map(|held| held.value);
        let holders = |&entry: &Entry| values.clone().filter(|&other| other == entry).count();
        let decided = world.observer().choices.chosen(slot).next().map(|tally| tally.entry);
        let main = decided.or(values.clone().max_by_key(holders))?;
        let stances = nodes.iter().zip(&held).map(|(node, held)| match held {
            None => (node.id, Stance::Lacks),
            Some(held) if held.value != main => (node.id, Stance::Differs),
            Some(held) if held.state == SlotState::Chosen => (node.id, Stance::Knows),
            Some(_) => (node.id, Stance::Agrees),
        });
        Some(Self { slot, is_decided: decided.is_some(), stances: stances.collect() })
    }

    /// Those that hold the value, and do not know it to be decided.
    pub fn holders(&self) -> impl Iterator<Item = NodeId> {
        self.stances.iter().filter(|&&(_, stance)| stance == Stance::Agrees).map(|&(id, _)| id)
    }

    fn count(&self, stance: Stance) -> usize {
        self.stances.iter().filter(|&&(_, own)| own == stance).count()
    }

    fn situation(&self, world: &World) -> Option<Situation> {
        let leads = |id| world.machine(id).is_some_and(Machine::is_proposer);
        let (voters, is_decided) = (self.stances.len(), self.is_decided);
        let (agreeing, differing) = (
            self.count(Stance::Agrees) + self.count(Stance::Knows),
            self.count(Stance::Differs).min(2),
        );
        let leader_differs =
            self.stances.iter().any(|&(id, own)| own == Stance::Differs && leads(id));
        (differing > 0 || is_decided && 2 * agreeing <= voters).then_some(Situation::Contest {
            voters,
            is_decided,
            agreeing,
            differing,
            leader_differs,
        })
    }
}

pub(super) fn situations(world: &World) -> Vec<Situation> {
    let (nodes, contests) = (voters(world), contests(world));
    let ballot = |node: &NodeView<'_>| world.machine(node.id)?.guest()?.show()?.ballot.as_deref();
    let ballots = Vec::from_iter(nodes.iter().filter(|node| node.role == Role::Leader).map(ballot));
    let share_a_ballot = (1..ballots.len())
        .any(|index| ballots[index].is_some() && ballots[..index].contains(&ballots[index]));
    let rivals =
        (ballots.len() > 1).then_some(Situation::Rivals { voters: nodes.len(), share_a_ballot });
    let has_gap = |node: &NodeView<'_>| {
        node.highest_used_slot > node.prefix && node.held(node.prefix + 1).is_none()
    };
    let gap = nodes.iter().any(has_gap).then_some(Situation::Gap);
    contests
        .iter()
        .filter_map(|contest| contest.situation(world))
        .chain(rivals)
        .chain(gap)
        .collect()
}
