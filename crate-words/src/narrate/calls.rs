//! Sentences for what happens to a client's call.

use stopsign_core::Slot;
use stopsign_world::catalog::{CallId, CallState};
use stopsign_world::envelope::Kind;
use stopsign_world::event::{CallMoment, Fact};
use stopsign_world::host::ROUTE_PATIENCE;
use stopsign_world::time::Span;

use super::elections::addressees;
use super::teller::Teller;
use super::{alarm, call_result, code, strong};

pub(super) fn call_moment(
    teller: &Teller<'_>,
    id: CallId,
    moment: CallMoment,
    slot: Option<Slot>,
) -> String {
    let (who, call) = (teller.who, teller.call(id));
    let route =
        teller.find(|fact| if let Fact::Offered(_, route) = *fact { Some(route) } else { None });
    let refusal = teller.event.call_refusal();
    let deed = match (slot, refusal, route) {
        (Some(slot), ..) => format!("proposes it in slot {slot}"),
        (_, Some(refusal), _) => {
            format!("is refused by its own core with {}", alarm(refusal.name()))
        }
        (_, _, Some(route)) => format!("forwards it to {}", route.to),
        _ if !teller.machine.is_up => "is down".into(),
        _ if teller.has(|fact| matches!(fact, Fact::TurnedAway(_))) => {
            "has too many calls open to take it".into()
        }
        _ if teller.machine.is_paused => "is paused".into(),
        _ if teller.world.catalog().call(id).state != CallState::Pending => {
            "answers from its own store".into()
        }
        _ => "waits for a route".into(),
    };
    match moment {
        CallMoment::Opened => format!("The call {call} opens at {who}, which {deed}."),
        CallMoment::Resumed => {
            format!("{who} comes to {call}, which waited out the pause, and {deed}.")
        }
        CallMoment::RouteFound => format!("{who} now has a route for {call}, and {deed}."),
        CallMoment::Retry => format!("{who} tries {call} again, and {deed}."),
        CallMoment::Silence => {
            format!("{who} has heard nothing of {call} for {}, and {deed}.", Span(ROUTE_PATIENCE))
        }
        CallMoment::GraceEnded => {
            format!(
                "The grace is over: {who} {} of {call} and, under the same id, {deed}.",
                strong("retires the route")
            )
        }
        CallMoment::Relay if teller.event.sent().next().is_none() => {
            format!("{who} finds the result of {call} in the checkpoint that it took.")
        }
        CallMoment::Relay => format!(
            "{who} has no answer to {call}, and asks {} to {} to the leader.",
            addressees(teller, Kind::RelayCall),
            strong("pass it on")
        ),
        CallMoment::Deadline => format!("The deadline passes at {who}."),
    }
}

pub(super) fn call_news(teller: &Teller<'_>) -> Option<String> {
    let catalog = teller.world.catalog();
    // Stepping by hand can leave the clock standing, and "after 0ms" would only puzzle.
    let after = |id| match catalog.call(id).took() {
        Some(took @ 1..) => format!(" after {}", Span(took)),
        _ => String::new(),
    };
    let ended = teller.find(|fact| match *fact {
        Fact::CallEnded(id, state @ CallState::Ok(_)) => Some(format!(
            "{} returns {}{}.",
            teller.call(id),
            code(call_result(state, catalog)),
            after(id)
        )),
        Fact::CallEnded(id, state) => Some(format!(
            "{} ends with {}{}.",
            teller.call(id),
            alarm(call_result(state, catalog)),
            after(id)
        )),
        _ => None,
    });
    let grace = || {
        teller.find(|fact| match *fact {
            Fact::GraceStarted(id, route) if ends_at_once(teller, id) => {
                Some(format!("{} will go to {} without a grace.", teller.call(id), route.to))
            }
            Fact::GraceStarted(id, route) => Some(format!(
                "{} gets a {} of {} before it goes to {}.",
                teller.call(id),
                strong("grace"),
                Span(teller.world.setup().grace),
                route.to
            )),
            Fact::GraceCancelled(id) => {
                Some(format!("The grace of {} is cancelled.", teller.call(id)))
            }
            _ => None,
        })
    };
    ended.or_else(grace)
}

fn ends_at_once(teller: &Teller<'_>, id: CallId) -> bool {
    let mut graces = teller
        .machine
        .open_calls()
        .iter()
        .filter(|call| call.id == id)
        .filter_map(|call| call.grace);
    graces.any(|(_, ends)| ends == teller.event.time)
}
