//! Reading `expect` statements.

use stopsign_core::{Seal, Slot};
use strum::VariantArray;

use super::cursor::{Cursor, Parsed};
use super::expectation::{CallClaim, Content, Expectation, NodeClaim};
use super::parse_action::pattern;
use crate::event::Refusal;
use crate::host::Standing;

/// An example of each.
pub(super) const SUBJECTS: [&str; 15] = [
    "ok",
    "refused Log_Sealed",
    "node 1 leader",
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

pub(super) fn expectation(cursor: &mut Cursor) -> Parsed<Expectation> {
    let subject = cursor.statement("something to expect", SUBJECTS.into_iter())?;
    let expectation = match subject {
        "ok" => Expectation::Outcome(None),
        "refused" => {
            cursor.accept_symbol(".");
            let refusals = Refusal::all().map(|refusal| (refusal.name().to_string(), refusal));
            Expectation::Outcome(Some(cursor.choose("an error's name", refusals)?))
        }
        "node" => Expectation::Node(cursor.ids()?, node_claim(cursor)?),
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
            let count =
                (!cursor.accept("some")).then(|| cursor.number("a count or `some`", 0..=u64::MAX));
            let count = count.transpose()?;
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
        ["unsealed", "sealed", "configuration", "applied", "key"].map(|word| (word, Ok(word)));
    Ok(match cursor.choose("something that a node can be", standings.chain(others))? {
        Err(standing) => NodeClaim::Standing(standing),
        Ok("unsealed") => NodeClaim::Seal(Seal::Open),
        Ok("sealed") => {
            let seals = [("pending", Seal::Pending), ("decided", Seal::Decided)];
            NodeClaim::Seal(cursor.choose("`pending` or `decided`", seals.into_iter())?)
        }
        Ok("configuration") => {
            NodeClaim::Configuration(cursor.number("a configuration id", 0..=u32::MAX)?)
        }
        Ok("applied") => NodeClaim::Applied(cursor.number("a slot", 0..=Slot::MAX)?),
        Ok(_) => NodeClaim::Key(cursor.value("a key")?, datum(cursor)?),
    })
}

fn call_claim(cursor: &mut Cursor) -> Parsed<CallClaim> {
    Ok(match cursor.keyword("a call's state", &["ok", "pending", "unknown", "unavailable"])? {
        "ok" => CallClaim::Ok((!cursor.is_done()).then(|| datum(cursor)).transpose()?),
        "pending" => CallClaim::Pending,
        "unknown" => CallClaim::Unknown,
        _ => CallClaim::Unavailable,
    })
}
