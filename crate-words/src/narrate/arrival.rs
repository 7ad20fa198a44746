//! Sentences for an envelope that reaches a machine.

use stopsign_core::{Ballot, Reaction, Scope, Seal, SlotState};
use stopsign_world::catalog::Entry;
use stopsign_world::envelope::{Envelope, Kind, Message, Payload};
use stopsign_world::event::{Fact, Refusal};
use stopsign_world::host::RETRY_AFTER;
use stopsign_world::text::counted;
use stopsign_world::time::Span;

use super::handover::entering;
use super::teller::Teller;
use super::{alarm, strong};

/// `An accept`, `A commit`.
fn a_kind(kind: Kind) -> String {
    let article = if matches!(kind, Kind::Accept | Kind::Accepted) { "An" } else { "A" };
    format!("{article} {}", strong(kind))
}

pub(super) fn arrival(teller: &Teller<'_>, envelope: &Envelope) -> String {
    let (who, from) = (teller.who, envelope.from);
    match (&envelope.payload, teller.event.refusal) {
        (_, Some(Refusal::MISMATCH)) => {
            let state = match teller.machine.configuration_id() {
                0 => "has not joined yet",
                own if own > envelope.configuration => "has moved on",
                _ => "is not there yet",
            };
            format!(
                "{} from configuration {} reaches {who}, which {state}. {who} refuses it with {} and writes nothing.",
                a_kind(envelope.kind()),
                envelope.configuration,
                alarm(Refusal::MISMATCH.name())
            )
        }
        (_, Some(refusal)) => {
            format!(
                "{who} refuses {from}’s {} with {}.",
                strong(envelope.kind()),
                alarm(refusal.name())
            )
        }
        (Payload::Core(message), _) => core_message(teller, envelope, *message),
        (Payload::Status { .. }, _) => status_arrival(teller, envelope),
        (Payload::Checkpoint(_), _) if teller.event.loaded().is_some() => entering(teller),
        (Payload::Checkpoint(_), _) => {
            format!("{who} ignores {from}’s checkpoint, which is not ahead of it.")
        }
        (&Payload::Forward(call), _) => {
            let slot = teller.find(|fact| {
                if let Fact::Proposed { slot, .. } = *fact { Some(slot) } else { None }
            });
            format!(
                "{who} takes {} from {from} and proposes it in slot {}.",
                teller.call(call),
                slot.unwrap_or(0)
            )
        }
        (&Payload::Reply(call, _), _) if teller.event.facts.is_empty() => {
            format!(
                "{who} no longer needs {from}’s {} about {}.",
                strong("reply"),
                teller.call(call)
            )
        }
        (Payload::Reply(_, Ok(_)), _) => format!("{who} gets {from}’s {}.", strong("reply")),
        (&Payload::Reply(call, Err(error)), _) => format!(
            "{who} hears that {from} refused {} with {}, and will try again in {}.",
            teller.call(call),
            alarm(Refusal::Core(error).name()),
            Span(RETRY_AFTER)
        ),
    }
}

fn status_arrival(teller: &Teller<'_>, envelope: &Envelope) -> String {
    let (who, from, status) = (teller.who, envelope.from, strong("status"));
    if teller.event.sent().any(|sent| sent.kind() == Kind::Checkpoint) {
        format!(
            "{who} sees from {from}’s status that {from} is behind, and sends it a {}.",
            strong("checkpoint")
        )
    } else if envelope.configuration > teller.machine.configuration_id() {
        format!(
            "{who} learns from {from}’s {status} that there is a configuration {}.",
            envelope.configuration
        )
    } else if teller.machine.is_safe_to_switch_off(teller.world.catalog()) {
        format!(
            "{who} has {from}’s {status}. A majority of the new voters have the state, so {who} is safe to switch off."
        )
    } else {
        format!("{who} takes note of {from}’s {status}.")
    }
}

fn core_message(teller: &Teller<'_>, envelope: &Envelope, message: Message) -> String {
    let (who, from) = (teller.who, envelope.from);
    let kind = strong(envelope.kind());
    let own_ballot = teller.machine.node().map_or(Ballot::NONE, |node| node.ballot());
    match (teller.event.reaction, message) {
        (Reaction::KeptPromise, _) => {
            let promised = teller.event.nacked_for();
            format!(
                "{who} has promised the higher ballot {}, so it answers {from}’s {kind} with a {}.",
                promised.unwrap_or_default(),
                strong("nack")
            )
        }
        (Reaction::Promised, Message::Prepare { ballot, scope, .. }) => {
            let reach = if scope == Scope::Bounded { " in those slots" } else { "" };
            let report =
                match teller.event.sent().filter(|sent| sent.kind() == Kind::Promise).count() {
                    0 => "has no votes to report".into(),
                    count => format!("reports what it holds in {}", counted(count, "slot")),
                };
            format!(
                "{who} {} {from} to refuse ballots below {ballot}{reach}, and {report}.",
                strong("promises")
            )
        }
        (Reaction::WithheldPromise, _) => {
            format!("{who} cannot promise {from} all of those slots, and stays silent.")
        }
        (Reaction::Gathered, Message::Promise { slot, vote, state, value, .. }) => match state {
            SlotState::Chosen => format!(
                "{who} hears from {from} that {} is chosen in slot {slot}.",
                teller.name(value)
            ),
            _ => format!(
                "{who} hears that {from} voted for {} in slot {slot}, in ballot {vote}.",
                teller.name(value)
            ),
        },
        (Reaction::Gathered, _) => format!(
            "{who} has {from}’s {}, and waits for a quorum of full answers.",
            strong("promise")
        ),
        (Reaction::Elected, _) => {
            format!(
                "{who} has promises from a quorum: it {} with ballot {own_ballot}{}.",
                strong("leads"),
                teller.recovery()
            )
        }
        (Reaction::Revoked, _) => {
            format!(
                "{who} has promises from a quorum: it {} the stalled slots{}.",
                strong("takes over"),
                teller.recovery()
            )
        }
        (Reaction::NextChunk, _) => {
            format!("{who} has recovered one chunk of slots, and asks about the next.")
        }
        (Reaction::AwaitsWindow, _) => {
            format!("{who} must wait for room in its window to finish phase one.")
        }
        (Reaction::Outbid, _) => format!(
            "{who} learns that its ballot {own_ballot} is outbid, and {}.",
            strong("steps down")
        ),
        (Reaction::Voted, Message::Accept { slot, value, .. }) => {
            let chosen = teller.event.facts.iter().any(|fact| matches!(fact, Fact::Chosen { .. }));
            let sealed = matches!(value, Entry::Stop(_)) && teller.machine.seal() == Seal::Pending;
            let seal = if sealed { ", so its seal is pending" } else { "" };
            let first_choice = teller
                .world
                .observer()
                .choices
                .chosen(slot)
                .filter(|tally| tally.configuration.id == envelope.configuration)
                .count()
                == 1;
            let news = match chosen && first_choice {
                true => format!(
                    " That makes a quorum: it is {}, though no node knows yet.",
                    strong("chosen")
                ),
                false => String::new(),
            };
            format!(
                "{who} {} for {} in slot {slot}{seal}.{news}",
                strong("votes"),
                teller.name(value)
            )
        }
        (Reaction::RepeatedVote, Message::Accept { slot, .. }) => {
            format!("{who} has already cast this vote in slot {slot}, and confirms it again.")
        }
        (Reaction::NotOwner, _) => {
            format!("{who} ignores the {kind}: {from} does not own that slot.")
        }
        (Reaction::OutsideWindow, _) => {
            format!("{who} ignores {from}’s {kind}: the slot is outside its window.")
        }
        (Reaction::Counted { votes }, Message::Accepted { slot, .. }) => {
            let needed = teller.machine.node().map_or(0, |node| node.membership().quorums().write);
            format!(
                "{who} hears of {from}’s vote in slot {slot}: it has {votes} of the {needed} that it needs."
            )
        }
        (Reaction::ReachedQuorum, Message::Accepted { slot, .. }) => {
            let entry = teller
                .machine
                .node()
                .and_then(|node| node.tenant(slot))
                .map_or(Entry::Noop, |tenant| tenant.value);
            format!(
                "{who} counts a quorum for {} in slot {slot}: it tells the others{}.{}",
                teller.name(entry),
                teller.applying(slot),
                sealing(teller)
            )
        }
        (Reaction::Learned, Message::Commit { slot, value }) => {
            format!(
                "{who} {} that {} is chosen in slot {slot}{}.{}",
                strong("learns"),
                teller.name(value),
                teller.applying(slot),
                sealing(teller)
            )
        }
        (Reaction::AlreadyDecided, _) => {
            let slot = envelope.payload.slot().unwrap_or(0);
            format!(
                "{who} already knows what slot {slot} holds, so {from}’s {kind} changes nothing."
            )
        }
        (Reaction::Served, _) => {
            let commits = teller.event.sent().filter(|sent| sent.kind() == Kind::Commit).count();
            let checkpoint = teller.event.sent().any(|sent| sent.kind() == Kind::Checkpoint);
            let extra = if checkpoint { " and a checkpoint" } else { "" };
            format!("{who} answers {from}’s {kind} with {}{extra}.", counted(commits, "decision"))
        }
        (Reaction::Asked, _) => format!(
            "{who} sees from {from}’s {kind} that it is behind, and asks for what it lacks."
        ),
        (Reaction::Followed, _) => {
            format!("{who} hears {from}’s {kind} and resets its election timer.")
        }
        _ => format!("{who} no longer needs {from}’s {kind}, and ignores it."),
    }
}

fn sealing(teller: &Teller<'_>) -> String {
    let decided =
        teller.event.facts.iter().any(|fact| matches!(fact, Fact::SealChanged(Seal::Decided)));
    match decided {
        true => {
            format!(" Configuration {} is {}.", teller.machine.configuration_id(), strong("sealed"))
        }
        false => String::new(),
    }
}
