//! Sentences for a guest node, which say what it does and cannot say why.

use stopsign_core::NodeId;
use stopsign_world::action::CrashPoint;
use stopsign_world::catalog::Entry;
use stopsign_world::envelope::{Envelope, Kind, Payload};
use stopsign_world::event::{Cause, Fact};
use stopsign_world::text::{counted, harmless, listed, shortened};

use super::teller::Teller;
use super::{code, strong};

/// How many keys, kinds or decisions a sentence names.
const MOST_NAMED: usize = 3;

/// The whole sentence, for an event in which the host has no part worth telling.
pub(super) fn guest_move(teller: &Teller<'_>) -> Option<String> {
    let (who, first) = (teller.who, teller.event.exchanges().next()?);
    let floods = teller.has(|fact| matches!(fact, Fact::Flooded));
    let fails = teller.event.exchanges().any(|exchange| exchange.answer.error.is_some());
    // The host's sentences are about a node that goes on.
    let is_stopped = floods || fails;
    let occasion = match &teller.event.cause {
        Cause::Start => format!("{who} {}", strong("starts")),
        Cause::Tick => format!("{who} gets a tick"),
        Cause::Campaign => format!("{who} is asked to {}", strong("campaign")),
        &Cause::Propose(entry) => format!("{who} is asked to propose {}", teller.name(entry)),
        Cause::Reconfigure(next) => {
            format!(
                "{who} is asked to propose a {} for {}",
                strong("stop sign"),
                listed(&next.voters)
            )
        }
        Cause::Arrived(envelope)
            if let Envelope { payload: Payload::Forward(call), from, .. } = &**envelope =>
        {
            format!("{who} takes {} from {from}", teller.call(*call))
        }
        Cause::Arrived(envelope) if is_stopped || envelope.payload.guest_body().is_some() => {
            format!("{who} gets {}’s {}", envelope.from, strong(envelope.kind()))
        }
        _ if !is_stopped => return None,
        Cause::Restart => format!("{who} {}", strong("restarts")),
        Cause::Handover { .. } => format!("{who} {}", strong("hands over")),
        &Cause::Call(id, _) => format!("{who} is asked to propose {}", teller.call(id)),
        _ => format!("{who} gets a request from its host"),
    };
    let crash =
        teller.find(|fact| if let Fact::Crashed(point) = fact { Some(*point) } else { None });
    let outcome = match (crash, &first.answer.refused, deeds(teller)) {
        (Some(Some(CrashPoint::BeforeSync)), ..) => {
            format!(
                ", and crashes {}: its save is lost, and nothing leaves.",
                strong("before sync")
            )
        }
        (Some(Some(CrashPoint::BeforeSend)), ..) => {
            format!(", and crashes {}: its save lasts, and nothing leaves.", strong("before send"))
        }
        _ if floods => format!(", and is {} to end a flood.", strong("stopped")),
        (Some(None), ..) => format!(", and {}.", strong("fails")),
        (_, Some(reason), _) if teller.event.refusal.is_some() => {
            format!(", and {}: {}.", strong("refuses"), harmless(&shortened(reason, 80)))
        }
        (.., Some(deeds)) => format!(". {deeds}"),
        _ if matches!(teller.event.cause, Cause::Start) => ".".into(),
        (.., None) => ", and does nothing that shows.".into(),
    };
    Some(occasion + &outcome)
}

/// `It saves …, and sends ….`, if a guest did anything in the event.
pub(super) fn deeds(teller: &Teller<'_>) -> Option<String> {
    let all = [new_role(teller), saves(teller), sends(teller), decisions(teller)];
    let all = listed(all.into_iter().flatten());
    (!all.is_empty()).then(|| format!("It {all}."))
}

/// The first few, and a count of the rest.
fn few(mut items: Vec<String>, noun: &str) -> Option<String> {
    if items.len() > MOST_NAMED {
        let more = items.drain(MOST_NAMED - 1..).count();
        items.push(counted(more, &format!("more {noun}")));
    }
    (!items.is_empty()).then(|| listed(items))
}

fn new_role(teller: &Teller<'_>) -> Option<String> {
    let mut exchanges = teller.event.exchanges();
    let (before, after) = (exchanges.next()?.shown_before()?, teller.machine.guest()?.show()?);
    match (&after.role, after.leader) {
        (Some(role), _) if after.role != before.role => {
            Some(format!("becomes {}", strong(shortened(role, 32))))
        }
        (_, Some(leader)) if after.leader != before.leader => Some(match leader == teller.who {
            true => strong("leads"),
            false => format!("takes {leader} for the leader"),
        }),
        _ => None,
    }
}

fn saves(teller: &Teller<'_>) -> Option<String> {
    let mut keys = Vec::new();
    for (key, _) in teller.event.exchanges().flat_map(|exchange| &exchange.answer.save) {
        if !keys.contains(&code(key)) {
            keys.push(code(key));
        }
    }
    Some(format!("saves {}", few(keys, "key")?))
}

fn sends(teller: &Teller<'_>) -> Option<String> {
    let mut by_kind: Vec<(Kind, Vec<NodeId>)> = Vec::new();
    for sent in teller.event.outgoing().filter(|sent| sent.payload.guest_body().is_some()) {
        match by_kind.iter_mut().find(|(kind, _)| *kind == sent.kind()) {
            Some((_, receivers)) if receivers.contains(&sent.to) => {}
            Some((_, receivers)) => receivers.push(sent.to),
            None => by_kind.push((sent.kind(), vec![sent.to])),
        }
    }
    let told = |(kind, receivers)| format!("{} to {}", strong(kind), listed(receivers));
    Some(format!("sends {}", few(by_kind.into_iter().map(told).collect(), "kind")?))
}

fn decisions(teller: &Teller<'_>) -> Option<String> {
    let told = teller.event.facts.iter().filter_map(|fact| match *fact {
        Fact::Decided { slot, entry: Entry::Noop, .. } => Some(format!("a no-op in slot {slot}")),
        Fact::Decided { slot, entry, .. } => Some(format!("{} in slot {slot}", teller.name(entry))),
        _ => None,
    });
    Some(format!("{} {}", strong("decides"), few(told.collect(), "slot")?))
}
