//! Reading actions.

use std::rc::Rc;

use stopsign_core::Ballot;
use stopsign_core::NodeId;
use stopsign_world::action::{
    Action, ChaosKind, ChaosKinds, ChaosMix, CrashPlan, CrashPoint, Cut, Intervention,
    Reconfiguration, Selector, Which,
};
use stopsign_world::catalog::Request;
use stopsign_world::envelope::{Kind, Pattern};
use stopsign_world::limits::{MAX_MACHINES, MAX_STEPS, MAX_TICKS_BY_HAND};
use stopsign_world::notation::{FIELDS, selector_keywords, spells};
use strum::VariantArray;

use crate::cursor::{Cursor, Parsed};
use crate::parse_condition::condition;
use crate::parse_setup::quorums;
use crate::spelling::COMMAS;

/// An example of each.
pub(crate) const ACTIONS: [&str; 32] = [
    "campaign 1",
    "propose 1 x",
    "reconfigure 1 to 2 3 4",
    "handover 1",
    "call ann at 1 put colour blue",
    "deliver accept from 1 to 2",
    "drop accept from 1 to 2",
    "duplicate accept from 1 to 2",
    "delay accept to 2 by 50ms",
    "hold accept to 2 as late",
    "release accept to 2",
    "block from 1 to 2",
    "partition 1 | 2 3",
    "isolate 1",
    "unblock from 1 to 2",
    "heal",
    "latency 80ms..120ms from 1 to 2 3",
    "loss 20% from 1 to 2 3",
    "disk 1 50ms",
    "timeout 1s..2s",
    "clients at 1 2 every 100ms",
    "pause 1",
    "resume 1",
    "crash 1",
    "restart 1",
    "wipe 1",
    "trim 1",
    "tick 1 10",
    "settle",
    "run 200ms",
    "chaos 3s",
    "step 10",
];

pub(crate) fn action(keyword: &str, cursor: &mut Cursor) -> Parsed<Action> {
    let action = match keyword {
        "campaign" => match (cursor.id()?, cursor.accept("round")) {
            (at, true) => {
                Action::CampaignInRound(at, cursor.number("a round", 1..=Ballot::LAST_ROUND)?)
            }
            (at, false) => Action::Campaign(at),
        },
        "propose" => Action::Propose { at: cursor.id()?, value: cursor.value("a value")? },
        "reconfigure" => {
            Action::Reconfigure { at: cursor.id()?, next: Rc::new(reconfiguration(cursor)?) }
        }
        "handover" => {
            let at = cursor.id()?;
            Action::Handover { at, from: cursor.accept("from").then(|| cursor.id()).transpose()? }
        }
        "call" => call(cursor)?,
        "deliver" => Action::Deliver(selector(cursor, &["for"])?),
        "drop" => Action::Intervene(Intervention::Drop, selector(cursor, &[])?),
        "duplicate" => Action::Intervene(Intervention::Duplicate, selector(cursor, &[])?),
        "release" => Action::Intervene(Intervention::Release, selector(cursor, &[])?),
        "delay" => {
            let selector = selector(cursor, &["by"])?;
            cursor.require("by")?;
            Action::Intervene(Intervention::Delay(cursor.time()?), selector)
        }
        "hold" => {
            let selector = selector(cursor, &["as", "until"])?;
            let name = cursor.accept("as").then(|| cursor.value("a name")).transpose()?;
            let until_handover = cursor.accept("until");
            if until_handover {
                cursor.require("handover")?;
            }
            Action::Intervene(Intervention::Hold { name, until_handover }, selector)
        }
        "block" | "partition" | "isolate" => Action::Cut(cut(keyword, cursor)?),
        "unblock" => {
            // With no node after it, such a word is an envelope's name.
            let begins = |keyword: &&str| {
                let mut rest = cursor.clone();
                rest.accept(keyword) && !rest.is_done()
            };
            let keyword = ["partition", "isolate"].into_iter().find(begins);
            keyword.inspect(|keyword| _ = cursor.accept(keyword));
            Action::Unblock(cut(keyword.unwrap_or("block"), cursor)?)
        }
        "latency" | "loss" | "disk" | "timeout" | "clients" => {
            let condition = condition(keyword, cursor)?;
            cursor.accept("now");
            Action::Set(Rc::new(condition))
        }
        "heal" => Action::Heal,
        "crash" => crash(cursor)?,
        "pause" => Action::Pause(cursor.id()?),
        "resume" => Action::Resume(cursor.id()?),
        "restart" => Action::Restart(cursor.id()?),
        "wipe" => Action::Wipe(cursor.id()?),
        "trim" => Action::Trim(cursor.id()?),
        "tick" => Action::Tick { at: cursor.id()?, count: count(cursor, MAX_TICKS_BY_HAND)? },
        "settle" => Action::Settle,
        "run" => Action::Run(cursor.time()?),
        "chaos" => Action::Chaos(cursor.time()?, chaos_mix(cursor)?),
        "step" => Action::Step(count(cursor, MAX_STEPS)?),
        _ => unreachable!("each of ACTIONS has an arm"),
    };
    let action = if ["deliver", "tick", "settle", "run", "chaos"].contains(&keyword)
        && cursor.accept("for")
    {
        let steps = cursor.number("a number of steps", 1..=MAX_STEPS)?;
        cursor.keyword("`steps`", &["steps", "step"])?;
        Action::Part { of: Rc::new(action), steps }
    } else {
        action
    };
    cursor.finish(match keyword {
        "campaign" => &["round"],
        "handover" => &["from"],
        "crash" => &["before", "in"],
        "hold" => &["as", "until"],
        "latency" | "loss" => &["from", "to", "now"],
        "chaos" => &["with", "without"],
        _ => &[],
    })?;
    Ok(action)
}

fn count(cursor: &mut Cursor, most: u32) -> Parsed<u32> {
    if cursor.is_done() || cursor.clone().accept("for") {
        Ok(1)
    } else {
        cursor.number("a count", 0..=most)
    }
}

/// Ids and sizes that the protocol refuses are let through, so that a scenario can show the refusal.
fn reconfiguration(cursor: &mut Cursor) -> Parsed<Reconfiguration> {
    cursor.require("to")?;
    let voters = if cursor.accept("nobody") { Vec::new() } else { cursor.ids_from(0)? };
    let mut next = Reconfiguration { voters, ..Reconfiguration::default() };
    let mut given = Vec::new();
    while !cursor.is_done() {
        let options = ["learners", "configuration", "mode", "quorums", "metadata"];
        let option = cursor.keyword("a node or an option", &options)?;
        if given.contains(&option) {
            return cursor.blame(format!("`{option}` is given twice"), "keep one of them");
        }
        given.push(option);
        match option {
            "learners" => next.learners = cursor.ids_from(0)?,
            "configuration" => {
                next.configuration = Some(cursor.number("a configuration id", 0..=u32::MAX)?)
            }
            "mode" => next.mode = Some(cursor.variant("a mode")?),
            "quorums" => next.quorums = Some(quorums(cursor)?),
            _ => next.metadata = cursor.text("the metadata")?,
        }
    }
    Ok(next)
}

fn call(cursor: &mut Cursor) -> Parsed<Action> {
    let client = cursor.value("a client's name")?;
    cursor.require("at")?;
    let at = cursor.id()?;
    let operation = cursor.keyword("an operation", &["put", "get", "add"])?;
    let key = cursor.value("a key")?;
    let request = match operation {
        "put" => Request::Put(cursor.value("a value")?),
        "add" => Request::Add(cursor.number("a number to add", i64::MIN..=i64::MAX)?),
        _ => Request::Get,
    };
    Ok(Action::Call { client, at, key, request })
}

fn chaos_mix(cursor: &mut Cursor) -> Parsed<ChaosMix> {
    let mut mix = ChaosMix::default();
    while let Some(word) = ["with", "without"].into_iter().find(|word| cursor.accept(word)) {
        let kinds = if word == "with" { &mut mix.with } else { &mut mix.without };
        if !kinds.is_empty() {
            return cursor
                .blame(format!("`{word}` is given twice"), "list all its kinds after one");
        }
        *kinds = chaos_kinds(cursor)?;
    }
    match mix.with.iter().find(|&kind| mix.without.contains(kind)) {
        Some(kind) => cursor.blame(format!("`{kind}` is both asked for and left out"), "keep one"),
        None => Ok(mix),
    }
}

/// Other names for kinds of chaos. Any name may take an `s`.
const CHAOS_ALIASES: [(&str, &[ChaosKind]); 6] = [
    ("crashes", &[ChaosKind::Crash]),
    ("copies", &[ChaosKind::Duplicate]),
    ("cut", &[ChaosKind::Block, ChaosKind::Partition]),
    ("loss", &[ChaosKind::Drop]),
    ("reconfiguration", &[ChaosKind::Reconfigure]),
    ("restart", &[ChaosKind::Crash]),
];

/// One or more, parted by spaces, commas or `and`.
fn chaos_kinds(cursor: &mut Cursor) -> Parsed<ChaosKinds> {
    let own = ChaosKind::VARIANTS.iter().map(|kind| (kind.into(), std::slice::from_ref(kind)));
    let ends = |cursor: &Cursor| {
        cursor.is_done()
            || ["with", "without", "for"].iter().any(|word| cursor.clone().accept(word))
    };
    let mut kinds = Vec::new();
    while kinds.is_empty() || !ends(cursor) {
        let word = cursor.peek_until(|next| COMMAS.contains(&next));
        let singular = word.strip_suffix(['s', 'S']).unwrap_or(word);
        let mut names = own.clone().chain(CHAOS_ALIASES);
        match names.find(|(name, _)| spells(word, name) || spells(singular, name)) {
            Some((_, named)) => {
                cursor.take(word.len());
                kinds.extend(named);
            }
            None => kinds.push(cursor.variant("a kind of fault")?),
        }
        cursor.skip_commas();
        cursor.accept("and");
    }
    Ok(kinds.into_iter().collect())
}

fn cut(keyword: &str, cursor: &mut Cursor) -> Parsed<Cut> {
    match keyword {
        "partition" => partition(cursor),
        "isolate" => cursor.id().map(Cut::Isolate),
        _ => {
            cursor.accept("all");
            pattern(cursor, &[]).map(Cut::Block)
        }
    }
}

fn partition(cursor: &mut Cursor) -> Parsed<Cut> {
    let mut groups: Vec<Vec<NodeId>> = Vec::new();
    while groups.is_empty() || cursor.accept_symbol("|") {
        let group = cursor.ids()?;
        if let Some(id) = group.iter().find(|id| groups.iter().any(|other| other.contains(id))) {
            return cursor
                .blame(format!("{id} is in two groups"), "put each machine in one group at most");
        }
        groups.push(group);
        if groups.len() > MAX_MACHINES {
            return cursor.blame("there are more groups than a run has machines", "name fewer");
        }
    }
    if groups.len() < 2 {
        return cursor.expected("a second group", "part the groups with `|`");
    }
    Ok(Cut::Partition(groups.into()))
}

fn crash(cursor: &mut Cursor) -> Parsed<Action> {
    let at = cursor.id()?;
    if !cursor.accept("before") {
        return Ok(Action::Crash(at));
    }
    let points = [("sync", CrashPoint::BeforeSync), ("send", CrashPoint::BeforeSend)];
    let point = cursor.choose("`sync` or `send`", points.into_iter())?;
    let in_handover = cursor.accept("in");
    if in_handover {
        cursor.require("handover")?;
    }
    Ok(Action::ArmCrash(at, CrashPlan { point, in_handover }))
}

pub(crate) fn selector(cursor: &mut Cursor, followers: &[&str]) -> Parsed<Selector> {
    let all = cursor.accept("all");
    let pattern = pattern(cursor, &[followers, &["number", "among"]].concat())?;
    let is_counted = cursor.accept("number");
    if is_counted && (all || pattern.name.is_some()) {
        return cursor.blame(
            "`number` does not go with `all` or a name",
            "describe the envelope, as in `accept to 2 number 2`",
        );
    }
    let nth = if is_counted { cursor.number("a position", 1..=u32::MAX)? } else { 1 };
    let among_held = cursor.accept("among");
    if among_held {
        cursor.require("held")?;
    }
    let which = match (all, among_held) {
        (true, false) => Which::All,
        (true, true) => Which::AllHeld,
        (false, false) => Which::Nth(nth),
        (false, true) => Which::NthHeld(nth),
    };
    Ok(Selector { pattern, which })
}

/// Reads up to the end of the line or one of `followers`.
pub(crate) fn pattern(cursor: &mut Cursor, followers: &[&str]) -> Parsed<Pattern> {
    let ends = |cursor: &Cursor| {
        cursor.is_done() || followers.iter().any(|follower| cursor.clone().accept(follower))
    };
    let mut pattern = Pattern::default();
    if ends(cursor) || selector_keywords().any(|keyword| cursor.clone().accept(keyword)) {
        pattern.kind = Kind::VARIANTS.iter().copied().find(|&kind| cursor.accept(kind.into()));
    } else {
        let mut after_word = cursor.clone();
        let word = after_word.value("a name")?;
        match (&cursor.guest_names, ends(&after_word)) {
            (Some(names), is_alone) if !is_alone || !names.contains(&word) => {
                let kind =
                    Kind::named(&word).or_else(|why| after_word.blame(why, "check the spelling"));
                pattern.kind = Some(kind?);
            }
            (_, true) => pattern.name = Some(word),
            _ => {
                cursor.hash_in_value = after_word.hash_in_value;
                // Nothing follows a name, so this was meant as a keyword.
                cursor.choose(
                    "a kind of envelope",
                    selector_keywords().map(|keyword| (keyword, ())),
                )?;
            }
        }
        *cursor = after_word;
    }
    while !ends(cursor) {
        let field = cursor.keyword("`from`, `to`, `slot` or `configuration`", &FIELDS)?;
        let at_field = cursor.clone();
        let repeated = match field {
            "from" => pattern.from.replace(cursor.id()?).is_some(),
            "to" => pattern.to.replace(cursor.id()?).is_some(),
            "slot" => pattern.slot.replace(cursor.number("a slot", 0..=u64::MAX)?).is_some(),
            _ => pattern
                .configuration
                .replace(cursor.number("a configuration id", 0..=u32::MAX)?)
                .is_some(),
        };
        if repeated {
            return at_field.blame(format!("`{field}` is given twice"), "keep one of them");
        }
    }
    Ok(pattern)
}
