//! A challenge's goals in plain words.

use stopsign_core::{NodeId, Seal};
use stopsign_scenario::{BallotClaim, CallClaim, Content, Count, Cue, Expectation, NodeClaim};
use stopsign_world::host::Standing;
use stopsign_world::text::{counted, listed};
use stopsign_world::time::Span;
use stopsign_world::world::World;

/// `actions` have been taken so far.
pub(super) fn demand_in_words(cue: &Cue, actions: u32, world: &World) -> String {
    match cue {
        Cue::Goal(goal) => in_words(goal, world),
        Cue::Then(goal) => format!("Only then: {}", in_words(goal, world)),
        Cue::MostActions(most) => {
            format!("At most {}: {actions} so far", counted(*most as usize, "action"))
        }
        Cue::Allow(keywords) => format!("No actions but {}", listed(keywords.iter())),
        _ => cue.to_string(),
    }
}

fn in_words(goal: &Expectation, world: &World) -> String {
    let named = |ids: &[NodeId]| Vec::from_iter(ids.iter().map(|&id| world.names().of(id)));
    match goal {
        Expectation::Outcome(None) => "The last action is not refused".into(),
        Expectation::Outcome(Some(refusal)) => {
            format!("The last action is refused with {}", refusal.name())
        }
        Expectation::Node(ids, claim) => of_nodes(&named(ids), claim),
        Expectation::Leader => "The newest configuration has one leader".into(),
        Expectation::Elections(count) => {
            format!("The number of elections won is {}", bound(*count))
        }
        Expectation::Voters(ids) => {
            format!("The newest configuration’s voters are {}", listed(named(ids)))
        }
        Expectation::Log(slot, content) => {
            format!("Slot {slot} of the log holds {}", noun(content))
        }
        Expectation::Chosen { slot, content, configuration } => {
            // With none named it is the first, which needs saying once there is a second.
            let first = world.setup().configuration;
            let implied = (world.current_configuration().id != first).then_some(first);
            let chooser = configuration
                .or(implied)
                .map_or("A quorum".into(), |id| format!("Configuration {id}"));
            format!("{chooser} has chosen {} in slot {slot}", noun(content))
        }
        Expectation::Abandoned(slot) => format!("What was chosen in slot {slot} is abandoned"),
        Expectation::Traffic { .. } => goal.to_string(),
        Expectation::Call(client, claim) => format!("The call of {client} {}", of_call(claim)),
        Expectation::Answered => "Every call is answered: none is open or lost".into(),
        Expectation::Progress(true) => "A new write can succeed".into(),
        Expectation::Progress(false) => "No new write can succeed".into(),
        Expectation::Safe => "Every check holds".into(),
        Expectation::Violation(None) => "Some check is violated".into(),
        Expectation::Violation(Some(check)) => {
            format!("{}, which violates {check}", capitalised(check.when_violated()))
        }
    }
}

fn bound(count: Count) -> String {
    if count == Count::AtLeast(1) { "at least 1".into() } else { count.to_string() }
}

fn noun(content: &Content) -> &str {
    match content {
        Content::Nothing => "nothing",
        Content::Noop => "a no-op",
        Content::Stop => "a stop sign",
        Content::Value(text) => text,
    }
}

fn of_nodes(ids: &[String], claim: &NodeClaim) -> String {
    let (is, has) = if ids.len() == 1 { ("is", "has") } else { ("are", "have") };
    let predicate = match claim {
        NodeClaim::Standing(Standing::Leader) => format!("{is} the leader"),
        NodeClaim::Standing(
            standing @ (Standing::Voter | Standing::Learner | Standing::Proposer),
        ) if ids.len() > 1 => {
            format!("are {standing}s")
        }
        NodeClaim::Standing(
            standing @ (Standing::Voter | Standing::Learner | Standing::Proposer),
        ) => {
            format!("{is} a {standing}")
        }
        NodeClaim::Standing(standing) => format!("{is} {standing}"),
        NodeClaim::Paused => format!("{is} paused"),
        NodeClaim::Seal(Seal::Open) => format!("{has} no seal"),
        NodeClaim::Seal(Seal::Pending) => format!("{has} a pending seal"),
        NodeClaim::Seal(Seal::Decided) => format!("{has} a decided seal"),
        NodeClaim::Configuration(id) => format!("{is} in configuration {id}"),
        NodeClaim::Applied(Count::AtLeast(1)) => {
            format!("{has} learned and applied the first value")
        }
        NodeClaim::Applied(Count::Exactly(slot)) => {
            format!("{has} applied exactly up to slot {slot}")
        }
        NodeClaim::Applied(count) => format!("{has} applied {} of the log’s slots", bound(*count)),
        NodeClaim::Key(key, content) => format!("{has} {} under the key {key}", noun(content)),
        NodeClaim::Promised(None) => format!("{has} promised nothing"),
        NodeClaim::Promised(Some(ballot)) => format!("{has} promised {}", named(*ballot)),
        NodeClaim::Voted(slot, Content::Nothing, _) => format!("{has} not voted in slot {slot}"),
        NodeClaim::Voted(slot, content, ballot) => {
            let ballot = ballot.map(|ballot| format!(", in {}", named(ballot))).unwrap_or_default();
            format!("{has} voted for {} in slot {slot}{ballot}", noun(content))
        }
    };
    format!("{} {predicate}", listed(ids))
}

fn named(ballot: BallotClaim) -> String {
    format!("{} {ballot}", if ballot.node.is_some() { "ballot" } else { "round" })
}

fn of_call(claim: &CallClaim) -> String {
    match claim {
        CallClaim::Ok(None) => "is answered".into(),
        CallClaim::Ok(Some(result)) => format!("is answered with {}", noun(result)),
        CallClaim::OkWithin(result, time) => {
            format!("{} within {}", of_call(&CallClaim::Ok(result.clone())), Span(*time))
        }
        CallClaim::Pending => "is still open".into(),
        CallClaim::Unknown => "ends with OutcomeUnknown".into(),
        CallClaim::Unavailable => "ends as Unavailable".into(),
    }
}

fn capitalised(clause: &str) -> String {
    clause[..1].to_uppercase() + &clause[1..]
}
