//! Reading `expect` statements.

use stopsign_core::{NodeId, Seal, Slot};
use stopsign_world::event::Refusal;
use stopsign_world::host::Standing;
use strum::VariantArray;

use crate::claims::{BallotClaim, CallClaim, Content, Count, NodeClaim};
use crate::cursor::{Cursor, Parsed};
use crate::expectation::Expectation;
use crate::parse_action::pattern;

/// An example of each.
pub(crate) const SUBJECTS: [&str; 17] = [
    "ok",
    "refused Log_Sealed",
    "node 1 leader",
    "leader",
    "elections at most 2",
    "voters 1 2 3",
    "log 1 x",
    "chosen 1 x",
    "abandoned 3",
    "sent 2 accept",
    "rejected some accept",
    "call ann ok",
    "answered",
    "progress",
    "stall",
    "safe",
    "violation agreement",
];

pub(crate) fn expectation(cursor: &mut Cursor) -> Parsed<Expectation> {
    let subject = cursor.statement("something to expect", SUBJECTS.into_iter())?;
    let expectation = match subject {
        "ok" => Expectation::Outcome(None),
        "refused" => {
            cursor.accept_symbol(".");
            let refusals = Refusal::all().map(|refusal| (refusal.name().to_string(), refusal));
            Expectation::Outcome(Some(cursor.choose("an error's name", refusals)?))
        }
        "node" => Expectation::Node(cursor.ids()?, node_claim(cursor)?),
        "leader" if cursor.clone().id().is_ok() => {
            return cursor
                .expected("the end of the statement", "name one with `expect node 1 leader`");
        }
        "leader" => Expectation::Leader,
        "elections" => Expectation::Elections(count(cursor, "a count")?),
        "voters" => Expectation::Voters(cursor.ids()?),
        "log" => Expectation::Log(slot(cursor)?, entry(cursor)?),
        "chosen" => {
            let (slot, content) = (slot(cursor)?, entry(cursor)?);
            let configuration = cursor.accept("in").then(|| {
                cursor.require("configuration")?;
                cursor.number("a configuration id", 1..=u32::MAX)
            });
            Expectation::Chosen { slot, content, configuration: configuration.transpose()? }
        }
        "abandoned" => Expectation::Abandoned(slot(cursor)?),
        "sent" | "rejected" => {
            let count = count(cursor, "a count or `some`")?;
            cursor.accept("all");
            Expectation::Traffic {
                rejected: subject == "rejected",
                count,
                pattern: pattern(cursor, &[])?,
            }
        }
        "call" => Expectation::Call(cursor.value("a client's name")?, call_claim(cursor)?),
        "answered" => Expectation::Answered,
        "safe" => Expectation::Safe,
        "progress" | "stall" => Expectation::Progress(subject == "progress"),
        "violation" => Expectation::Violation(
            (!cursor.is_done()).then(|| cursor.variant("a check")).transpose()?,
        ),
        _ => unreachable!("each of SUBJECTS has an arm"),
    };
    cursor.finish(&[])?;
    Ok(expectation)
}

fn count(cursor: &mut Cursor, what: &str) -> Parsed<Count> {
    if cursor.accept("some") {
        return Ok(Count::AtLeast(1));
    }
    let bound = match cursor.accept("at") {
        true => Some(cursor.keyword("`least` or `most`", &["least", "most"])?),
        false => ["at_least", "at_most"].into_iter().find(|word| cursor.accept(word)),
    };
    if bound.is_none() && cursor.peek().starts_with(['<', '>', '≤', '≥']) {
        return cursor.expected(what, "write a bound as `at least N` or `at most N`");
    }
    let number = cursor.number(if bound.is_some() { "a number" } else { what }, 0..=u64::MAX)?;
    Ok(match bound {
        None => Count::Exactly(number),
        Some("least" | "at_least") => Count::AtLeast(number),
        Some(_) => Count::AtMost(number),
    })
}

fn slot(cursor: &mut Cursor) -> Parsed<Slot> {
    cursor.number("a slot", 1..=Slot::MAX)
}

fn datum(cursor: &mut Cursor) -> Parsed<Content> {
    if cursor.accept_instead_of_value("nothing") {
        Ok(Content::Nothing)
    } else {
        cursor.value("a value").map(Content::Value)
    }
}

fn entry(cursor: &mut Cursor) -> Parsed<Content> {
    let special = [("noop", Content::Noop), ("stop", Content::Stop)];
    special
        .into_iter()
        .find(|(word, _)| cursor.accept_instead_of_value(word))
        .map_or_else(|| datum(cursor), |(_, content)| Ok(content))
}

fn node_claim(cursor: &mut Cursor) -> Parsed<NodeClaim> {
    let standings = Standing::VARIANTS.iter().map(|&standing| (standing.into(), Err(standing)));
    let others =
        ["paused", "unsealed", "sealed", "configuration", "applied", "key", "promised", "voted"]
            .map(|word| (word, Ok(word)));
    Ok(match cursor.choose("something that a node can be", standings.chain(others))? {
        Err(standing) => NodeClaim::Standing(standing),
        Ok("paused") => NodeClaim::Paused,
        Ok("unsealed") => NodeClaim::Seal(Seal::Open),
        Ok("sealed") => {
            let seals = [("pending", Seal::Pending), ("decided", Seal::Decided)];
            NodeClaim::Seal(cursor.choose("`pending` or `decided`", seals.into_iter())?)
        }
        Ok("configuration") => {
            NodeClaim::Configuration(cursor.number("a configuration id", 0..=u32::MAX)?)
        }
        Ok("applied") => NodeClaim::Applied(count(cursor, "a slot")?),
        Ok("promised") if cursor.accept("nothing") => NodeClaim::Promised(None),
        Ok("promised") => NodeClaim::Promised(Some(ballot(cursor)?)),
        Ok("voted") => {
            let (slot, content) = (slot(cursor)?, entry(cursor)?);
            let has_ballot = content != Content::Nothing && cursor.accept("in");
            NodeClaim::Voted(slot, content, has_ballot.then(|| ballot(cursor)).transpose()?)
        }
        Ok(_) => NodeClaim::Key(cursor.value("a key")?, datum(cursor)?),
    })
}

fn ballot(cursor: &mut Cursor) -> Parsed<BallotClaim> {
    cursor.accept("ballot");
    let word = cursor.peek();
    let (round, node) =
        word.split_once('.').map_or((word, None), |(round, node)| (round, Some(node)));
    let node = node.map(|id| id.trim_start_matches(['n', 'N']).parse().map(NodeId));
    let (Ok(round), Ok(node @ (None | Some(NodeId(1..))))) = (round.parse(), node.transpose())
    else {
        return cursor.expected("a ballot", "write ROUND.NODE, such as `3.1`, or the round alone");
    };
    cursor.take(word.len());
    Ok(BallotClaim { round, node })
}

fn call_claim(cursor: &mut Cursor) -> Parsed<CallClaim> {
    Ok(match cursor.keyword("a call's state", &["ok", "pending", "unknown", "unavailable"])? {
        "ok" => {
            // `within` is a value too, unless a time follows.
            let mut rest = cursor.clone();
            let is_timed = rest.accept("within") && !rest.is_done() && !rest.accept("within");
            let result = (!cursor.is_done() && !is_timed).then(|| datum(cursor)).transpose()?;
            match cursor.accept("within") {
                true => CallClaim::OkWithin(result, cursor.time()?),
                false => CallClaim::Ok(result),
            }
        }
        "pending" => CallClaim::Pending,
        "unknown" => CallClaim::Unknown,
        _ => CallClaim::Unavailable,
    })
}
