//! Sentences for what a machine does when it is asked to, or when its clock ticks.

use stopsign_core::Reaction;
use stopsign_world::action::CrashPoint;
use stopsign_world::catalog::Entry;
use stopsign_world::envelope::{Kind, Message, Payload};
use stopsign_world::event::{Cause, Fact, Instruction, Outgoing, Record, Refusal};
use stopsign_world::host::{STUCK_LEADER_PATIENCE, Standing};
use stopsign_world::rule::Rule;
use stopsign_world::text::{counted, listed};
use stopsign_world::time::Span;

use super::calls::call_moment;
use super::elections::{acknowledging, at_tick, succession};
use super::handover::proposing_stop_sign;
use super::teller::Teller;
use super::{alarm, instruction_label, strong};

pub(super) fn refusing(teller: &Teller<'_>, cause: &Cause, refusal: Refusal) -> String {
    let what = match *cause {
        Cause::Propose(entry) => teller.name(entry),
        Cause::Reconfigure(_) => "the stop sign".into(),
        Cause::Campaign => "to campaign".into(),
        Cause::Handover { .. } => "to hand over".into(),
        Cause::Restart => "to start".into(),
        Cause::Trim => "to trim".into(),
        Cause::Instructed(instruction) => format!("to {}", instruction_label(instruction)),
        _ => "to go on".into(),
    };
    format!("{} refuses {what} with {}.", teller.who, alarm(refusal.name()))
}

pub(super) fn own_move(teller: &Teller<'_>, cause: &Cause) -> String {
    let who = teller.who;
    let proposed = teller.find(|fact| {
        if let Fact::Proposed { slot, entry } = *fact { Some((slot, entry)) } else { None }
    });
    let is_decision = |record| matches!(record, Record::Chosen { .. });
    match (cause, proposed) {
        (&Cause::Call(id, moment), _) => {
            call_moment(teller, id, moment, proposed.map(|(slot, _)| slot))
        }
        (_, Some((slot, entry))) if teller.proposals().is_empty() => format!(
            "{who} proposes {} in slot {slot}, which it knows to be decided, so nothing comes of it.",
            teller.name(entry)
        ),
        (_, Some((slot, Entry::Stop(next)))) => proposing_stop_sign(teller, slot, next),
        (_, Some((slot, entry))) if teller.machine.only_proposes() => format!(
            "{who} proposes {} in slot {slot}, and asks the acceptors for their votes.",
            teller.name(entry)
        ),
        (_, Some((slot, entry))) if teller.machine.applied() >= slot => {
            format!(
                "{who} proposes {} in slot {slot}; its own vote is a quorum, so it applies it at once.",
                teller.name(entry)
            )
        }
        (_, Some((slot, entry))) if teller.event.records().any(is_decision) => format!(
            "{who} proposes {} in slot {slot}, and its own vote is a quorum{}.",
            teller.name(entry),
            teller.applying(slot)
        ),
        (_, Some((slot, entry))) => {
            format!(
                "{who} proposes {} in slot {slot}: it votes for it and asks the others for their votes.",
                teller.name(entry)
            )
        }
        (Cause::Campaign, _) => format!("{who} {}", campaigning(teller)),
        (Cause::Succession, _) => succession(teller).unwrap_or_else(|| {
            let configuration = teller.machine.configuration_id();
            format!(
                "Configuration {configuration} has a quorum and no leader yet, so {who} {}",
                campaigning(teller)
            )
        }),
        (Cause::StuckLeader, _) => {
            format!(
                "{who}’s log has stood still for {}, so it {}{}",
                Span(STUCK_LEADER_PATIENCE),
                campaigning(teller),
                teller.blaming(Rule::StepDown, "it does not make way for another")
            )
        }
        (Cause::StatusTimer, _) if teller.event.outgoing().next().is_none() => {
            format!("{who} has nobody to send its status to.")
        }
        (Cause::StatusTimer, _) => {
            format!("{who} sends its {} to {}.", strong("status"), receivers(teller))
        }
        (Cause::Crash, _) => {
            format!("{who} {} and loses all that is not on its disk.", strong("crashes"))
        }
        (Cause::ArmCrash(plan), _) => format!(
            "{who} will crash in its next {}, {}.",
            if plan.in_handover { "handover" } else { "step that writes" },
            if plan.point == CrashPoint::BeforeSync {
                "before the write is on disk"
            } else {
                "before anything leaves"
            }
        ),
        (Cause::Wipe, _) => {
            format!("{who}’s disk is {}, and with it every promise and vote.", strong("wiped"))
        }
        (Cause::Restart, _) => match teller.machine.state() {
            None => {
                format!("{who} {} with an empty disk, and waits to join.", strong("restarts"))
            }
            Some(state) => format!(
                "{who} {} from its disk, in configuration {}, with the log applied through slot {}.",
                strong("restarts"),
                state.configuration.id,
                state.applied
            ),
        },
        (Cause::Trim, _) => {
            let slot = teller.machine.node().map_or(0, |node| node.trimmed_through);
            format!(
                "{who} saves a checkpoint and {} its journal through slot {slot}.",
                strong("trims")
            )
        }
        (&Cause::Instructed(instruction), _) => instructed(teller, instruction),
        _ => at_tick(teller).unwrap_or_else(|| tick(teller)),
    }
}

fn instructed(teller: &Teller<'_>, instruction: Instruction) -> String {
    let votes = match *teller.votes() {
        [] => None,
        [(slot, _)] => Some(format!("votes in slot {slot}")),
        [(first, _), .., (last, _)] => Some(format!("votes in slots {first} to {last}")),
    };
    let sent = teller.event.outgoing().count();
    let sends = (sent > 0).then(|| format!("sends {}", counted(sent, "message")));
    let deeds = listed(votes.into_iter().chain(sends));
    let outcome = if deeds.is_empty() { deeds } else { format!(" It {deeds}.") };
    format!("{} is asked to {}.{outcome}", teller.who, strong(instruction_label(instruction)))
}

fn receivers(teller: &Teller<'_>) -> String {
    let mut receivers: Vec<_> = teller.event.outgoing().map(|envelope| envelope.to).collect();
    receivers.sort_unstable();
    receivers.dedup();
    listed(receivers)
}

pub(super) fn campaigning(teller: &Teller<'_>) -> String {
    let ballot = teller.machine.node().map(|node| node.ballot).unwrap_or_default();
    let next = match teller.machine.standing() {
        Standing::Leader => "; its own promise is a quorum, so it leads",
        _ if teller.event.outgoing().all(|sent| sent.to == teller.who) => "",
        _ if teller.machine.only_proposes() => ", asking the acceptors to promise",
        _ => ", asking the others to promise",
    };
    format!("{} with ballot {ballot}{next}.", strong("campaigns"))
}

/// A revoker first promises its own ballot in each slot that it is after.
pub(super) fn revoking(teller: &Teller<'_>) -> String {
    let own = teller.machine.node().map(|node| node.ballot);
    let mut promised = teller.event.records().filter_map(|record| match record {
        Record::PromiseAt { ballot, slot } if Some(ballot) == own => Some(slot),
        _ => None,
    });
    let first = promised.next().unwrap_or(teller.machine.applied() + 1);
    let slots = promised.last().map_or("it".into(), |last| format!("slots {first} to {last}"));
    let (who, revoke) = (teller.who, strong("revoke"));
    match teller.is_off(Rule::RevokeWithPhaseOne) {
        true => format!(
            "{who} has waited too long for slot {first}, and sets out to {revoke} {slots} without asking for votes."
        ),
        false => format!(
            "{who} has waited too long for slot {first}, and starts phase one to {revoke} {slots}."
        ),
    }
}

fn tick(teller: &Teller<'_>) -> String {
    let who = teller.who;
    let slots = || listed(teller.votes().iter().map(|(slot, _)| slot));
    let saved_vote = |fact: &Fact| match *fact {
        Fact::Wrote(_, Record::Vote { slot, .. }) => Some(slot),
        _ => None,
    };
    let saved_votes: Vec<_> = teller.event.facts.iter().filter_map(saved_vote).collect();
    match teller.event.reaction {
        Reaction::Campaigned => format!(
            "{who}’s timer runs out, so it {}{}",
            campaigning(teller),
            teller.blaming(Rule::AskBeforeCampaign, "it has sought nobody’s consent")
        ),
        Reaction::BeganRevoking => revoking(teller),
        Reaction::Revoked => format!(
            "{who} {} the slots that it was waiting for{}.",
            strong("revokes"),
            teller.recovery()
        ),
        Reaction::Elected => {
            format!("{who} finishes phase one and {}{}.", strong("leads"), teller.recovery())
        }
        Reaction::Skipped => {
            let noun = if teller.votes().len() == 1 { "slot" } else { "slots" };
            format!(
                "{who} has nothing to propose, so it {} its {noun} {} with a no-op.",
                strong("skips"),
                slots()
            )
        }
        Reaction::Resubmitted => {
            format!("{who} {} what lost its slot, in slot {}.", strong("resubmits"), slots())
        }
        Reaction::Resent => {
            let is_repeat = |sent: &Outgoing| {
                matches!(
                    sent.payload,
                    Payload::Core(Message::Accept { .. } | Message::Commit { .. })
                )
            };
            let count = counted(teller.event.outgoing().filter(is_repeat).count(), "message");
            let cause = match teller.event.outgoing().any(|sent| sent.kind() == Kind::Commit) {
                true => teller.blaming(Rule::GoQuiet, "nobody confirms a decision"),
                false => String::new(),
            };
            format!("{who} {} {count} that its peers have not confirmed.{cause}", strong("resends"))
        }
        Reaction::Asked => format!(
            "{who} asks for the decisions from slot {} on.",
            teller.machine.node().map_or(0, |node| node.prefix) + 1
        ),
        Reaction::SentHeartbeats if teller.event.outgoing().next().is_some() => {
            format!("{who} sends {} to keep the others from campaigning.", strong("heartbeats"))
        }
        _ if !teller.votes().is_empty() => format!("{who} casts its vote in slot {}.", slots()),
        _ if !saved_votes.is_empty() => {
            format!("{who} saves its vote in slot {}.", listed(saved_votes))
        }
        _ if !teller.event.facts.is_empty() => acknowledging(teller)
            .unwrap_or_else(|| format!("{who}’s clock ticks, and it finishes what was waiting.")),
        _ => format!("{who}’s clock ticks."),
    }
}
