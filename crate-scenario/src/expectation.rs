//! What a scenario can claim about the world, and whether it is so.

use std::collections::BTreeSet;
use std::rc::Rc;

use stopsign_core::{NodeId, Slot};
use stopsign_world::catalog::CallState;
use stopsign_world::check::Check;
use stopsign_world::configuration::Mode;
use stopsign_world::envelope::Pattern;
use stopsign_world::event::Refusal;
use stopsign_world::host::{Machine, Standing};
use stopsign_world::observer::{Observer, Violation};
use stopsign_world::text::{counted, listed};
use stopsign_world::time::Span;
use stopsign_world::world::{ActionError, Stall, World};

use crate::claims::{CallClaim, Content, Count, NodeClaim};
use crate::traffic::Traffic;

/// A goal is judged at every step, so only this many are searched for an unanswered one to name.
const LATEST_CALLS: usize = 64;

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
            Self::Answered => lack_of_answers(world),
            Self::Safe => shortfall(observer),
            Self::Progress(expected) => contradiction_of_progress(*expected, world)
                .unwrap_or_else(|error| Some(format!("its trial gave up: {error}"))),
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

/// What a trial shows instead of progress, or of a stall if progress is not `expected`.
pub(crate) fn contradiction_of_progress(
    expected: bool,
    world: &World,
) -> Result<Option<String>, ActionError> {
    let stall = world.stall()?;
    Ok((stall.is_none() != expected).then(|| match stall {
        None => "a fresh write succeeds within 30 s".into(),
        Some(Stall::NoWrite) => "no fresh write succeeds within 30 s".into(),
        Some(Stall::LeftBehind(id)) => format!("{id} has not caught up after 30 s"),
    }))
}

fn lack_of_answers(world: &World) -> Option<String> {
    let catalog = world.catalog();
    let (calls, unanswered) = (catalog.calls(), catalog.unanswered_calls());
    if unanswered == 0 {
        return (calls.len() == 0).then(|| "no call has been made".into());
    }
    let mut latest = calls.rev().take(LATEST_CALLS).map(|(_, call)| call);
    Some(match latest.find(|call| !matches!(call.state, CallState::Ok(_))) {
        Some(call) => {
            let state = CallClaim::of(call.state, world);
            format!("a call of {} is `{state}`", catalog.client_name(call.client))
        }
        None => format!("{} got no result", counted(unanswered, "earlier call")),
    })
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
