//! The two groups of voters that matter most at a step.
//!
//! Promises are those that their proposer has counted, since only those let it lead. Votes are the
//! observer's, since a value is chosen whether or not anybody has counted them.

use stopsign_core::{Ballot, NodeId, Quorums, Reaction, Role, Slot};
use stopsign_world::catalog::{ConfigurationKey, Entry};
use stopsign_world::event::Fact;
use stopsign_world::host::Machine;
use stopsign_world::observer::Tally;
use stopsign_world::world::World;

use super::field::Value;
use crate::picture::hue::Hue;
use crate::picture::mark::Mark;

/// A quorum, or as much of one as there is so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Quorum {
    /// Indexes of nodes. Once it is complete, those that made it so.
    pub members: Vec<usize>,
    pub is_complete: bool,
    /// Such as `2 of 3 chose x`, and the same in fewer words.
    pub claim: [String; 2],
    pub mark: Option<Mark>,
    /// The slot, if any, and the ballot; then its size, where that is no majority.
    pub details: Vec<String>,
    /// The CSS class that colours it.
    pub colour: &'static str,
    configuration: ConfigurationKey,
}

impl Quorum {
    fn of_promises(proposer: &Machine, world: &World) -> Option<Self> {
        let node = proposer.node()?;
        let members = node.promisers().into_iter().filter_map(|id| world.index_of(id)).collect();
        let own = Self::new(
            members,
            proposer.state()?.configuration,
            node.ballot,
            |both| both.read,
            world,
        );
        let share = &own.claim[0];
        Some(Self {
            claim: [format!("{} has {share} promises", proposer.id), format!("{share} promises")],
            ..own
        })
    }

    fn of_votes(tally: &Tally, slot: Slot, world: &World) -> Self {
        let is_complete = tally.chosen_in.is_some();
        let set = if is_complete { tally.quorum } else { tally.voters };
        let members = (0..world.machines().len()).filter(|&index| set.contains(index)).collect();
        let mut own =
            Self::new(members, tally.configuration, tally.ballot, |both| both.write, world);
        own.details.insert(0, format!("slot {slot}"));
        let Value { mark, text, .. } = Value::entry(tally.entry, slot, world);
        let [deed, brief] = if is_complete { ["chose"; 2] } else { ["voted for", "voted"] };
        let claim =
            [format!("{} {deed} {text}", own.claim[0]), format!("{} {brief}", own.claim[0])];
        Self { is_complete, claim, mark, colour: mark.map_or(own.colour, Mark::colour), ..own }
    }

    /// Its claim is only the tally as yet.
    fn new(
        members: Vec<usize>,
        configuration: ConfigurationKey,
        ballot: Ballot,
        size: fn(Quorums) -> u16,
        world: &World,
    ) -> Self {
        let membership = &world.catalog().configuration(configuration).membership;
        let (voters, needed) = (membership.ids().len(), size(membership.quorums()));
        let mut details = vec![format!("ballot {ballot}")];
        if membership.quorums() != Quorums::majorities(voters) {
            details.push(format!("needs {needed}"));
        }
        Self {
            is_complete: members.len() >= needed.into(),
            claim: [format!("{} of {voters}", members.len()), String::new()],
            members,
            mark: None,
            details,
            colour: Hue::of(configuration, world).class(),
            configuration,
        }
    }

    /// `2 of 3 chose x · slot 1 · ballot 1.1`.
    pub fn description(&self) -> String {
        format!("{} · {}", self.claim[0], self.details.join(" · "))
    }
}

/// The one that is being gathered, and before it the one of its configuration that it must meet.
pub(super) fn quorums(slot: Slot, world: &World) -> Vec<Quorum> {
    let choices = &world.observer().choices;
    let tallies = choices.tallies(slot).filter(|tally| tally.ballot != Ballot::NONE);
    let rank = |machine: &Machine| {
        let node =
            machine.node().filter(|node| node.role != Role::Follower && !world.is_recorded());
        node.map(|node| (machine.configuration_id(), node.ballot))
    };
    let proposers = world.machines().filter_map(|machine| Some((rank(machine)?, machine)));
    let highest_but = |left_out: Option<NodeId>| {
        let rest = proposers.clone().filter(|(_, machine)| Some(machine.id) != left_out);
        rest.reduce(|one, other| if other.0 > one.0 { other } else { one })
    };
    let event = world.event();
    let is_phase_one = matches!(event.reaction, Reaction::Campaigned | Reaction::Gathered)
        || event.facts.iter().any(|fact| matches!(fact, Fact::Elected(_)));
    let acting =
        proposers.clone().find(|(_, machine)| is_phase_one && event.machine == Some(machine.id));
    // Once the slot has a vote in its ballot, a proposer's phase one is history.
    let in_phase_one = acting.or_else(|| {
        highest_but(None).filter(|(rank, _)| {
            tallies.clone().all(|tally| (tally.configuration.id, tally.ballot) < *rank)
        })
    });
    let rival = in_phase_one.and_then(|(_, machine)| highest_but(Some(machine.id)));
    let latest = tallies.clone().next();

    let promises = |proposer: Option<(_, &Machine)>| Quorum::of_promises(proposer?.1, world);
    let votes = |tally: Option<&Tally>| Some(Quorum::of_votes(tally?, slot, world));
    let Some(first) = promises(in_phase_one).or_else(|| votes(latest)) else { return Vec::new() };
    let own = first.configuration;
    let others = || {
        let skipped = usize::from(in_phase_one.is_none());
        tallies.clone().skip(skipped).filter(move |tally| tally.configuration == own)
    };
    // Under load, a second quorum for every slot would only flicker.
    let neighbour = || {
        latest.filter(|tally| first.is_complete && matches!(tally.entry, Entry::Value(_)))?;
        let before = Quorum::of_votes(choices.first_choice(own, slot - 1)?, slot - 1, world);
        (before.members != first.members).then_some(before)
    };
    let second =
        votes(others().filter(|tally| tally.chosen_in.is_some()).last())
            .or_else(|| promises(rival).filter(|rival| rival.configuration == own))
            .or_else(|| {
                votes(others().find(|tally| {
                    in_phase_one.is_none_or(|((_, ballot), _)| tally.ballot != ballot)
                }))
            })
            .or_else(neighbour)
            .map(|second| match second.colour == first.colour {
                true => Quorum { colour: Hue::default().class(), ..second },
                false => second,
            });
    second.into_iter().chain([first]).collect()
}
