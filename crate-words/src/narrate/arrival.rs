//! Sentences for an envelope that reaches a machine.

use stopsign_core::{Ballot, Reaction, Scope, Seal, Slot, SlotState};
use stopsign_world::catalog::Entry;
use stopsign_world::envelope::{Envelope, Kind, Message, Payload};
use stopsign_world::event::{Fact, Refusal};
use stopsign_world::host::{RETRY_AFTER, Standing};
use stopsign_world::rule::Rule;
use stopsign_world::text::counted;
use stopsign_world::time::Span;

use super::elections::{answered, answering, go_between, time_allowed};
use super::handover::entering;
use super::own_move::{campaigning, revoking};
use super::teller::Teller;
use super::{alarm, article, kind_name, strong, with_off};

/// `An accept`, `A commit`.
fn a_kind(kind: Kind) -> String {
    format!("{} {}", article(kind).replace('a', "A"), strong(kind_name(kind)))
}

pub(super) fn arrival(teller: &Teller<'_>, envelope: &Envelope) -> String {
    let (who, from) = (teller.who, envelope.from);
    match (&envelope.payload, teller.event.refusal) {
        (_, Some(Refusal::MISMATCH)) => {
            let state = match teller.machine.configuration_id() {
                0 => "has not joined yet",
                own if own < envelope.configuration => "is not there yet",
                _ if teller.machine.standing() == Standing::Removed => {
                    "is removed and knows that this configuration is over"
                }
                _ => "has moved on",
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
                strong(kind_name(envelope.kind())),
                alarm(refusal.name())
            )
        }
        (Payload::Core(message), _) => {
            let sentence = core_message(teller, envelope, *message);
            let breach = broken_rule(teller, envelope, *message);
            breach.into_iter().fold(sentence, |told, breach| told + " " + &breach)
        }
        (Payload::Guest { .. }, _) => format!("{who} gets {from}’s {}.", strong(envelope.kind())),
        (Payload::Status { .. }, _) => status_arrival(teller, envelope),
        (Payload::Checkpoint(_), _) if teller.event.loaded().is_some() => entering(teller),
        (Payload::Checkpoint(_), _) => {
            format!("{who} ignores {from}’s checkpoint, which is not ahead of it.")
        }
        (&Payload::Forward(call) | &Payload::RelayCall(call), _) => {
            let slot = teller.find(|fact| {
                if let Fact::Proposed { slot, .. } = *fact { Some(slot) } else { None }
            });
            match slot {
                Some(slot) => format!(
                    "{who} takes {} from {from} and proposes it in slot {slot}.",
                    teller.call(call)
                ),
                None => go_between(teller, from, call),
            }
        }
        (
            Payload::PreVote { .. }
            | Payload::PreVoteReply { .. }
            | Payload::HeartbeatAck { .. }
            | Payload::CommitAck { .. },
            _,
        ) if envelope.configuration != teller.machine.configuration_id() => {
            format!(
                "{who} sets aside {from}’s {}, which is of configuration {}.",
                strong(kind_name(envelope.kind())),
                envelope.configuration
            )
        }
        (Payload::PreVote { .. }, _) => {
            let answer = teller.event.outgoing().find_map(|sent| match *sent.payload {
                Payload::PreVoteReply { stands_by, .. } => Some(stands_by),
                _ => None,
            });
            answering(teller, from, answer)
        }
        (&Payload::PreVoteReply { stands_by, .. }, _) => match teller.event.reaction {
            Reaction::Campaigned => {
                format!(
                    "{who} has a quorum’s consent, so it {}{}",
                    campaigning(teller),
                    time_allowed(teller)
                )
            }
            Reaction::BeganRevoking => {
                format!("A quorum consents. {}{}", revoking(teller), time_allowed(teller))
            }
            _ => answered(teller, from, stands_by),
        },
        (&Payload::HeartbeatAck { ballot, .. }, _) => {
            format!("{who} hears that {from} follows ballot {ballot}.")
        }
        (Payload::CommitAck { prefix: 0 }, _) => {
            format!("{who} hears that {from} still lacks the first decision.")
        }
        (&Payload::CommitAck { prefix }, _) => {
            format!(
                "{who} hears that {from} has every decision through slot {prefix}, and will not repeat those."
            )
        }
        (&Payload::Reply(call, _), _) if teller.event.facts.is_empty() => {
            format!(
                "{who} no longer needs {from}’s {} about {}.",
                strong("reply"),
                teller.call(call)
            )
        }
        (Payload::Reply(_, Ok(_)), _) => {
            let onward = teller.event.outgoing().find(|sent| sent.kind() == Kind::Reply);
            let onward = onward.map(|sent| format!(", and passes it on to {}", sent.to));
            format!("{who} gets {from}’s {}{}.", strong("reply"), onward.unwrap_or_default())
        }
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
    if teller.event.outgoing().any(|sent| sent.kind() == Kind::Checkpoint) {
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
        let claim = if teller.is_off(Rule::StateTransfer) { "say that they have" } else { "have" };
        format!(
            "{who} has {from}’s {status}. A majority of the new voters {claim} the state, so {who} is safe to switch off."
        )
    } else {
        format!("{who} takes note of {from}’s {status}.")
    }
}

fn core_message(teller: &Teller<'_>, envelope: &Envelope, message: Message) -> String {
    let (who, from) = (teller.who, envelope.from);
    let kind = strong(kind_name(envelope.kind()));
    let own_ballot = teller.machine.node().map_or(Ballot::NONE, |node| node.ballot);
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
                match teller.event.outgoing().filter(|sent| sent.kind() == Kind::Promise).count() {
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
        (Reaction::Voted, Message::Accept { slot, value, .. }) => voting(teller, slot, value),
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
            let has = if teller.is_off(Rule::CountVotersOnce) { "has counted" } else { "has" };
            format!(
                "{who} hears of {from}’s vote in slot {slot}: it {has} {votes} of the {needed} that it needs."
            )
        }
        (Reaction::ReachedQuorum, Message::Accepted { slot, .. }) => {
            let entry = teller
                .machine
                .node()
                .and_then(|node| node.held(slot))
                .map_or(Entry::Noop, |held| held.value);
            format!(
                "{who} counts a quorum for {} in slot {slot}: it tells the others{}.{}",
                teller.name(entry),
                teller.applying(slot),
                sealing(teller)
            )
        }
        (Reaction::Learned, Message::Commit { slot, value }) if !is_chosen(teller, slot, value) => {
            format!(
                "{who} takes {from}’s word that {} is chosen in slot {slot}{}.{}",
                teller.name(value),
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
            if teller.has(|fact| matches!(fact, Fact::Applied { .. })) {
                return format!(
                    "{who} already knows what slot {slot} holds{}.",
                    teller.applying(slot)
                );
            }
            format!(
                "{who} already knows what slot {slot} holds, so {from}’s {kind} changes nothing."
            )
        }
        (Reaction::Served, _) => {
            let commits =
                teller.event.outgoing().filter(|sent| sent.kind() == Kind::Commit).count();
            let checkpoint = teller.event.outgoing().any(|sent| sent.kind() == Kind::Checkpoint);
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

/// Whether a write quorum of the machine's configuration has saved its votes for `entry`.
fn is_chosen(teller: &Teller<'_>, slot: Slot, entry: Entry) -> bool {
    let own = teller.machine.configuration_id();
    let mut chosen = teller.world.observer().choices.chosen(slot);
    chosen.any(|tally| (tally.configuration.id, tally.entry) == (own, entry))
}

fn voting(teller: &Teller<'_>, slot: Slot, value: Entry) -> String {
    let (world, own) = (teller.world, teller.machine.configuration_id());
    let is_sealed = matches!(value, Entry::Stop(_)) && teller.machine.seal() == Seal::Pending;
    let seal = if is_sealed { ", so its seal is pending" } else { "" };
    let choices = world.observer().choices.chosen(slot);
    let is_first_choice = teller.has(|fact| matches!(fact, Fact::Chosen { .. }))
        && choices.filter(|tally| tally.configuration.id == own).count() == 1;
    // With a rule off, a node can take a slot as decided before it is.
    let is_known = || {
        let peers = world.machines().filter(|peer| peer.configuration_id() == own);
        let mut tenants = peers.filter_map(|peer| peer.node()?.held(slot));
        let applied = world.observer().log.get(slot);
        applied.is_some_and(|applied| applied.configuration.id == own)
            || tenants.any(|held| held.state == SlotState::Chosen)
    };
    let news = match is_first_choice {
        true => format!(
            " That makes a quorum: it is {}{}.",
            strong("chosen"),
            if is_known() { "" } else { ", though no node knows yet" }
        ),
        false => String::new(),
    };
    format!(
        "{} {} for {} in slot {slot}{seal}.{news}",
        teller.who,
        strong("votes"),
        teller.name(value)
    )
}

/// What the machine would not have done with this envelope, were all rules on.
fn broken_rule(teller: &Teller<'_>, envelope: &Envelope, message: Message) -> Option<String> {
    let (node, own) = (teller.machine.node()?, teller.machine.configuration_id());
    let (rule, deed) = match (teller.event.reaction, message) {
        _ if envelope.configuration != own => (
            Rule::ConfigurationCheck,
            format!("an envelope of C{} passes for one of C{own}", envelope.configuration),
        ),
        (Reaction::IgnoredStale, _) => return None,
        (_, Message::Promise { ballot, .. } | Message::PromiseRange { ballot, .. })
            if ballot < node.ballot =>
        {
            (Rule::FreshPromises, format!("an answer to its earlier ballot {ballot} counts"))
        }
        (Reaction::Voted, Message::Accept { ballot, slot, .. }) => {
            let promised = node.promised.max(node.held(slot)?.promise);
            let promised = Some(promised).filter(|&promised| promised > ballot)?;
            match promised.round() == ballot.round() && teller.is_off(Rule::UniqueBallots) {
                true => (
                    Rule::UniqueBallots,
                    format!("ballot {ballot} ties with its promise of {promised}"),
                ),
                false => {
                    (Rule::KeepPromises, format!("it breaks its promise of ballot {promised}"))
                }
            }
        }
        _ => return None,
    };
    Some(format!("{}, {deed}.", with_off(rule)))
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
