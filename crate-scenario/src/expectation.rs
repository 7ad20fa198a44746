//! What a scenario can claim about the world, and whether it is so.

use std::collections::BTreeSet;
use std::rc::Rc;

use stopsign_core::{Ballot, NodeId, Seal, Slot, SlotState};
use stopsign_world::catalog::{CallState, Datum, Entry};
use stopsign_world::check::Check;
use stopsign_world::configuration::Mode;
use stopsign_world::envelope::Pattern;
use stopsign_world::event::Refusal;
use stopsign_world::host::{Machine, Standing};
use stopsign_world::notation::call_notation;
use stopsign_world::observer::{Observer, Violation};
use stopsign_world::text::listed;
use stopsign_world::time::{Millis, Span};
use stopsign_world::world::{Stall, World};

use crate::traffic::Traffic;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expectation {
    Outcome(Option<Refusal>),
    Node(Vec<NodeId>, NodeClaim),
    /// Exactly one running machine leads the newest configuration.
    Leader,
    /// Those that were won.
    Elections(Count),
    /// Those of the newest configuration that has started, and no others.
    Voters(Vec<NodeId>),
    Log(Slot, Content),
    Chosen {
        slot: Slot,
        content: Content,
        configuration: Option<u32>,
    },
    Abandoned(Slot),
    Traffic {
        rejected: bool,
        count: Count,
        pattern: Pattern,
    },
    Call(Rc<str>, CallClaim),
    /// A call was made, and every call so far has its result.
    Answered,
    Progress(bool),
    /// No check has been violated.
    Safe,
    Violation(Option<Check>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Exactly(u64),
    AtLeast(u64),
    AtMost(u64),
}

impl Count {
    fn admits(self, actual: u64) -> bool {
        match self {
            Self::Exactly(count) => actual == count,
            Self::AtLeast(count) => actual >= count,
            Self::AtMost(count) => actual <= count,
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

impl Expectation {
    /// Whether it takes a trial run to judge.
    pub(crate) fn is_a_trial(&self) -> bool {
        matches!(self, Self::Progress(_))
    }

    /// Whether it asks for `at least 0` of something.
    pub(crate) fn cannot_fail(&self) -> bool {
        let (Self::Elections(count)
        | Self::Traffic { count, .. }
        | Self::Node(_, NodeClaim::Applied(count))) = self
        else {
            return false;
        };
        *count == Count::AtLeast(0)
    }

    /// As [`Self::contradiction`], for a goal, which counts no envelopes.
    pub fn unmet_in(&self, world: &World) -> Option<String> {
        self.contradiction(world, &Traffic::default())
    }

    /// What is the case instead, if it does not hold.
    pub(crate) fn contradiction(&self, world: &World, traffic: &Traffic) -> Option<String> {
        let observer = world.observer();
        let unless = |holds: bool, instead: String| (!holds).then_some(instead);
        match self {
            Self::Outcome(expected) => unless(
                world.refusal() == *expected,
                world.refusal().map_or("the last action was not refused".into(), |refusal| {
                    format!("the last action was refused with {}", refusal.name())
                }),
            ),
            Self::Node(ids, claim) => ids.iter().find_map(|&id| {
                let Some(machine) = world.machine(id) else {
                    return Some(format!("there is no machine {id}"));
                };
                let actual = claim.as_true_of(machine, world);
                unless(actual == *claim, format!("{id} has `{actual}`"))
            }),
            Self::Leader => lack_of_one_leader(world),
            Self::Elections(count) => unless(
                count.admits(observer.elections),
                format!("the number of elections won is {}", observer.elections),
            ),
            Self::Voters(expected) => {
                let actual = world.current_configuration().voters();
                unless(
                    BTreeSet::from_iter(actual) == BTreeSet::from_iter(expected),
                    format!("the voters are {}", listed(actual)),
                )
            }
            Self::Log(slot, expected) => {
                let actual =
                    Content::of_entry(observer.log.get(*slot).map(|applied| applied.entry), world);
                unless(actual == *expected, format!("the log has `{actual}` in slot {slot}"))
            }
            Self::Chosen { slot, content, configuration } => {
                let is_asked = |id| configuration.is_none_or(|asked| asked == id);
                let mut chosen =
                    observer.choices.chosen(*slot).filter(|tally| is_asked(tally.configuration.id));
                let Some(latest) = chosen.clone().next() else {
                    let who = configuration
                        .map_or("no configuration has chosen anything".into(), |id| {
                            format!("configuration {id} has chosen `nothing`")
                        });
                    return unless(*content == Content::Nothing, format!("{who} in slot {slot}"));
                };
                let (id, actual) =
                    (latest.configuration.id, Content::of_entry(Some(latest.entry), world));
                unless(
                    chosen.any(|tally| Content::of_entry(Some(tally.entry), world) == *content),
                    format!("configuration {id} has chosen `{actual}` in slot {slot}"),
                )
            }
            Self::Abandoned(slot) => unless(
                observer
                    .choices
                    .chosen(*slot)
                    .any(|tally| observer.log.is_abandoned(tally.configuration, *slot)),
                format!("nothing chosen in slot {slot} lies above an applied stop sign"),
            ),
            Self::Traffic { rejected, count, pattern } => {
                let actual = traffic.count(*rejected, pattern);
                let verb = if *rejected { "rejected" } else { "sent" };
                unless(count.admits(actual), format!("the number {verb} is {actual}"))
            }
            Self::Call(client, claim) => {
                let Some(id) = world.catalog().latest_call_of(client) else {
                    return Some(format!("{client} has made no call"));
                };
                let call = world.catalog().call(id);
                let actual = CallClaim::of(call.state, world);
                let is_as_claimed = match (claim, &actual) {
                    (
                        CallClaim::Ok(wanted) | CallClaim::OkWithin(wanted, _),
                        CallClaim::Ok(result),
                    ) => wanted.is_none() || wanted == result,
                    _ => actual == *claim,
                };
                match (claim, call.took()) {
                    (&CallClaim::OkWithin(_, limit), Some(wait)) if is_as_claimed => {
                        unless(wait <= limit, format!("{client}'s call took {}", Span(wait)))
                    }
                    _ => unless(is_as_claimed, format!("{client}'s call is `{actual}`")),
                }
            }
            Self::Answered => {
                let catalog = world.catalog();
                let mut calls = catalog.calls().map(|(_, call)| call).peekable();
                if calls.peek().is_none() {
                    return Some("no call has been made".into());
                } else if catalog.unanswered_calls() == 0 {
                    return None;
                }
                calls.find(|call| !matches!(call.state, CallState::Ok(_))).map(|call| {
                    let state = CallClaim::of(call.state, world);
                    format!("a call of {} is `{state}`", catalog.client_name(call.client))
                })
            }
            Self::Safe => shortfall(observer),
            Self::Progress(expected) => {
                let stall = world.stall();
                let instead = match stall {
                    None => "a fresh write succeeds within 30 s".into(),
                    Some(Stall::NoWrite) => "no fresh write succeeds within 30 s".into(),
                    Some(Stall::LeftBehind(id)) => format!("{id} has not caught up after 30 s"),
                };
                unless(stall.is_none() == *expected, instead)
            }
            Self::Violation(expected) => {
                let is_meant = |check| expected.is_none_or(|expected| expected == check);
                unless(
                    observer.violations().iter().any(|violation| is_meant(violation.check())),
                    shortfall(observer)
                        .map_or("every check holds".into(), |found| format!("only {found}")),
                )
            }
        }
    }
}

fn lack_of_one_leader(world: &World) -> Option<String> {
    let newest = world.current_configuration();
    let leads = |machine: &&Machine| {
        machine.is_running()
            && machine.standing() == Standing::Leader
            && machine.configuration_id() == newest.id
    };
    let leaders: Vec<_> = world.machines().filter(leads).map(|machine| machine.id).collect();
    match (newest.mode, leaders.len()) {
        (Mode::Rotating, _) => Some(format!(
            "the voters of configuration {} own its slots in turn, so it never has one; ask for `progress` instead",
            newest.id
        )),
        (_, 0) => Some(format!("no running machine leads configuration {}", newest.id)),
        (_, 1) => None,
        _ => Some(format!("{} each take themselves for the leader", listed(leaders))),
    }
}

/// The checks that do not hold, as a clause.
fn shortfall(observer: &Observer) -> Option<String> {
    let violated: Vec<_> = observer.violations().iter().map(Violation::check).collect();
    let undecided = observer.inconclusive().map(|(check, _)| check).collect();
    let clause = |(checks, state): (Vec<Check>, &str)| {
        let verb = if checks.len() == 1 { "is" } else { "are" };
        let names = listed(checks.iter().map(|check| format!("`{check}`")));
        (!checks.is_empty()).then(|| format!("{names} {verb} {state}"))
    };
    let clauses =
        [(violated, "violated"), (undecided, "inconclusive")].into_iter().filter_map(clause);
    clauses.reduce(|first, second| format!("{first}, and {second}"))
}
