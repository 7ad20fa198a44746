//! Sentences for changes of conditions, pauses and slow disks.

use stopsign_core::NodeId;
use stopsign_world::condition::{Condition, Links, Share};
use stopsign_world::event::{Cause, Fact};
use stopsign_world::text::{counted, listed};
use stopsign_world::time::{Millis, Span};

use super::teller::Teller;
use super::{kind_name, strong};

pub(super) fn setting(condition: &Condition) -> String {
    match condition {
        Condition::Latency(links, range) => {
            format!("From now on, envelopes{} take {}.", ends(links), strong(between(*range)))
        }
        Condition::Loss(links, Share::NONE) => {
            format!("From now on, no envelope{} is lost by chance.", ends(links))
        }
        Condition::Loss(links, share) => {
            format!("From now on, {} of the envelopes{} are lost.", strong(share), ends(links))
        }
        Condition::Disk(id, 0) => format!("From now on, {id}’s disk takes no time."),
        Condition::Disk(id, time) => {
            format!("From now on, each sync of {id}’s disk takes {}.", strong(Span(*time)))
        }
        Condition::Timeout(range) => {
            format!("From now on, a voter waits {} for a leader.", strong(between(*range)))
        }
        Condition::Clients(ids, every) => format!(
            "From now on, a client calls at {}{} every {}.",
            if ids.len() > 1 { "each of " } else { "" },
            listed(ids),
            strong(Span(*every))
        ),
        Condition::ClientsOff => "The steady calls stop.".into(),
    }
}

/// `None` unless the event is a pause's or a slow disk's own.
pub(super) fn hold_up(teller: &Teller<'_>) -> Option<String> {
    let who = teller.who;
    Some(match &teller.event.cause {
        Cause::Pause => format!(
            "{who} is {}: it keeps its memory, but its timers stop and whatever comes must wait.",
            strong("paused")
        ),
        Cause::Resume => match teller.machine.backlog() {
            0 => format!("{who} {}. Nothing has waited for it.", strong("resumes")),
            count => format!(
                "{who} {}, with {} to work through in order.",
                strong("resumes"),
                counted(count, "arrival")
            ),
        },
        Cause::Queued(envelope) => {
            format!(
                "{}’s {} waits at {who}, which is paused.",
                envelope.from,
                strong(kind_name(envelope.kind()))
            )
        }
        Cause::Synced => synced(teller),
        _ => return None,
    })
}

fn synced(teller: &Teller<'_>) -> String {
    let count =
        |test: fn(&Fact) -> bool| teller.event.facts.iter().filter(|fact| test(fact)).count();
    let mut kinds: Vec<_> = teller.event.sent().map(|sent| sent.kind()).collect();
    kinds.sort_unstable();
    kinds.dedup_by_key(|kind| kind_name(*kind));
    let deeds = [
        (count(|fact| matches!(fact, Fact::Wrote(..))), "saves", "record"),
        (count(|fact| matches!(fact, Fact::Checkpointed(_))), "saves", "checkpoint"),
        (count(|fact| matches!(fact, Fact::Applied { .. })), "applies", "slot"),
    ];
    let deeds = deeds.into_iter().filter(|&(count, ..)| count > 0);
    let deeds = deeds.map(|(count, verb, noun)| format!("{verb} {}", counted(count, noun)));
    let sends = (!kinds.is_empty()).then(|| {
        format!(
            "sends the {} that waited",
            listed(kinds.iter().map(|&kind| strong(kind_name(kind))))
        )
    });
    let deeds = listed(deeds.chain(sends));
    let deeds = if deeds.is_empty() { deeds } else { format!(": it {deeds}") };
    let chosen = teller.find(|fact| match *fact {
        Fact::Chosen { slot, entry, .. } => {
            Some(format!(" That makes a quorum for {} in slot {slot}.", teller.name(entry)))
        }
        _ => None,
    });
    format!("{}’s {} ends{deeds}.{}", teller.who, strong("sync"), chosen.unwrap_or_default())
}

/// What to add about a step that takes effect only after a slow sync.
pub(super) fn wait_for_disk(teller: &Teller<'_>) -> Option<String> {
    let until = teller.event.awaits_sync_until()?;
    let what =
        if matches!(teller.event.cause, Cause::Synced) { "Its new checkpoint" } else { "That" };
    Some(format!(
        "{what} waits {} for its {}.",
        Span(until - teller.event.time),
        strong("slow disk")
    ))
}

/// ` from n1 to n2 and n3`, or nothing.
fn ends(links: &Links) -> String {
    let end = |word, ids: &[NodeId]| match ids {
        [] => String::new(),
        _ => format!(" {word} {}", listed(ids)),
    };
    end("from", &links.from) + &end("to", &links.to)
}

fn between((least, most): (Millis, Millis)) -> String {
    if least == most {
        Span(least).to_string()
    } else {
        format!("{} to {}", Span(least), Span(most))
    }
}
