//! A step's facts, one line each.

use stopsign_core::Seal;
use stopsign_world::catalog::{CallId, CallState};
use stopsign_world::envelope::Payload;
use stopsign_world::event::{Fact, Mismatch, Refusal, Resignation};
use stopsign_world::guest::Exchange;
use stopsign_world::host::Machine;
use stopsign_world::store::Effect;
use stopsign_world::text::{harmless, shortened};
use stopsign_world::time::clock;
use stopsign_world::world::World;

use super::labels::guest_text;
use super::{call_label, call_result, entry_label, envelope_label, record_label};

const MOST_GUEST_LINES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum FactGroup {
    Writes,
    Messages,
    Released,
    Calls,
    Also,
    /// What a guest wrote to its standard error.
    Log,
}

pub fn describe_facts(world: &World) -> impl Iterator<Item = (FactGroup, String)> {
    use FactGroup::{Also, Calls, Messages, Released, Writes};
    let catalog = world.catalog();
    let call = |id| call_label(id, catalog);
    let facts = world.event().facts.iter().filter_map(move |fact| {
        Some(match *fact {
            Fact::Wrote(_, ref record) => (Writes, record_label(record, catalog)),
            Fact::Buffered(ref record) | Fact::Syncing(ref record) => {
                (Writes, format!("{} (not on disk yet)", record_label(record, catalog)))
            }
            Fact::LostWrite(ref record) => {
                (Writes, format!("{} (lost)", record_label(record, catalog)))
            }
            Fact::Checkpointed(slot) => (Writes, format!("checkpoint at slot {slot}")),
            Fact::Sent(ref sent) if sent.to == sent.from => {
                (Messages, format!("to itself: {}", envelope_label(&sent.payload, catalog)))
            }
            Fact::Sent(ref sent) => {
                (Messages, format!("to {}: {}", sent.to, envelope_label(&sent.payload, catalog)))
            }
            Fact::Withheld(to, ref payload) => (
                Messages,
                format!("to {to}: {} (after the sync)", envelope_label(payload, catalog)),
            ),
            Fact::AwaitsSync { until } => {
                (Also, format!("waits for the disk until {} s", clock(until)))
            }
            Fact::TurnedAway(id) => (Calls, format!("{} turned away", call(id))),
            Fact::Looped(message) => (
                Messages,
                format!("to itself: {}", envelope_label(&Payload::Core(message), catalog)),
            ),
            Fact::Applied { slot, entry, effect, .. } => {
                let effect = match effect {
                    Effect::None => String::new(),
                    Effect::Read(result) | Effect::Wrote { after: result, .. } => {
                        format!(" → {}", call_result(CallState::Ok(result), catalog))
                    }
                    Effect::Repeated(_) | Effect::Outdated => {
                        " (a duplicate, not run again)".into()
                    }
                };
                (Released, format!("slot {slot}: {}{effect}", entry_label(entry, catalog)))
            }
            Fact::Offered(id, route) => {
                (Calls, format!("{} offered to {} in C{}", call(id), route.to, route.configuration))
            }
            Fact::CallRefused(id, error) => {
                (Calls, format!("{} refused with {}", call(id), Refusal::Core(error).name()))
            }
            Fact::GraceStarted(id, route) if is_due_at_once(world, id) => {
                (Calls, format!("{}: going to {} without a grace", call(id), route.to))
            }
            Fact::GraceStarted(id, route) => {
                (Calls, format!("{}: grace before going to {}", call(id), route.to))
            }
            Fact::GraceCancelled(id) => (Calls, format!("{}: grace cancelled", call(id))),
            Fact::RouteRetired(id, route) => {
                (Calls, format!("{}: route to {} retired", call(id), route.to))
            }
            Fact::CallEnded(id, state) => {
                (Calls, format!("{} → {}", call(id), call_result(state, catalog)))
            }
            Fact::Decided { slot, entry, .. } => {
                (Also, format!("slot {slot} reported as decided: {}", entry_label(entry, catalog)))
            }
            Fact::Flooded => (Also, "stopped, to end a flood".into()),
            Fact::Chosen { .. } | Fact::Elected(_) if world.guest().is_some() => return None,
            Fact::Answered(_) | Fact::Saved(_) | Fact::LostSave(_) => return None,
            Fact::Chosen { slot, ballot, entry, .. } => (
                Also,
                format!("slot {slot} chosen in ballot {ballot}: {}", entry_label(entry, catalog)),
            ),
            Fact::Elected(ballot) => (Also, format!("leads with ballot {ballot}")),
            Fact::SteppedDown(Resignation::NoQuorum) => {
                (Also, "steps down: hears no quorum".into())
            }
            Fact::SteppedDown(Resignation::NothingChosen) => {
                (Also, "steps down: gets nothing chosen".into())
            }
            Fact::PassedOn(id, route) => (Calls, format!("{} passed on to {}", call(id), route.to)),
            Fact::SealChanged(Seal::Open) => (Also, "seal cleared".into()),
            Fact::SealChanged(Seal::Pending) => (Also, "seal pending".into()),
            Fact::SealChanged(Seal::Decided) => (Also, "seal decided".into()),
            Fact::Loaded(ref state, _) => (
                Also,
                format!("state loaded: C{} at slot {}", state.configuration.id, state.applied),
            ),
            Fact::Appeared(id) => (Also, format!("{id} appears, joining")),
            Fact::Unparked(ref held) => {
                (Also, format!("held {} released", envelope_label(&held.payload, catalog)))
            }
            Fact::Violated(check) => (Also, format!("{check} violated")),
            Fact::HistoryWanted { peer, first } => {
                (Also, format!("the host is to serve {peer} from slot {first}"))
            }
            Fact::Touched(_) | Fact::Proposed { .. } | Fact::Crashed(_) | Fact::Differs(_) => {
                return None;
            }
        })
    });
    let unsent = world.event().envelope().filter(|envelope| envelope.sent_in == 0);
    let unsent = unsent.map(|_| "no earlier call sent this envelope: a host made it".into());
    let remarks = unsent.into_iter().chain(world.event().mismatches().flat_map(both_answers));
    let facts = facts.map(|(group, line)| (group, world.names().put_in(line)));
    guest_facts(world).into_iter().chain(facts).chain(remarks.map(|remark| (Also, remark)))
}

/// The parts of a guest's answers that take several lines each.
fn guest_facts(world: &World) -> Vec<(FactGroup, String)> {
    let (event, mut lines) = (world.event(), Vec::new());
    for fact in &event.facts {
        let (exchange, fate) = match fact {
            Fact::Saved(exchange) => (exchange, ""),
            Fact::LostSave(exchange) => (exchange, " (lost)"),
            Fact::Answered(exchange) if event.awaits_sync_until().is_some() => {
                (exchange, " (not on disk yet)")
            }
            _ => continue,
        };
        lines.extend(exchange.answer.save.iter().map(|(key, value)| {
            let value = guest_text(value.as_deref().unwrap_or("removed"));
            (FactGroup::Writes, format!("{}: {value}{fate}", guest_text(key)))
        }));
    }
    for exchange @ Exchange { answer, .. } in event.exchanges() {
        let looped = answer.send.iter().filter(|(to, _)| Some(*to) == event.machine);
        lines.extend(
            looped.map(|(_, body)| (FactGroup::Messages, format!("to itself: {}", body.kind))),
        );
        let refusal =
            answer.refused.iter().map(|reason| format!("refused: {}", guest_text(reason)));
        lines.extend(refusal.map(|refusal| (FactGroup::Also, refusal)));
        lines.extend(logged(exchange).map(|line| (FactGroup::Log, line)));
    }
    lines.truncate(MOST_GUEST_LINES);
    lines
}

fn is_due_at_once(world: &World, id: CallId) -> bool {
    let mut open = world.machines().flat_map(Machine::open_calls);
    open.any(|open| open.id == id && open.grace.is_some_and(|(_, ends)| ends == world.now()))
}

fn both_answers(Mismatch { path, expected, actual }: &Mismatch) -> [String; 2] {
    [("recorded", expected), ("in the core", actual)].map(|(side, json)| {
        let json = harmless(&shortened(json.as_deref().unwrap_or("nothing"), 300));
        format!("{path} {side}: {json}")
    })
}

fn logged(Exchange { answer, log, .. }: &Exchange) -> impl Iterator<Item = String> {
    log.lines().chain(answer.error.iter().flat_map(|error| error.lines())).map(guest_text)
}

/// What somebody's own node wrote in this step, if anything.
pub fn describe_log(world: &World) -> Option<String> {
    let lines = Vec::from_iter(world.event().exchanges().flat_map(logged).take(MOST_GUEST_LINES));
    (!lines.is_empty()).then(|| lines.join("\n"))
}
