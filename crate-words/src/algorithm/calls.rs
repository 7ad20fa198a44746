//! The lines of a gateway.

use stopsign_core::Ballot;
use stopsign_world::catalog::{CallId, CallState, Entry};
use stopsign_world::envelope::{Envelope, Kind, Payload};
use stopsign_world::event::{CallMoment, Fact, Refusal};
use stopsign_world::store::Effect;

use super::lights::{Lights, call, receivers};
use super::line::Line;
use crate::narrate::{Teller, call_label, call_result};
use stopsign_world::text::shortened;

const MOST_CHARACTERS: usize = 32;

/// A step that one of the gateway's own calls set going.
pub(super) fn attend(lit: &mut Lights, teller: &Teller<'_>, id: CallId, moment: CallMoment) {
    let (catalog, name) = (teller.world.catalog(), call(teller, id));
    match moment {
        CallMoment::Opened | CallMoment::Resumed => {
            lit.light(Line::OnCall, shortened(&call_label(id, catalog), MOST_CHARACTERS));
            if !catalog.call(id).operation.writes() && teller.machine.is_running() {
                lit.light(Line::LogReads, "");
            }
        }
        CallMoment::Retry => lit.light(Line::Retry, name),
        CallMoment::GraceEnded => lit.light(Line::RetireRoute, name),
        CallMoment::Relay => match receivers(teller, &[Kind::RelayCall]) {
            Some(peers) => lit.light(Line::Relay, format_args!("{name} {peers}")),
            None => lit.light(Line::Relay, name),
        },
        CallMoment::RouteFound | CallMoment::Silence | CallMoment::Deadline => {}
    }
    let mut open = teller.machine.open_calls().iter();
    if open.any(|open| open.id == id && open.awaits_route && !open.is_queued)
        && moment != CallMoment::Relay
    {
        lit.light(Line::Offer, "none yet, so it waits");
    }
}

pub(super) fn receive(lit: &mut Lights, teller: &Teller<'_>, envelope: &Envelope, id: CallId) {
    let (name, from) = (call(teller, id), envelope.from);
    match envelope.payload {
        Payload::Forward(_) => lit.light(Line::OnForward, format_args!("{name}, from {from}")),
        Payload::RelayCall(_) => lit.light(Line::Relay, format_args!("{name}, for {from}")),
        // A reply that the gateway acts on is told by its facts.
        Payload::Reply(_, Ok(_)) if teller.event.sent().any(|sent| sent.kind() == Kind::Reply) => {
            lit.light(Line::Relay, format_args!("the result of {name} goes back"));
        }
        Payload::Reply(_, Ok(_)) if !teller.has(|fact| matches!(fact, Fact::CallEnded(..))) => {
            lit.light(Line::Answer, format_args!("nobody waits for {name} here"));
        }
        Payload::Reply(_, Err(_)) if teller.event.call_refusal().is_none() => {
            lit.light(Line::Retry, format_args!("{from} is not the route of {name}"));
        }
        _ => {}
    }
}

/// What became of calls in the step.
pub(super) fn follow(lit: &mut Lights, teller: &Teller<'_>) {
    let name = |id| call(teller, id);
    for fact in &teller.event.facts {
        match *fact {
            Fact::Offered(id, route) => {
                lit.light(Line::Offer, format_args!("{} to {}", name(id), route.to));
                if route.ballot != Ballot::NONE {
                    lit.light(Line::RouteByBallot, route.ballot);
                }
            }
            Fact::PassedOn(id, route) => {
                lit.remark(format_args!("{} on to {}", name(id), route.to))
            }
            Fact::CallRefused(id, error) => {
                lit.light(
                    Line::Retry,
                    format_args!("{}: {}", name(id), Refusal::Core(error).name()),
                );
            }
            Fact::GraceStarted(id, route) => {
                lit.light(Line::Grace, format_args!("{} will go to {}", name(id), route.to));
            }
            Fact::GraceCancelled(id) => {
                lit.light(Line::Grace, format_args!("cancelled for {}", name(id)))
            }
            Fact::CallEnded(id, state) => end(lit, teller, id, state),
            Fact::Applied {
                entry: Entry::Call(id),
                effect: Effect::Repeated(_) | Effect::Outdated,
                ..
            } => {
                lit.light(Line::RunOnce, format_args!("{} has run already", name(id)));
            }
            _ => {}
        }
    }
}

fn end(lit: &mut Lights, teller: &Teller<'_>, id: CallId, state: CallState) {
    let result = shortened(&call_result(state, teller.world.catalog()), MOST_CHARACTERS);
    let outcome = format!("{} → {result}", call(teller, id));
    match state {
        CallState::Ok(_) => lit.light(Line::Answer, outcome),
        _ => lit.light(Line::GiveUp, outcome),
    }
    if state == CallState::Unknown {
        lit.light(Line::ReportUnknown, "");
    }
}
