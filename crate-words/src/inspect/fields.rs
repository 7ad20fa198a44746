//! The fields on a card: all that an envelope carries, and the gist of a machine.

use stopsign_core::{Scope, SlotState};
use stopsign_world::catalog::{CallState, Catalog, Entry};
use stopsign_world::envelope::{Message, Payload};
use stopsign_world::event::Refusal;
use stopsign_world::host::Machine;
use stopsign_world::time::clock;
use stopsign_world::world::World;

use super::text::{ballot_text, configuration_text, or_none, seal_text};
use crate::narrate::{
    call_label, call_result, entry_label, guest_ballot, guest_text, short_entry_label,
};

type Field = (String, String);

fn field(name: &'static str, value: impl ToString) -> Field {
    (name.into(), value.to_string())
}

fn yes_or_no(name: &'static str, is_so: bool) -> Field {
    field(name, if is_so { "yes" } else { "no" })
}

/// What it has in memory, which is nothing while it is down.
pub fn machine_fields(machine: &Machine) -> Vec<(String, String)> {
    let Some(state) = machine.state() else { return Vec::new() };
    vec![
        field("in", format!("C{}", machine.configuration_id())),
        match machine.guest() {
            Some(_) => field("ballot", or_none(guest_ballot(machine))),
            None => {
                field("promised", ballot_text(machine.node().map(|node| node.highest_promise())))
            }
        },
        field("applied", state.applied),
        field("seal", seal_text(machine.node())),
    ]
}

/// Each field's name and value.
pub fn envelope_fields(payload: &Payload, world: &World) -> Vec<(String, String)> {
    let catalog = world.catalog();
    let request_id = |call| field("request id", short_entry_label(Entry::Call(call), catalog, 32));
    let asked_at = |time| field("asked at", clock(time) + " s");
    match *payload {
        Payload::Core(message) => message_fields(message, catalog),
        Payload::Guest { ref body, .. } => {
            let fields = body.fields().into_iter().filter(|(name, _)| name != "type");
            fields.map(|(name, value)| (guest_text(&name), guest_text(&value))).collect()
        }
        Payload::Status { applied, wants_reply, knows_ballot } => vec![
            field("applied through", applied),
            yes_or_no("wants a reply", wants_reply),
            yes_or_no("knows of a ballot", knows_ballot),
        ],
        Payload::Checkpoint(ref state) => vec![
            field("applied through", state.applied),
            field("configuration", world.names().put_in(configuration_text(Some(state), catalog))),
        ],
        Payload::Forward(call) | Payload::RelayCall(call) => {
            vec![request_id(call), field("call", call_label(call, catalog))]
        }
        Payload::Reply(call, Ok(result)) => {
            vec![request_id(call), field("result", call_result(CallState::Ok(result), catalog))]
        }
        Payload::Reply(call, Err(error)) => {
            vec![request_id(call), field("refused with", Refusal::Core(error).name())]
        }
        Payload::PreVote { asked_at: time } => vec![asked_at(time)],
        Payload::PreVoteReply { asked_at: time, stands_by, promised } => vec![
            yes_or_no("grants it", stands_by.is_none()),
            field("stands by", or_none(stands_by.map(|id| world.names().of(id)))),
            field("promised", ballot_text(Some(promised))),
            asked_at(time),
        ],
        Payload::HeartbeatAck { ballot, prefix } => {
            vec![field("ballot", ballot), field("decided through", prefix)]
        }
        Payload::CommitAck { prefix } => vec![field("decided through", prefix)],
    }
}

fn message_fields(message: Message, catalog: &Catalog) -> Vec<Field> {
    let value_of = |entry| field("value", entry_label(entry, catalog));
    let slots = |first, last| field("slots", format!("{first} to {last}"));
    let decided = |slot| field("decided through", slot);
    match message {
        Message::Prepare { ballot, first, last, scope } => vec![
            field("ballot", ballot),
            field("asks about", format!("slots {first} to {last}")),
            field("promise for", if scope == Scope::Global { "every slot" } else { "those slots" }),
        ],
        Message::Promise { ballot, slot, state: SlotState::Empty, .. } => {
            vec![field("ballot", ballot), field("slot", slot), field("voted in", ballot_text(None))]
        }
        Message::Promise { ballot, slot, vote, state, value } => vec![
            field("ballot", ballot),
            field("slot", slot),
            value_of(value),
            field("voted in", ballot_text(Some(vote))),
            yes_or_no("known as chosen", state == SlotState::Chosen),
        ],
        Message::PromiseRange {
            ballot,
            first,
            last,
            reported,
            more,
            decided_through,
            trim_id,
            trim_slot,
        } => vec![
            field("ballot", ballot),
            slots(first, last),
            field("slots reported", reported),
            yes_or_no("more above", more),
            decided(decided_through),
            field("trimmed through", trim_slot),
            field("trim id", trim_id),
        ],
        Message::Accept { ballot, slot, value } => {
            vec![field("ballot", ballot), field("slot", slot), value_of(value)]
        }
        Message::Accepted { ballot, slot, decided_through } => {
            vec![field("ballot", ballot), field("slot", slot), decided(decided_through)]
        }
        Message::Commit { slot, value } => vec![field("slot", slot), value_of(value)],
        Message::Learn { from_slot, count } => {
            vec![field("from slot", from_slot), field("at most", count)]
        }
        Message::Nack { rejected, promised, slot, decided_through } => vec![
            field("rejected ballot", rejected),
            field("promised", promised),
            field("slot", slot),
            decided(decided_through),
        ],
        Message::Heartbeat { ballot, decided_through } => {
            vec![field("ballot", ballot), decided(decided_through)]
        }
    }
}
