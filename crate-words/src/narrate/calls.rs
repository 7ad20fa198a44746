//! Sentences for what happens to a client's call.

use stopsign_core::Slot;
use stopsign_world::catalog::{CallId, CallState};
use stopsign_world::event::{CallMoment, Fact};
use stopsign_world::host::ROUTE_PATIENCE;
use stopsign_world::time::Span;

use super::teller::Teller;
use super::{alarm, call_result, code, strong};

impl Teller<'_> {
    pub fn call_moment(&self, id: CallId, moment: CallMoment, slot: Option<Slot>) -> String {
        let (who, call) = (self.who, self.call(id));
        let route =
            self.find(|fact| if let Fact::Offered(_, route) = *fact { Some(route) } else { None });
        let refusal = self.event.call_refusal();
        let deed = match (slot, refusal, route) {
            (Some(slot), ..) => format!("proposes it in slot {slot}"),
            (_, Some(refusal), _) => {
                format!("is refused by its own core with {}", alarm(refusal.name()))
            }
            (_, _, Some(route)) => format!("forwards it to {}", route.to),
            _ if !self.machine.is_up => "is down".into(),
            _ if self.world.catalog().call(id).state != CallState::Pending => {
                "answers from its own store".into()
            }
            _ => "waits for a route".into(),
        };
        match moment {
            CallMoment::Opened => format!("The call {call} opens at {who}, which {deed}."),
            CallMoment::RouteFound => format!("{who} now has a route for {call}, and {deed}."),
            CallMoment::Retry => format!("{who} tries {call} again, and {deed}."),
            CallMoment::Silence => {
                format!(
                    "{who} has heard nothing of {call} for {}, and {deed}.",
                    Span(ROUTE_PATIENCE)
                )
            }
            CallMoment::GraceEnded => {
                format!(
                    "The grace is over: {who} {} of {call} and, under the same id, {deed}.",
                    strong("retires the route")
                )
            }
            CallMoment::Deadline => format!("The deadline passes at {who}."),
        }
    }

    pub fn call_news(&self) -> Option<String> {
        let catalog = self.world.catalog();
        let ended = self.find(|fact| match *fact {
            Fact::CallEnded(id, state @ CallState::Ok(_)) => {
                Some(format!("{} returns {}.", self.call(id), code(call_result(state, catalog))))
            }
            Fact::CallEnded(id, state) => {
                Some(format!("{} ends with {}.", self.call(id), alarm(call_result(state, catalog))))
            }
            _ => None,
        });
        let grace = || {
            self.find(|fact| match *fact {
                Fact::GraceStarted(id, route) => Some(format!(
                    "{} gets a {} of {} before it goes to {}.",
                    self.call(id),
                    strong("grace"),
                    Span(self.world.setup().grace),
                    route.to
                )),
                Fact::GraceCancelled(id) => {
                    Some(format!("The grace of {} is cancelled.", self.call(id)))
                }
                _ => None,
            })
        };
        ended.or_else(grace)
    }
}
