//! The parts of an expectation: what can be claimed of a count, a value, a call or a node.

use std::rc::Rc;

use stopsign_core::{Ballot, NodeId, Seal, Slot, SlotState};
use stopsign_world::catalog::{CallState, Datum, Entry};
use stopsign_world::host::{Machine, Standing};
use stopsign_world::notation::call_notation;
use stopsign_world::time::Millis;
use stopsign_world::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Exactly(u64),
    AtLeast(u64),
    AtMost(u64),
}

impl Count {
    pub(crate) fn admits(self, actual: u64) -> bool {
        match self {
            Self::Exactly(count) => actual == count,
            Self::AtLeast(count) => actual >= count,
            Self::AtMost(count) => actual <= count,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CallClaim {
    Ok(Option<Content>),
    /// It took no longer than this.
    OkWithin(Option<Content>, Millis),
    Pending,
    Unknown,
    Unavailable,
}

/// What a slot or a key holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Nothing,
    Noop,
    Stop,
    /// In a slot, a call is written as in `ann: add visits 1`.
    Value(Rc<str>),
}

impl Content {
    pub fn of_entry(entry: Option<Entry>, world: &World) -> Self {
        match entry {
            None => Self::Nothing,
            Some(Entry::Noop) => Self::Noop,
            Some(Entry::Stop(_)) => Self::Stop,
            Some(Entry::Value(word)) => Self::Value(world.catalog().word(word).into()),
            Some(Entry::Call(id)) => Self::Value(call_notation(id, world.catalog()).into()),
        }
    }

    pub(crate) fn of_datum(datum: Datum, world: &World) -> Self {
        world.catalog().text_of(datum).map_or(Self::Nothing, |text| Self::Value(text.into()))
    }
}

impl CallClaim {
    pub fn of(state: CallState, world: &World) -> Self {
        match state {
            CallState::Ok(result) => Self::Ok(Some(Content::of_datum(result, world))),
            CallState::Pending => Self::Pending,
            CallState::Unknown => Self::Unknown,
            CallState::Unavailable => Self::Unavailable,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeClaim {
    Standing(Standing),
    Paused,
    Seal(Seal),
    Configuration(u32),
    Applied(Count),
    Key(Rc<str>, Content),
    /// Its highest promise, if it has made any.
    Promised(Option<BallotClaim>),
    /// Its latest vote in the slot, and perhaps in which ballot.
    Voted(Slot, Content, Option<BallotClaim>),
}

/// `3.1`, or `3` for round 3 of any node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BallotClaim {
    pub round: u64,
    pub node: Option<NodeId>,
}

impl BallotClaim {
    /// `claim` if `actual` fits it, and otherwise `actual` in full.
    fn or_actual(claim: Option<Self>, actual: Ballot) -> Option<Self> {
        let full = Self { round: actual.round(), node: Some(actual.node()) };
        let round_alone = Self { node: None, ..full };
        (actual != Ballot::NONE).then_some(if claim == Some(round_alone) {
            round_alone
        } else {
            full
        })
    }
}

impl NodeClaim {
    /// The claim of the same sort that is true of `machine`.
    pub fn as_true_of(&self, machine: &Machine, world: &World) -> Self {
        match self {
            _ if !machine.is_up => Self::Standing(Standing::Down),
            Self::Standing(Standing::Voter | Standing::Proposer)
                if machine.standing() == Standing::Leader =>
            {
                let part =
                    if machine.only_proposes() { Standing::Proposer } else { Standing::Voter };
                Self::Standing(part)
            }
            Self::Paused if machine.is_paused => Self::Paused,
            Self::Standing(_) | Self::Paused => Self::Standing(machine.standing()),
            Self::Seal(_) => Self::Seal(machine.seal()),
            Self::Configuration(_) => Self::Configuration(machine.configuration_id()),
            Self::Applied(count) if count.admits(machine.applied()) => self.clone(),
            Self::Applied(_) => Self::Applied(Count::Exactly(machine.applied())),
            Self::Key(name, _) => {
                let held = world.catalog().find_key(name).zip(machine.state());
                let datum = held.map_or(Datum::Nothing, |(key, state)| state.get(key));
                Self::Key(name.clone(), Content::of_datum(datum, world))
            }
            Self::Promised(claim) => {
                let actual = machine.node().map_or(Ballot::NONE, |node| node.highest_promise());
                Self::Promised(BallotClaim::or_actual(*claim, actual))
            }
            Self::Voted(slot, _, claim) => {
                let (ballot, entry) = latest_vote(machine, *slot, world).unzip();
                let ballot =
                    claim.and(ballot).and_then(|actual| BallotClaim::or_actual(*claim, actual));
                Self::Voted(*slot, Content::of_entry(entry, world), ballot)
            }
        }
    }
}

/// A node keeps the decision in place of its vote, so from then on only the observer's books have it.
fn latest_vote(machine: &Machine, slot: Slot, world: &World) -> Option<(Ballot, Entry)> {
    let held = machine.node().and_then(|node| node.held(slot));
    match held {
        Some(held) if held.state == SlotState::Voted => return Some((held.vote, held.value)),
        Some(held) if held.state == SlotState::Chosen => {}
        _ if slot <= machine.applied() => {}
        _ => return None,
    }
    let index = world.index_of(machine.id)?;
    let own = world.observer().choices.tallies(slot).filter(|tally| tally.voters.contains(index));
    let latest = own.max_by_key(|tally| {
        (tally.configuration.id, held.is_some_and(|held| held.vote == tally.ballot), tally.ballot)
    })?;
    Some((latest.ballot, latest.entry))
}
