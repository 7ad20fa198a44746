//! Why a call has its result, or still waits.

use stopsign_core::{Role, Slot};
use stopsign_scenario::history::Summary;
use stopsign_world::catalog::{CallId, CallState, Datum, Entry, Operation};
use stopsign_world::envelope::{Envelope, Kind, Payload};
use stopsign_world::event::{CallMoment, Cause, Fact, Refusal};
use stopsign_world::limits::MAX_LOAD_AT_A_GATEWAY;
use stopsign_world::observer::Tally;
use stopsign_world::rule::Rule;
use stopsign_world::selection::Selection;
use stopsign_world::store::Effect;
use stopsign_world::time::Span;

use super::answer::{Explanation, Reason, answer, remark};
use super::detour::{hindrance, last_relay, relay};
use super::envelope::fates_of;
use super::hold_ups::hold_up;
use super::holding::unapplied_anywhere;
use super::inquiry::{Inquiry, Past};
use super::slot::{choice_in, ending, missing_votes, who_voted};
use crate::narrate::{alarm, call_label, call_result, code, is_abandoned, strong, with_off};

/// How many slots are searched for the copies of a call, and for the write before it.
const MOST_SLOTS: usize = 4096;

pub(super) fn about_call(inquiry: Inquiry<'_>, id: CallId) -> Vec<Explanation> {
    let catalog = inquiry.world.catalog();
    if !Selection::Call(id).exists_in(inquiry.world) {
        return Vec::new();
    }
    let (call, label) = (catalog.call(id), code(call_label(id, catalog)));
    let result = code(call_result(call.state, catalog));
    let opened_in = inquiry.world.observer().calls.get(id).opened_in;
    let verb = if call.state == CallState::Pending { "has waited" } else { "took" };
    let waited = Span(call.waited(inquiry.world.now()));
    let opening = format!("The call opened at {}, and {verb} {waited}.", call.gateway);
    let mut reasons = vec![inquiry.line(opened_in, opening)];
    let question = match call.state {
        CallState::Pending => {
            reasons.extend(whereabouts(inquiry, id));
            reasons.extend(hindrance(inquiry, id));
            let syncing = inquiry.world.machines().filter(|machine| machine.is_running());
            reasons.extend(syncing.filter_map(|machine| hold_up(inquiry, machine)).take(2));
            reasons.extend(gateway_plan(inquiry, id));
            format!("Why does {label} still wait?")
        }
        CallState::Ok(_) => {
            reasons.extend(success(inquiry, id));
            format!("Why did {label} return {result}?")
        }
        CallState::Unknown | CallState::Unavailable => {
            reasons.extend(failure(inquiry, id));
            format!("Why did {label} end with {result}?")
        }
    };
    vec![answer(question, reasons)]
}

/// The slots in which the call has votes, lowest first, each with its most telling ballot.
fn copies_of(inquiry: Inquiry<'_>, id: CallId) -> Vec<(Slot, &Tally)> {
    let observer = inquiry.world.observer();
    let Some(opened) = inquiry.at(observer.calls.get(id).opened_in - 1) else { return Vec::new() };
    let slots = opened.observer().log.highest_slot() + 1..=observer.choices.highest_slot();
    let copy = |slot| {
        let own = observer.choices.tallies(slot).filter(|tally| tally.entry == Entry::Call(id));
        let rank = |tally: &&Tally| {
            (tally.configuration.id, tally.chosen_in.map(std::cmp::Reverse), tally.ballot)
        };
        Some((slot, own.max_by_key(rank)?))
    };
    slots.take(MOST_SLOTS).filter_map(copy).collect()
}

fn is_applied_in(inquiry: Inquiry<'_>, slot: Slot, id: CallId) -> bool {
    inquiry.world.observer().log.get(slot).is_some_and(|applied| applied.entry == Entry::Call(id))
}

fn datum_name(inquiry: Inquiry<'_>, datum: Datum) -> String {
    code(call_result(CallState::Ok(datum), inquiry.world.catalog()))
}

/// What the first machine to apply `slot` did with the call in it.
pub(super) fn execution(inquiry: Inquiry<'_>, slot: Slot, id: CallId) -> Option<Reason> {
    let by = inquiry.world.observer().log.get(slot)?.by;
    let effect = inquiry.at(by.step)?.event().facts.iter().find_map(|fact| match *fact {
        Fact::Applied { slot: at, effect, .. } if at == slot => Some(effect),
        _ => None,
    })?;
    let catalog = inquiry.world.catalog();
    let key = code(catalog.shown(catalog.key_name(catalog.call(id).key)));
    let what = match effect {
        Effect::Read(value) => format!("{key} held {}", datum_name(inquiry, value)),
        Effect::Wrote { before, after, .. } => {
            format!(
                "{key} went from {} to {}",
                datum_name(inquiry, before),
                datum_name(inquiry, after)
            )
        }
        Effect::Repeated(_) => "it was a duplicate, and got the saved result".into(),
        _ => "the client had made a later call, so it did not run".into(),
    };
    Some(inquiry.line(by.step, format!("{} applied the call in slot {slot}: {what}.", by.machine)))
}

/// The last write to the call's key in the log up to slot `through`.
fn previous_write(inquiry: Inquiry<'_>, id: CallId, through: Slot) -> Option<Reason> {
    let (observer, catalog) = (inquiry.world.observer(), inquiry.world.catalog());
    (1..=through).rev().take(MOST_SLOTS).find_map(|slot| {
        let Entry::Call(other) = observer.log.get(slot)?.entry else { return None };
        let (at, step) = observer.calls.get(other).took_effect?;
        (at == slot && catalog.call(other).key == catalog.call(id).key).then(|| {
            let label = code(call_label(other, catalog));
            inquiry.line(step, format!("An earlier write to that key was {label}, in slot {slot}."))
        })
    })
}

fn success(inquiry: Inquiry<'_>, id: CallId) -> Vec<Reason> {
    let (call, book) = (inquiry.world.catalog().call(id), inquiry.world.observer().calls.get(id));
    let (gateway, Some(ended)) = (call.gateway, book.ended_in.and_then(|step| inquiry.at(step)))
    else {
        return Vec::new();
    };
    if !call.operation.writes()
        && inquiry.is_off(Rule::ReadsThroughLog)
        && ended.steps() == book.opened_in
    {
        let (own, log) = (
            ended.machine(gateway).map_or(0, |machine| machine.applied()),
            ended.observer().log.highest_slot(),
        );
        let text = format!(
            "{}, {gateway} answered from its own store, at slot {own}.",
            with_off(Rule::ReadsThroughLog)
        );
        let mut reasons = vec![inquiry.line(ended.steps(), text)];
        reasons.extend(
            (own < log).then(|| remark(format!("The log had reached slot {log} by then."))),
        );
        reasons.extend(previous_write(inquiry, id, log));
        return reasons;
    }
    let mut reasons =
        Vec::from_iter(last_relay(inquiry, id).and_then(|then| inquiry.retold(then.steps())));
    let copies = copies_of(inquiry, id);
    let mut applied = copies.iter().filter(|(slot, _)| is_applied_in(inquiry, *slot, id));
    if let Some(&(slot, tally)) = applied.next() {
        let is_put = matches!(call.operation, Operation::Put(_));
        reasons.push(who_voted(inquiry, slot, tally));
        reasons.extend(previous_write(inquiry, id, slot - 1).filter(|_| !is_put));
        reasons.extend(execution(inquiry, slot, id));
    }
    reasons.extend(applied.next().and_then(|&(slot, _)| execution(inquiry, slot, id)));
    reasons.push(inquiry.line(
        ended.steps(),
        match ended.event().envelope().filter(|envelope| envelope.kind() == Kind::Reply) {
            Some(reply) => {
                format!("{}’s {} brought the result to {gateway}.", reply.from, strong(Kind::Reply))
            }
            None if matches!(ended.event().cause, Cause::Call(_, CallMoment::Relay)) => {
                format!("{gateway} found the result in a checkpoint that it had taken.")
            }
            None => format!("{gateway} answered the client as it applied the call."),
        },
    ));
    reasons
}

fn failure(inquiry: Inquiry<'_>, id: CallId) -> Vec<Reason> {
    let (call, book) = (inquiry.world.catalog().call(id), inquiry.world.observer().calls.get(id));
    let (gateway, Some(ended)) = (call.gateway, book.ended_in.and_then(|step| inquiry.at(step)))
    else {
        return Vec::new();
    };
    let end = match ended.event().cause {
        Cause::Call(_, CallMoment::Deadline) => {
            format!("The deadline of {} passed", Span(inquiry.world.setup().deadline))
        }
        _ if ended.has(|fact| matches!(fact, Fact::TurnedAway(_))) => {
            let text =
                format!("{gateway} had {MAX_LOAD_AT_A_GATEWAY} calls open, so nothing was sent.");
            return vec![inquiry.line(ended.steps(), text)];
        }
        _ if ended.has(|fact| matches!(fact, Fact::Crashed(_))) => format!("{gateway} crashed"),
        _ => {
            return vec![
                inquiry.line(ended.steps(), format!("{gateway} was down, so nothing was sent.")),
            ];
        }
    };
    let verdict = match call.state {
        CallState::Unknown => {
            "A copy of the write had gone out, so it may take effect all the same.".into()
        }
        _ if !call.operation.writes() => {
            "A read changes nothing, so it can fail for certain.".into()
        }
        _ if inquiry.is_off(Rule::UnknownOutcome) => {
            format!(
                "{}, the write is reported as failed whatever became of it.",
                with_off(Rule::UnknownOutcome)
            )
        }
        _ => "No copy of the write had gone out, so it failed for certain.".into(),
    };
    let mut reasons = whereabouts(inquiry, id);
    reasons.extend(inquiry.as_of(ended.steps() - 1, |then| Vec::from_iter(hindrance(then, id))));
    reasons.push(inquiry.line(ended.steps(), format!("{end}. {verdict}")));
    // What became of the write after the call had ended comes last.
    reasons.sort_by_key(|reason| reason.step > book.ended_in);
    reasons
}

/// The last attempt, and what became of the last copy that reached a slot.
fn whereabouts(inquiry: Inquiry<'_>, id: CallId) -> Vec<Reason> {
    let (call, book) = (inquiry.world.catalog().call(id), inquiry.world.observer().calls.get(id));
    let gateway = call.gateway;
    let (steps, concerns_call) =
        (book.opened_in..=book.ended_in.unwrap_or(inquiry.now()), |summary: &Summary| {
            summary.call() == Some(id)
        });
    let by_gateway = |summary: &Summary| concerns_call(summary) && summary.envelope().is_none();
    let attempt = inquiry.latest(Some(gateway), steps, &by_gateway, &|then| {
        then.has(|fact| matches!(fact, Fact::Offered(..)))
    });
    let mut reasons = Vec::new();
    if let Some(attempt) = &attempt {
        let forward = attempt.event().sent().find(|sent| sent.kind() == Kind::Forward);
        reasons.extend(fates_of(inquiry, &Vec::from_iter(forward.cloned())));
        reasons.extend(attempt.event().facts.iter().find_map(|fact| match *fact {
            Fact::CallRefused(_, error) => {
                let name = alarm(Refusal::Core(error).name());
                Some(
                    inquiry.line(
                        attempt.steps(),
                        format!("{gateway}’s own core refused it with {name}."),
                    ),
                )
            }
            _ => None,
        }));
    } else if call.state != CallState::Pending && inquiry.is_thorough() {
        let was_queued = |then: Past| {
            let mut open =
                then.machine(gateway).into_iter().flat_map(|machine| machine.open_calls());
            open.any(|open| open.id == id && open.is_queued)
        };
        let at_the_end = book.ended_in.and_then(|step| inquiry.at(step - 1));
        reasons.push(remark(match at_the_end.is_some_and(was_queued) {
            true => format!("{gateway} was paused, and never looked at it."),
            false => format!("{gateway} knew of no leader to send it to."),
        }));
    }
    let copies = copies_of(inquiry, id);
    if copies.is_empty() {
        reasons.extend(relay(inquiry, id));
    }
    let applied = copies.iter().find(|(slot, _)| is_applied_in(inquiry, *slot, id));
    let Some(&(slot, tally)) = applied.or(copies.last()) else { return reasons };
    match choice_in(inquiry, slot) {
        _ if applied.is_some() => {
            reasons.extend(execution(inquiry, slot, id));
            let step = inquiry.world.observer().log.get(slot).map_or(0, |applied| applied.by.step);
            let is_reply =
                |sent: &&Envelope| matches!(sent.payload, Payload::Reply(other, _) if other == id);
            let reply =
                inquiry.at(step).and_then(|then| then.event().sent().find(is_reply).cloned());
            reasons.extend(fates_of(inquiry, &Vec::from_iter(reply)));
        }
        _ if is_abandoned(inquiry.world, slot, tally) => {
            reasons.push(inquiry.line(
                tally.first_vote_in,
                format!("A copy went into slot {slot}, and is abandoned."),
            ));
            reasons.extend(ending(inquiry, tally.configuration));
        }
        Some(other) if other.entry != tally.entry => {
            let text = format!(
                "A copy went into slot {slot}, but {} was chosen there.",
                inquiry.name(other.entry)
            );
            reasons.push(inquiry.line(other.chosen_in, text));
        }
        Some(chosen) => {
            reasons.push(who_voted(inquiry, slot, chosen));
            reasons.extend(unapplied_anywhere(inquiry, slot, chosen));
        }
        None => reasons.extend(missing_votes(inquiry, slot, tally)),
    }
    reasons
}

/// What the gateway of an open call will do next.
fn gateway_plan(inquiry: Inquiry<'_>, id: CallId) -> Option<Reason> {
    let machine = inquiry.world.machine(inquiry.world.catalog().call(id).gateway)?;
    let open = machine.open_calls().iter().find(|open| open.id == id)?;
    let (who, left) = (machine.id, |due: u32| Span(due.saturating_sub(inquiry.world.now())));
    let deadline = left(open.deadline);
    let needs_a_leader = machine.can_campaign()
        && machine.leader_in_view(inquiry.world.setup().rules).is_none()
        && machine.node().is_some_and(|node| {
            node.role == Role::Follower || inquiry.is_off(Rule::FollowHighestBallot)
        });
    Some(remark(match (open.grace, open.resend_at) {
        _ if machine.is_paused => format!("{who} is paused. The client gives up in {deadline}."),
        _ if open.is_queued => format!("{who} has resumed, and first handles what came earlier."),
        _ if open.awaits_route && machine.state().is_some() && !needs_a_leader => {
            format!("{who} has just found a route, and offers it next.")
        }
        _ if open.awaits_route && machine.state().is_none() => {
            format!("{who} has not joined, so it has no route. It gives up in {deadline}.")
        }
        _ if open.awaits_route => {
            format!("{who} waits to know of a leader to send it to, and gives up in {deadline}.")
        }
        (_, Some(due)) if open.grace.is_none_or(|(_, ends)| due < ends) && due < open.deadline => {
            format!("{who} tries again in {}.", left(due))
        }
        (Some((route, ends)), _) if ends == inquiry.world.now() => {
            format!("{who} has seen a new route, to {}, and takes it next.", route.to)
        }
        (Some((route, ends)), _) if ends < open.deadline => {
            format!(
                "{who} has seen a new route, to {}, and takes it when the grace ends in {}.",
                route.to,
                left(ends)
            )
        }
        _ if inquiry.is_off(Rule::RouteRetirement) => {
            format!(
                "{}, {who} keeps to its route until it gives up in {deadline}.",
                with_off(Rule::RouteRetirement)
            )
        }
        _ => match open.relay_at.filter(|&due| due < open.deadline) {
            Some(due) => format!(
                "{who} waits for the result. It asks other voters to pass the call on in {}, and gives up in {deadline}.",
                left(due)
            ),
            None => format!("{who} waits for the result, and gives up in {deadline}."),
        },
    }))
}
