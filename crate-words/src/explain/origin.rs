//! Who put an entry forward, and which reported vote forced its hand.

use stopsign_core::{Ballot, NodeId, Reaction, Slot, SlotState};
use stopsign_scenario::history::{Mark, Summary};
use stopsign_world::catalog::Entry;
use stopsign_world::configuration::Mode;
use stopsign_world::envelope::{Kind, Message, Payload};
use stopsign_world::event::{Cause, Fact, Record};
use stopsign_world::host::Machine;
use stopsign_world::observer::Tally;
use stopsign_world::rule::Rule;
use stopsign_world::time::Step;

use super::answer::Reason;
use super::inquiry::{Inquiry, Past};
use super::role::why_phase_one;
use crate::narrate::{code, votes_asked, with_off};

/// What a voter told a candidate about one slot.
struct Report {
    from: NodeId,
    vote: Ballot,
    entry: Entry,
    step: Step,
}

/// The step in which the node of the tally's ballot put its entry forward.
pub(super) fn proposal_step(inquiry: Inquiry<'_>, slot: Slot, tally: &Tally) -> Option<Past> {
    let vote = Record::Vote { ballot: tally.ballot, slot, value: tally.entry };
    let is_cast = |fact: &Fact| match *fact {
        Fact::Wrote(_, record) => record == vote && !inquiry.is_off(Rule::SyncVotes),
        Fact::Buffered(record) => record == vote,
        _ => false,
    };
    let asks = |then: &Past| {
        then.event().reaction != Reaction::Resent
            && votes_asked(then.event()).contains(&(slot, tally.entry))
    };
    let who = tally.ballot.node();
    let steps = *inquiry.lifetime(tally.configuration).start()..=tally.first_vote_in;
    match inquiry.membership(tally.configuration).contains(who) {
        true => inquiry
            .latest_marked(Some(who), steps, Mark::Voted.in_slot(slot), &|then| then.has(is_cast)),
        false => inquiry.latest_marked(Some(who), steps, Mark::SentAccept.in_slot(slot), &|then| {
            asks(then)
                && then
                    .machine(who)
                    .and_then(Machine::node)
                    .is_some_and(|node| node.ballot == tally.ballot)
        }),
    }
}

/// Who proposed the tally's entry, and what made it.
pub(super) fn origin_of(inquiry: Inquiry<'_>, slot: Slot, tally: &Tally) -> Vec<Reason> {
    let Some(then) = proposal_step(inquiry, slot, tally) else { return Vec::new() };
    let (who, ballot, name) = (tally.ballot.node(), tally.ballot, inquiry.name(tally.entry));
    let is_fresh = match &then.event().cause {
        Cause::Propose(_) | Cause::Reconfigure(_) | Cause::Call(..) => true,
        Cause::Succession => then.has(|fact| matches!(fact, Fact::Proposed { .. })),
        Cause::Arrived(envelope) => matches!(envelope.kind(), Kind::Forward | Kind::RelayCall),
        _ => false,
    };
    let text = match (is_fresh, ballot.round(), tally.entry) {
        (true, 0, _) => format!("{who} owns slot {slot}, and proposed {name} there."),
        (true, ..) => {
            format!("{who} proposed {name} in slot {slot}, as leader of ballot {ballot}.")
        }
        (false, 0, Entry::Noop) => format!(
            "{who} owns slot {slot}, and skipped it with a no-op so as not to hold up the slots above."
        ),
        (false, 0, _) => {
            format!("{who} had lost a slot with {name}, and proposed it again in its slot {slot}.")
        }
        (false, ..) => return recovery(inquiry, slot, tally, then.steps()),
    };
    let may_have_ignored = ballot.round() > 0 && inquiry.is_off(Rule::AdoptVotes);
    let reports = may_have_ignored.then(|| reports_heard(inquiry, slot, who, then.steps()));
    let ignored = reports.and_then(|reports| overruled_vote(inquiry, &reports, tally));
    ignored.into_iter().chain([inquiry.line(then.steps(), text)]).collect()
}

/// How a phase one came to propose the tally's entry in step `step`.
fn recovery(inquiry: Inquiry<'_>, slot: Slot, tally: &Tally, step: Step) -> Vec<Reason> {
    let (who, name) = (tally.ballot.node(), inquiry.name(tally.entry));
    let alike = inquiry.world.observer().choices.tallies(slot).filter(|other| {
        (other.configuration, other.entry) == (tally.configuration, tally.entry)
            && other.ballot < tally.ballot
            && other.first_vote_in < step
    });
    let reports = reports_heard(inquiry, slot, who, step);
    let is_complete = inquiry.is_thorough();
    let adopted = reports
        .iter()
        .filter(|report| report.entry == tally.entry && !inquiry.is_off(Rule::AdoptVotes));
    let adopted = adopted.max_by_key(|report| report.vote);
    let first = alike.min_by_key(|other| other.ballot).filter(|_| adopted.is_some());
    let mut reasons = Vec::from_iter(first.map(|first| {
        let text = format!(
            "{} first proposed {name} in slot {slot}, in ballot {}.",
            first.ballot.node(),
            first.ballot
        );
        inquiry.line(proposal_step(inquiry, slot, first).map(|then| then.steps()), text)
    }));
    reasons.extend(why_phase_one(inquiry, who, step));
    let overruled = overruled_vote(inquiry, &reports, tally);
    let is_overruled = overruled.is_some();
    let is_forced = !is_overruled && is_complete;
    reasons.extend(overruled);
    let text = match adopted {
        Some(report) => {
            let from = if report.from == who {
                format!("{who} itself held")
            } else {
                format!("{} reported", report.from)
            };
            let rank = if is_forced { ", and no higher vote was heard" } else { "" };
            let text = format!("{from} a vote for {name} in ballot {}{rank}.", report.vote);
            reasons.push(inquiry.line(report.step, text));
            match is_overruled {
                true => format!("{who} took that lower vote, and proposed it again."),
                false => {
                    format!("That value might have been chosen, so {who} had to propose it again.")
                }
            }
        }
        None if tally.entry != Entry::Noop => {
            format!("{who} recovered {name}, and proposed it again.")
        }
        None if is_rotating(inquiry, tally) && inquiry.is_off(Rule::RevokeWithPhaseOne) => format!(
            "{}, {who} proposed a no-op without asking for votes.",
            with_off(Rule::RevokeWithPhaseOne)
        ),
        None if reports.is_empty() && is_complete => {
            format!(
                "No promise that {who} had heard reported a vote in slot {slot}, so it filled the gap with a no-op."
            )
        }
        None => format!("{who} filled slot {slot} with a no-op."),
    };
    reasons.push(inquiry.line(step, text));
    reasons
}

pub(super) fn is_rotating(inquiry: Inquiry<'_>, tally: &Tally) -> bool {
    inquiry.world.catalog().configuration(tally.configuration).mode == Mode::Rotating
}

/// A reported vote that should have won, but for a rule that is off.
fn overruled_vote(inquiry: Inquiry<'_>, reports: &[Report], tally: &Tally) -> Option<Reason> {
    let rule = [Rule::AdoptVotes, Rule::AdoptHighestVote]
        .into_iter()
        .find(|&rule| inquiry.is_off(rule))?;
    let highest = reports
        .iter()
        .max_by_key(|report| report.vote)
        .filter(|report| report.entry != tally.entry)?;
    let Report { from, vote, entry, step } = *highest;
    let (name, rule, who) = (inquiry.name(entry), code(rule), tally.ballot.node());
    let text = format!(
        "{from} reported a vote for {name} in ballot {vote}, but with {rule} off {who} passed it over."
    );
    Some(inquiry.line(step, text))
}

/// What `who` heard about `slot` in its last phase one before `until`.
fn reports_heard(inquiry: Inquiry<'_>, slot: Slot, who: NodeId, until: Step) -> Vec<Report> {
    let began = inquiry.last_marked(who, 0..=until, Mark::Campaigned).unwrap_or(until);
    let may_report = |summary: &Summary| {
        summary.concerns(slot)
            && (summary.carries(Kind::Promise)
                || summary.has(Mark::SentPrepare)
                || summary.has(Mark::Campaigned))
    };
    let mut reports = Vec::new();
    for then in
        inquiry.steps_on(Some(who), began..=until, &may_report).map_while(|step| inquiry.at(step))
    {
        let event = then.event();
        let heeded = event
            .envelope()
            .filter(|_| event.refusal.is_none() && event.reaction != Reaction::IgnoredStale);
        let arrived = heeded.and_then(|envelope| match envelope.payload {
            Payload::Core(message) => Some((envelope.from, message)),
            _ => None,
        });
        let own = event.facts.iter().filter_map(|fact| match *fact {
            Fact::Looped(message) => Some((who, message)),
            _ => None,
        });
        for (from, message) in arrived.into_iter().chain(own) {
            if let Message::Promise { slot: at, vote, state: SlotState::Voted, value, .. } = message
                && at == slot
            {
                reports.push(Report { from, vote, entry: value, step: event.step });
            }
        }
    }
    reports
}
