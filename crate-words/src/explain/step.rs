//! The questions that the latest event raises.

use stopsign_core::{Reaction, Seal, Slot};
use stopsign_world::envelope::{Envelope, Kind, Payload};
use stopsign_world::event::{Cause, Fact, Loss, Record, Source};
use stopsign_world::host::{Machine, STATUS_INTERVAL};
use stopsign_world::limits::TICK;
use stopsign_world::rule::Rule;
use stopsign_world::time::Span;

use super::answer::{Explanation, Reason, answer, remark};
use super::call::about_call;
use super::configuration::{why_in_configuration, why_sealed};
use super::envelope::{SHORT_CHAIN, lead_up};
use super::hold_ups::{lossy_link, slow_disk, why_held_up};
use super::inquiry::Inquiry;
use super::lag::unapplied;
use super::leadership::{about_leading, why_campaigned};
use super::origin::origin_of;
use super::refusal::{why_nacked, why_refused};
use super::role::why_role;
use super::slot::{why_abandoned, why_chosen};
use super::violation::why_violated;
use crate::narrate::{code, is_abandoned};

pub(super) fn about_step(inquiry: Inquiry<'_>) -> Vec<Explanation> {
    let event = inquiry.world.event();
    let violations = inquiry
        .world
        .observer()
        .violations()
        .iter()
        .filter(|violation| violation.step == event.step);
    let mut all: Vec<_> = violations.map(|violation| why_violated(inquiry, violation)).collect();
    if let Some(machine) = event.machine.and_then(|id| inquiry.world.machine(id)) {
        all.extend(why_refused(inquiry, machine));
        all.extend(why_nacked(inquiry, machine));
        all.extend(about_leading(inquiry, machine));
        all.extend(about_news(inquiry, machine));
        if matches!(event.cause, Cause::Queued(_)) || event.awaits_sync_until().is_some() {
            all.extend(why_held_up(inquiry, machine));
        }
    }
    if let Cause::Lost(envelope, loss) = &event.cause {
        all.push(answer("Why was this envelope lost?", why_lost(inquiry, envelope, *loss)));
    }
    let sent_in = event.envelope().or(event.touched().next()).map(|envelope| envelope.sent_in);
    all.retain(|explanation| !explanation.reasons.is_empty());
    match sent_in {
        Some(sent_in) if all.len() < 2 => {
            let mut reasons = lead_up(inquiry, sent_in, SHORT_CHAIN);
            reasons.extend(inquiry.retold(inquiry.now()));
            all.push(answer("What led to this?", reasons));
        }
        None if all.is_empty() => all.push(why_by_itself(inquiry)),
        _ => {}
    }
    all
}

/// The two weightiest things that the event did on its machine.
fn about_news(inquiry: Inquiry<'_>, machine: &Machine) -> Vec<Explanation> {
    let event = inquiry.world.event();
    let weight = |fact: &Fact| match fact {
        Fact::Loaded(_, source) if source.enters_configuration() => 6,
        Fact::Elected(_) => 5,
        Fact::SealChanged(_) => 4,
        Fact::CallEnded(..) => 3,
        Fact::Chosen { .. } | Fact::Wrote(_, Record::Chosen { .. }) => 2,
        Fact::Wrote(_, Record::Vote { .. })
            if matches!(event.reaction, Reaction::Elected | Reaction::Revoked) =>
        {
            1
        }
        _ => 0,
    };
    let mut all = Vec::new();
    for wanted in (1..=6).rev() {
        if let Some(fact) =
            event.facts.iter().find(|fact| weight(fact) == wanted).filter(|_| all.len() < 2)
        {
            all.extend(about_fact(inquiry, fact, machine));
        }
    }
    if matches!(event.reaction, Reaction::Campaigned | Reaction::BeganRevoking) && all.is_empty() {
        all.push(why_campaigned(inquiry, machine));
    }
    if let Some(Envelope { payload: Payload::Reply(_, Err(_)), from, sent_in, .. }) =
        event.envelope()
    {
        all.extend(inquiry.as_of(*sent_in, |then| {
            Vec::from_iter(then.world.machine(*from).and_then(|sender| why_refused(then, sender)))
        }));
    }
    if event.reaction == Reaction::Outbid {
        all.extend(machine.node().map(|node| why_role(inquiry, node)));
    }
    match event.cause {
        Cause::Call(id, _) if all.is_empty() => about_call(inquiry, id),
        _ => all,
    }
}

fn about_fact(inquiry: Inquiry<'_>, fact: &Fact, machine: &Machine) -> Vec<Explanation> {
    let tallies = |slot: Slot| inquiry.world.observer().choices.tallies(slot);
    let found = match *fact {
        Fact::Loaded(_, Source::Handover | Source::Entered { .. }) => {
            Some(why_in_configuration(inquiry, machine))
        }
        Fact::Elected(_) => machine.node().map(|node| why_role(inquiry, node)),
        Fact::SealChanged(Seal::Open) => {
            let mut reasons = Vec::from_iter(inquiry.retold(inquiry.now()));
            reasons.push(remark("A pending seal lasts only while the node holds a stop sign, and it holds none now."));
            Some(answer(format!("Why is {} no longer sealed?", machine.id), reasons))
        }
        Fact::SealChanged(_) => Some(why_sealed(inquiry, machine)),
        Fact::CallEnded(id, _) => return about_call(inquiry, id),
        Fact::Chosen { slot, .. } => tallies(slot)
            .find(|tally| tally.chosen_in == Some(inquiry.now()))
            .map(|tally| why_chosen(inquiry, slot, tally)),
        Fact::Wrote(configuration, Record::Chosen { slot, value }) => {
            let own = tallies(slot).filter(|tally| {
                tally.chosen_in.is_some()
                    && (tally.configuration, tally.entry) == (configuration, value)
            });
            let tally = own.min_by_key(|tally| tally.chosen_in);
            let mut all =
                Vec::from_iter(tally.map(|tally| match is_abandoned(inquiry.world, slot, tally) {
                    true => why_abandoned(inquiry, slot, tally),
                    false => why_chosen(inquiry, slot, tally),
                }));
            let waits =
                machine.is_up && machine.applied() < slot && machine.applied_stop().is_none();
            let question = format!("Why can {} not apply slot {slot} yet?", machine.id);
            all.extend(waits.then(|| answer(question, unapplied(inquiry, slot, machine))));
            return all;
        }
        Fact::Wrote(configuration, Record::Vote { slot, ballot, value }) => {
            let own = tallies(slot)
                .find(|tally| (tally.configuration, tally.ballot) == (configuration, ballot));
            let question =
                format!("Why does {} propose {} in slot {slot}?", machine.id, inquiry.name(value));
            own.map(|tally| answer(question, origin_of(inquiry, slot, tally)))
        }
        _ => None,
    };
    Vec::from_iter(found)
}

fn why_lost(inquiry: Inquiry<'_>, envelope: &Envelope, loss: Loss) -> Vec<Reason> {
    let text = format!("{} sent it to {}.", envelope.from, envelope.to);
    let mut reasons = vec![inquiry.line(envelope.sent_in, text).lighting([inquiry.now()])];
    let cut = inquiry.world.network().cuts().iter().find(|cut| cut.swallows(envelope));
    reasons.extend(match (loss, cut) {
        (Loss::Cut, Some(cut)) => {
            let made =
                inquiry.latest_change(&|cause| matches!(cause, Cause::Cut(made) if made == cut));
            Some(inquiry.line(made, format!("{} is in force, and swallows it.", code(cut))))
        }
        (Loss::Chance, _) => lossy_link(inquiry, envelope),
        _ => inquiry.downfall(envelope.to),
    });
    reasons
}

/// Explains an event that no envelope set off, and that did nothing of note.
fn why_by_itself(inquiry: Inquiry<'_>) -> Explanation {
    let event = inquiry.world.event();
    let outlook = event.machine.and_then(|id| inquiry.world.machine(id)?.outlook(event.time));
    let (least, most) = outlook.map_or(inquiry.world.setup().timeout, |outlook| outlook.range);
    let asks_first = !inquiry.is_off(Rule::AskBeforeCampaign) && !inquiry.world.is_recorded();
    let sends = |kind| event.sent().any(|sent| sent.kind() == kind);
    let cause = match (&event.cause, event.reaction) {
        (Cause::Start, _) => "The scenario’s set-up names the first configuration.",
        (Cause::Clock, _) => &format!(
            "Every {} each running machine gets a tick. A tick that does something is a step of its own.",
            Span(TICK)
        ),
        (Cause::Synced, _) => {
            "A node may tell nobody of a promise or a vote that a crash could still make it forget."
        }
        (Cause::StatusTimer, _) => &format!(
            "A host repeats its status every {} until every member has answered, and a learner keeps asking.",
            Span(STATUS_INTERVAL)
        ),
        (Cause::Succession, _) => {
            "After a handover a host waits for no timer: it sends newcomers the state, and passes on the calls that came too early."
        }
        (Cause::Tick, Reaction::SentHeartbeats) => &format!(
            "A leader sends heartbeats every 3 ticks. A follower that hears nothing for {} to {} {}.",
            least.div_ceil(TICK),
            most.div_ceil(TICK),
            if asks_first { "asks to campaign" } else { "campaigns" }
        ),
        (Cause::Tick, Reaction::Resent) => {
            "Envelopes can be lost, so every 10 ticks a node repeats what its peers may have missed."
        }
        (Cause::Tick, Reaction::Skipped) => {
            "Slots are applied in order, so an idle owner’s empty slot would hold up all above it."
        }
        (Cause::Tick, Reaction::Resubmitted) => {
            "An owner whose slot went to another value tries again in its next one."
        }
        (Cause::Tick, _) if sends(Kind::HeartbeatAck) => {
            "A follower answers a heartbeat at its next tick, so that the leader knows who follows it, and how far."
        }
        (Cause::Tick, _) if sends(Kind::CommitAck) => {
            "A decision that comes again is acknowledged at the next tick, so that its sender can stop repeating it."
        }
        (Cause::Tick, _) => "Timers count ticks, and act when theirs are up.",
        _ => {
            "Nothing in the protocol led to it: it was done from outside, by hand or by the scenario."
        }
    };
    let syncer = event.machine.filter(|_| matches!(event.cause, Cause::Synced));
    let disk = syncer.and_then(|id| slow_disk(inquiry, inquiry.world.machine(id)?));
    let mut reasons = Vec::from_iter(disk.into_iter().chain(inquiry.retold(inquiry.now())));
    reasons.push(remark(cause));
    if event.reaction == Reaction::Resent && sends(Kind::Commit) {
        reasons.extend(inquiry.blame(
            Rule::GoQuiet,
            "an idle peer never says how far it has got, so the repeats go on",
        ));
    }
    answer("What led to this?", reasons)
}
