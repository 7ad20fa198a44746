//! How one machine came to hold a slot, or why it has not applied it.

use stopsign_core::{NodeId, Slot};
use stopsign_scenario::history::Mark;
use stopsign_world::envelope::Kind;
use stopsign_world::event::{Cause, Fact, Record, Source};
use stopsign_world::observer::Tally;
use stopsign_world::rule::Rule;
use stopsign_world::store::Effect;

use super::answer::{Reason, remark};
use super::envelope::{fate_of, fates_of, last_sent};
use super::inquiry::{Inquiry, Past};
use super::slot::{choice_in, unchosen, who_voted};
use crate::narrate::{strong, with_off};

pub(super) fn acquisition(
    inquiry: Inquiry<'_>,
    slot: Slot,
    id: NodeId,
    index: usize,
) -> Vec<Reason> {
    let applies = |fact: &Fact| match *fact {
        Fact::Applied { slot: at, entry, effect, .. } if at == slot => Some((entry, effect)),
        _ => None,
    };
    let log = &inquiry.world.observer().log;
    let install =
        log.installs(index).find(|install| (install.first..=install.last).contains(&slot));
    let since =
        install.map_or(log.get(slot).map_or(0, |applied| applied.by.step), |install| install.step);
    let (steps, clue) = (since..=inquiry.now(), Mark::Applied.in_slot(slot));
    let then = inquiry
        .latest_marked(Some(id), steps, clue, &|then| then.has(|fact| applies(fact).is_some()));
    let Some((then, (entry, effect))) =
        then.as_ref().and_then(|then| Some((then, then.event().facts.iter().find_map(applies)?)))
    else {
        return install.map_or(Vec::new(), |install| {
            let text = format!(
                "{id} installed a {} at slot {} from {}.",
                strong("checkpoint"),
                install.last,
                install.from
            );
            let joined = |then: Past| {
                matches!(then.event().loaded(), Some((_, Source::Entered { left: 0, .. })))
            };
            let gloss = match inquiry.is_off(Rule::StateTransfer)
                && inquiry.at(install.step).is_some_and(joined)
            {
                true => format!(
                    "{}, it kept none of that store, so it never got slot {slot}.",
                    with_off(Rule::StateTransfer)
                ),
                false => format!(
                    "That state has slot {slot} folded in, so {id} did not need the entry itself."
                ),
            };
            vec![inquiry.line(install.step, text), remark(gloss)]
        });
    };
    let mut reasons = inquiry.as_of(then.steps(), |then| {
        own_vote(then, slot, id).into_iter().chain(how_decided(then, slot, id)).collect()
    });
    let decided_in = reasons.last().and_then(|reason| reason.step);
    let when = match then.event().cause {
        Cause::Restart => "from its journal when it restarted",
        _ if decided_in == Some(then.steps()) => "at once, with no slot missing below",
        _ => "once no slot was missing below",
    };
    let skipped = matches!(effect, Effect::Repeated(_) | Effect::Outdated);
    let skipped = if skipped { " The call was a duplicate, and did not run." } else { "" };
    reasons.push(
        inquiry.line(then.steps(), format!("It applied {} {when}.{skipped}", inquiry.name(entry))),
    );
    reasons
}

/// The latest record about `slot` that `id` made in its configuration and that `pick` takes.
fn recorded(
    inquiry: Inquiry<'_>,
    slot: Slot,
    id: NodeId,
    mark: Mark,
    pick: fn(&Record) -> bool,
) -> Option<(Past, Record)> {
    let own = inquiry.world.machine(id)?.state()?.configuration;
    // No record of a slot precedes its first vote, unless votes reach the disk late.
    let since = match inquiry.is_off(Rule::SyncVotes) {
        true => *inquiry.lifetime(own).start(),
        false => {
            inquiry.world.observer().choices.tallies(slot).map(|tally| tally.first_vote_in).min()?
        }
    };
    let record = |then: &Past| {
        then.event().records().find(|record| record.slot() == Some(slot) && pick(record))
    };
    let then =
        inquiry.latest_marked(Some(id), since..=inquiry.now(), mark.in_slot(slot), &|then| {
            let stayed = then
                .machine(id)
                .and_then(|machine| machine.state().or(machine.disk.checkpoint.as_ref()));
            stayed.is_some_and(|state| state.configuration == own) && record(then).is_some()
        })?;
    let record = record(&then)?;
    Some((then, record))
}

pub(super) fn own_vote(inquiry: Inquiry<'_>, slot: Slot, id: NodeId) -> Option<Reason> {
    let found =
        recorded(inquiry, slot, id, Mark::Voted, |record| matches!(record, Record::Vote { .. }))?;
    let (then, Record::Vote { ballot, value, .. }) = found else { return None };
    let (name, proposer) = (inquiry.name(value), ballot.node());
    Some(inquiry.line(
        then.steps(),
        match proposer == id {
            true => {
                format!("{id} proposed {name} in slot {slot} and voted for it, in ballot {ballot}.")
            }
            false => format!(
                "{id} voted for {name} in slot {slot}, as {proposer} asked in ballot {ballot}."
            ),
        },
    ))
}

/// How `id` came to take `slot` as decided.
pub(super) fn how_decided(inquiry: Inquiry<'_>, slot: Slot, id: NodeId) -> Option<Reason> {
    let found = recorded(inquiry, slot, id, Mark::Decided, |record| {
        matches!(record, Record::Chosen { .. })
    })?;
    let (then, Record::Chosen { value, .. }) = found else { return None };
    let news = format!("{} is chosen in slot {slot}", inquiry.name(value));
    let is_vote = |record| matches!(record, Record::Vote { slot: at, .. } if at == slot);
    let is_own_quorum = then.event().records().any(is_vote);
    Some(inquiry.line(
        then.steps(),
        match then.event().envelope().map(|envelope| (envelope.kind(), envelope.from)) {
            Some((Kind::Commit, from)) => {
                format!("A {} from {from} told {id} that {news}.", strong(Kind::Commit))
            }
            Some((Kind::Accepted, from)) => {
                format!(
                    "With {from}’s {}, {id} counted enough votes to say that {news}.",
                    strong(Kind::Accepted)
                )
            }
            _ if is_own_quorum => {
                format!("{id}’s own vote is a write quorum, so it knew that {news}.")
            }
            _ => format!("A promise in its phase one told {id} that {news}."),
        },
    ))
}

/// Why `id` does not know that the tally has chosen.
pub(super) fn unheard(inquiry: Inquiry<'_>, slot: Slot, tally: &Tally, id: NodeId) -> Vec<Reason> {
    let mut reasons = vec![who_voted(inquiry, slot, tally)];
    let since = tally.chosen_in.unwrap_or(0)..=inquiry.now();
    let commit = last_sent(inquiry, Kind::Commit, (None, id), Some(slot), since);
    match commit.filter(|commit| commit.configuration == tally.configuration.id) {
        Some(commit) => reasons.extend(fates_of(inquiry, &[commit])),
        None => reasons.extend(uncounted(inquiry, slot, tally)),
    }
    reasons.push(remark(format!("{id} does not know that slot {slot} is chosen.")));
    reasons
}

/// What became of the confirmations that the tally's proposer has not counted.
fn uncounted(inquiry: Inquiry<'_>, slot: Slot, tally: &Tally) -> Vec<Reason> {
    let who = tally.ballot.node();
    if let Some(decision) =
        how_decided(inquiry, slot, who).filter(|decision| decision.step >= tally.chosen_in)
    {
        return vec![decision];
    }
    let votes = who_voted(inquiry, slot, tally).lit.into_iter().filter_map(|step| inquiry.at(step));
    let mut confirmations = Vec::new();
    let mut reasons = Vec::new();
    for then in votes {
        match then.event().sent().find(|sent| sent.kind() == Kind::Accepted) {
            Some(sent) => confirmations.push(sent.clone()),
            None => reasons.extend(inquiry.retold(then.steps())),
        }
    }
    confirmations.retain(|sent| fate_of(inquiry, sent).is_some_and(|fate| !fate.was_taken()));
    reasons.extend(fates_of(inquiry, &confirmations));
    let crash = inquiry.last_marked(who, tally.first_vote_in..=inquiry.now(), Mark::Crashed);
    reasons.extend(crash.map(|step| {
        inquiry.line(step, format!("{who} crashed, and lost its count of the votes."))
    }));
    reasons
}

pub(super) fn unapplied_anywhere(inquiry: Inquiry<'_>, slot: Slot, tally: &Tally) -> Vec<Reason> {
    let log = &inquiry.world.observer().log;
    let next =
        log.highest_slot().max(log.epoch(tally.configuration).map_or(0, |epoch| epoch.start)) + 1;
    if next >= slot {
        let mut reasons = uncounted(inquiry, slot, tally);
        reasons.push(remark("A value is chosen as soon as the votes are on disk, but is applied only once a node has counted them."));
        return reasons;
    }
    let mut reasons =
        vec![remark(format!("Slots are applied in order, and nobody has applied slot {next}."))];
    reasons.extend(standstill(inquiry, next));
    reasons
}

/// Why nobody has applied `slot`, the lowest such.
fn standstill(inquiry: Inquiry<'_>, slot: Slot) -> Vec<Reason> {
    match choice_in(inquiry, slot) {
        Some(tally) => {
            [vec![who_voted(inquiry, slot, tally)], uncounted(inquiry, slot, tally)].concat()
        }
        None => unchosen(inquiry, slot),
    }
}
