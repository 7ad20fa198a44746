//! The sentence for an event on one machine.

use stopsign_core::Seal;
use stopsign_world::action::CrashPoint;
use stopsign_world::event::{Cause, Fact};

use super::arrival::arrival;
use super::calls::call_news;
use super::handover::entering;
use super::own_move::{own_move, refusing};
use super::strong;
use super::teller::Teller;

pub(super) fn tell(teller: &Teller<'_>) -> String {
    let who = teller.who;
    if let Some(point) =
        teller.find(|fact| if let Fact::Crashed(point) = fact { *point } else { None })
    {
        return match point {
            CrashPoint::BeforeSync => format!(
                "{who} crashes {}: what it was writing is lost, and nothing leaves.",
                strong("before sync")
            ),
            CrashPoint::BeforeSend => format!(
                "{who} crashes {}: its write is on disk, but nobody hears of it.",
                strong("before send")
            ),
        };
    }
    let main = match (&teller.event.cause, teller.event.refusal) {
        (Cause::Arrived(envelope), _) => arrival(teller, envelope),
        (Cause::Handover { .. }, _) if teller.event.loaded().is_some() => entering(teller),
        (cause, Some(refusal)) => refusing(teller, cause, refusal),
        (cause, None) => own_move(teller, cause),
    };
    let clears = teller.find(|fact| {
        matches!(fact, Fact::SealChanged(Seal::Open)).then(|| "Its pending seal clears.".into())
    });
    clears.into_iter().chain(call_news(teller)).fold(main, |told, news: String| told + " " + &news)
}
