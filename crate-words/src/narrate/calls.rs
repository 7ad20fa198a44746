//! Sentences for what happens to a client's call.

use stopsign_core::Slot;
use stopsign_world::catalog::{CallId, CallState};
use stopsign_world::envelope::Kind;
use stopsign_world::event::{CallMoment, Fact, Route};
use stopsign_world::host::ROUTE_PATIENCE;
use stopsign_world::rule::Rule;
use stopsign_world::time::Span;

use super::elections::{addressees, is_asking};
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
        (_, Some(_), _) if teller.machine.guest().is_some() => "is refused by its own node".into(),
        (_, _, Some(route)) if route.to == who && refusal.is_none() => {
            "proposes it to its own node".into()
        }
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
            let retired = teller.find(|fact| match *fact {
                Fact::RouteRetired(_, route) => Some(route),
                _ => None,
            });
            let occasion = match retired.filter(|&route| skips_grace(teller, route)) {
                Some(route) => format!("Configuration {} is over", route.configuration),
                None => "The grace is over".into(),
            };
            format!(
                "{occasion}: {who} {} of {call} and, under the same id, {deed}.",
                strong("retires the route")
            )
        }
        CallMoment::Relay if teller.has(|fact| matches!(fact, Fact::CallEnded(..))) => {
            format!("{who} finds the result of {call} in the checkpoint that it took.")
        }
        CallMoment::Relay => match (addressees(teller, Kind::RelayCall), strong("pass it on")) {
            (asked, _) if asked.is_empty() => format!("{who} knows of nobody to pass {call} on."),
            (asked, pass) if is_asking(teller) => {
                format!("{who} holds {call} and hears no leader, so it asks {asked} to {pass}.")
            }
            (asked, pass) => {
                format!("{who} has no answer to {call}, and asks {asked} to {pass} to the leader.")
            }
        },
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
            Fact::GraceStarted(id, route) => Some(grace_started(teller, id, route)),
            Fact::GraceCancelled(id) => {
                let is_by_commit =
                    teller.event.envelope().is_some_and(|envelope| envelope.kind() == Kind::Commit);
                let cause = is_by_commit.then(|| {
                    teller.blaming(Rule::FollowHighestBallot, "a route follows the latest sender")
                });
                Some(format!(
                    "The grace of {} is cancelled.{}",
                    teller.call(id),
                    cause.unwrap_or_default()
                ))
            }
            _ => None,
        })
    };
    ended.or_else(grace)
}

fn grace_started(teller: &Teller<'_>, id: CallId, next: Route) -> String {
    let (call, to) = (teller.call(id), next.to);
    let in_use = teller.machine.open_calls().iter().find(|open| open.id == id);
    let grace =
        format!("{call} gets a {} of {}", strong("grace"), Span(teller.world.setup().grace));
    match in_use.and_then(|open| open.route) {
        Some(old) if skips_grace(teller, old) => format!(
            "{call} will go to {to} without a grace, since configuration {} is over.",
            old.configuration
        ),
        Some(old) if (old.configuration, old.to) == (next.configuration, to) => {
            format!("{grace} before it goes to {to} again, for its new ballot {}.", next.ballot)
        }
        _ => format!("{grace} before it goes to {to}."),
    }
}

/// Whether the gateway has left the route's configuration, and need not wait on it.
fn skips_grace(teller: &Teller<'_>, route: Route) -> bool {
    !teller.is_off(Rule::QuickSuccession) && route.configuration < teller.machine.configuration_id()
}
