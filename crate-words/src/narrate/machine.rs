//! The sentence for an event on one machine.

use stopsign_core::Seal;
use stopsign_world::action::CrashPoint;
use stopsign_world::event::{Cause, Fact};
use stopsign_world::text::listed;

use super::abandoned::abandonment;
use super::arrival::arrival;
use super::calls::call_news;
use super::conditions::{hold_up, wait_for_disk};
use super::guest::{deeds, guest_move};
use super::handover::entering;
use super::own_move::{own_move, refusing};
use super::teller::Teller;
use super::{alarm, code, strong};

pub(super) fn tell(teller: &Teller<'_>) -> String {
    let crash = teller.find(|fact| if let Fact::Crashed(point) = fact { *point } else { None });
    let main = guest_move(teller).unwrap_or_else(|| {
        let told = host_or_core_move(teller, crash);
        // What a guest's answer asks for is not done in a crash.
        let deeds = deeds(teller).filter(|_| crash.is_none());
        deeds.into_iter().fold(told, |told, deeds| told + " " + &deeds)
    });
    let clears = teller.has(|fact| matches!(fact, Fact::SealChanged(Seal::Open)));
    let news = [
        clears.then(|| "Its pending seal clears.".into()),
        wait_for_disk(teller),
        abandonment(teller),
        call_news(teller).filter(|_| crash.is_none()),
        difference(teller),
    ];
    news.into_iter().flatten().fold(main, |told, news| told + " " + &news)
}

fn host_or_core_move(teller: &Teller<'_>, crash: Option<CrashPoint>) -> String {
    match (crash, &teller.event.cause, teller.event.refusal) {
        (Some(point), ..) => crashing(teller, point),
        (_, Cause::Arrived(envelope), _) => arrival(teller, envelope),
        (_, Cause::Handover { .. }, _) if teller.event.loaded().is_some() => entering(teller),
        (_, cause, Some(refusal)) => refusing(teller, cause, refusal),
        (_, cause, None) => hold_up(teller).unwrap_or_else(|| own_move(teller, cause)),
    }
}

fn difference(teller: &Teller<'_>) -> Option<String> {
    teller.event.differs().then(|| {
        let paths = listed(teller.event.mismatches().map(|mismatch| code(&mismatch.path)));
        format!("That is the core’s answer: the recording {} from it in {paths}.", alarm("differs"))
    })
}

/// For a crash that was armed.
fn crashing(teller: &Teller<'_>, point: CrashPoint) -> String {
    let (when, outcome) = match point {
        CrashPoint::BeforeSync => {
            ("before sync", "what it was writing is lost, and nothing leaves")
        }
        _ if teller.has(|fact| matches!(fact, Fact::Buffered(_))) => {
            ("before send", "what was waiting for the disk is lost, and nothing leaves")
        }
        _ if teller.has(|fact| {
            matches!(fact, Fact::Wrote(..) | Fact::Saved(_) | Fact::Checkpointed(_))
        }) =>
        {
            ("before send", "its write is on disk, but nobody hears of it")
        }
        // Only with `checkpoint-before-erase` off.
        _ => ("before send", "its journal is erased, and the new checkpoint is lost"),
    };
    format!("{} crashes {}: {outcome}.", teller.who, strong(when))
}
