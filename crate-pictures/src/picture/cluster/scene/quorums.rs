//! The two groups of voters that matter most at a step.
//!
//! They are what is so, whether or not any proposer has heard of it yet. What a proposer has counted
//! is on its card.

use stopsign_core::{Ballot, NodeId, Quorums, Reaction, Role, Slot};
use stopsign_world::catalog::{ConfigurationKey, Entry};
use stopsign_world::envelope::{Message, Payload};
use stopsign_world::event::{Fact, Record};
use stopsign_world::host::Machine;
use stopsign_world::node::NodeView;
use stopsign_world::observer::Tally;
use stopsign_world::setup::Topic;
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
    ballot: Ballot,
}

impl Quorum {
    /// Those who elected a leader, or who have promised a candidate so far.
    fn of_promises(proposer: &Machine, world: &World) -> Option<Self> {
        let shows_ballots = world.setup().shows(Topic::Ballots);
        let node = proposer.node().filter(|node| shows_ballots || node.role != Role::Leader)?;
        let (counted, leads) = (node.promisers(), node.role == Role::Leader);
        let is_bound = |voter: NodeView<'_>| {
            (voter.configuration, voter.highest_promise()) == (node.configuration, node.ballot)
        };
        let is_member = |machine: &Machine| {
            counted.contains(&machine.id)
                || !leads && machine.node().is_some_and(|voter| voter.is_voter && is_bound(voter))
        };
        let members = world.machines().enumerate().filter(|(_, machine)| is_member(machine));
        let members = members.map(|(index, _)| index).collect();
        let own = Self::new(
            members,
            proposer.state()?.configuration,
            node.ballot,
            |both| both.read,
            world,
        );
        let deed = match (leads, shows_ballots) {
            (true, _) => "elected",
            (false, true) => "promised",
            (false, false) => "answered",
        };
        let brief = format!("{} {deed}", own.claim[0]);
        Some(Self { claim: [format!("{brief} {}", world.names().of(proposer.id)), brief], ..own })
    }

    fn of_votes(tally: &Tally, slot: Slot, world: &World) -> Self {
        let is_complete = tally.chosen_in.is_some();
        let set = if is_complete { tally.quorum } else { tally.voters };
        let members = (0..world.machines().len()).filter(|&index| set.contains(index)).collect();
        let mut own =
            Self::new(members, tally.configuration, tally.ballot, |both| both.write, world);
        if world.setup().shows(Topic::Slots) {
            own.details.insert(0, format!("slot {slot}"));
        }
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
        let mut details =
            Vec::from_iter(world.setup().shows(Topic::Ballots).then(|| format!("ballot {ballot}")));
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
            ballot,
        }
    }

    /// `2 of 3 chose x · slot 1 · ballot 1.1`.
    pub fn description(&self) -> String {
        self.details.iter().fold(self.claim[0].clone(), |told, detail| told + " · " + detail)
    }
}

/// The one that is being gathered, and before it the one of its configuration that it must meet.
pub(super) fn quorums(slot: Slot, world: &World) -> Vec<Quorum> {
    let choices = &world.observer().choices;
    let tallies = choices.tallies(slot).filter(|tally| tally.ballot != Ballot::NONE);
    let votes = |tally: Option<&Tally>| Some(Quorum::of_votes(tally?, slot, world));
    let (candidate, latest) = (in_phase_one(slot, world), latest_tally(slot, world));
    let promises = candidate.and_then(|machine| Quorum::of_promises(machine, world));
    let candidate = candidate.filter(|_| promises.is_some());
    let Some(first) = promises.or_else(|| votes(latest)) else { return Vec::new() };
    let own = first.configuration;
    let mut others =
        tallies.filter(|tally| tally.configuration == own && tally.ballot != first.ballot);
    let rival = || {
        let rival = highest_proposer(world, Some(candidate?.id))?;
        Quorum::of_promises(rival, world).filter(|rival| rival.configuration == own)
    };
    // Under load, a second quorum for every slot would only flicker.
    let neighbour = || {
        latest.filter(|tally| first.is_complete && matches!(tally.entry, Entry::Value(_)))?;
        let before = Quorum::of_votes(choices.first_choice(own, slot - 1)?, slot - 1, world);
        (before.members != first.members).then_some(before)
    };
    let second = votes(others.clone().filter(|tally| tally.chosen_in.is_some()).last())
        .or_else(rival)
        .or_else(|| votes(others.next()))
        .or_else(neighbour)
        .map(|second| match second.colour == first.colour {
            true => Quorum { colour: Hue::default().class(), ..second },
            false => second,
        });
    second.into_iter().chain([first]).collect()
}

/// Of a leader or candidate, by which it outranks others.
fn rank(machine: &Machine, world: &World) -> Option<(u32, Ballot)> {
    let node = machine.node().filter(|node| node.role != Role::Follower && !world.is_recorded())?;
    Some((machine.configuration_id(), node.ballot))
}

fn highest_proposer(world: &World, left_out: Option<NodeId>) -> Option<&Machine> {
    let machines = world.machines().filter(|machine| Some(machine.id) != left_out);
    let ranked = machines.filter_map(|machine| Some((rank(machine, world)?, machine)));
    Some(ranked.reduce(|one, other| if other.0 > one.0 { other } else { one })?.1)
}

/// The proposer whose phase one this step belongs to, or else the highest if it has yet to ask for
/// votes in `slot`. A step that casts a vote for another is about that vote.
fn in_phase_one(slot: Slot, world: &World) -> Option<&Machine> {
    let event = world.event();
    let has = |test: fn(&Fact) -> bool| event.facts.iter().any(test);
    let acting = match event.reaction {
        Reaction::Campaigned | Reaction::Gathered => event.machine,
        Reaction::Promised => event.envelope().map(|prepare| prepare.from),
        _ if has(|fact| matches!(fact, Fact::Elected(_))) => event.machine,
        _ if has(|fact| matches!(fact, Fact::Wrote(_, Record::Vote { .. }))) => return None,
        _ => None,
    };
    let acting =
        acting.and_then(|id| world.machine(id)).filter(|machine| rank(machine, world).is_some());
    acting.or_else(|| {
        let highest = highest_proposer(world, None)?;
        let mut tallies = world.observer().choices.tallies(slot);
        let is_new = tallies
            .all(|tally| Some((tally.configuration.id, tally.ballot)) < rank(highest, world));
        (is_new && highest.node()?.votes_counted(slot).is_none()).then_some(highest)
    })
}

/// That of the vote which this step casts or reports, or else the last to begin or to choose.
fn latest_tally(slot: Slot, world: &World) -> Option<&Tally> {
    let ballot = match world.event().envelope().map(|envelope| &envelope.payload) {
        Some(&Payload::Core(Message::Accept { ballot, .. } | Message::Accepted { ballot, .. })) => {
            ballot
        }
        _ => Ballot::NONE,
    };
    let tallies =
        world.observer().choices.tallies(slot).filter(|tally| tally.ballot != Ballot::NONE);
    let news = |tally: &Tally| {
        (
            tally.configuration.id,
            tally.ballot == ballot,
            tally.chosen_in.unwrap_or(tally.first_vote_in),
        )
    };
    tallies.reduce(|one, other| if news(other) > news(one) { other } else { one })
}
