//! A trace's values, messages and records as the simulator's, so that they get the same labels.

use stopsign_core::{Envelope, Error, Message, Record, Role, Slot};
use stopsign_words::narrate::{entry_label, envelope_label, record_label};
use stopsign_world::catalog::{Catalog, Entry};
use stopsign_world::envelope::{Kind, Payload};
use stopsign_world::event::Refusal;
use stopsign_world::text::{harmless, shortened};
use strum::VariantArray;

use super::Value;

fn entry(value: Value, catalog: &mut Catalog) -> Entry {
    match value {
        Value(0) => Entry::Noop,
        Value(command) => Entry::Value(catalog.add_word(&command.to_string().into())),
    }
}

fn payload(envelope: &Envelope<Value>, entry: impl FnOnce(Value) -> Entry) -> Payload {
    use Message as M;
    Payload::Core(match envelope.message {
        M::Promise { ballot, slot, vote, state, value } => {
            M::Promise { ballot, slot, vote, state, value: entry(value) }
        }
        M::Accept { ballot, slot, value } => M::Accept { ballot, slot, value: entry(value) },
        M::Commit { slot, value } => M::Commit { slot, value: entry(value) },
        M::Prepare { ballot, first, last, scope } => M::Prepare { ballot, first, last, scope },
        #[rustfmt::skip]
        M::PromiseRange { ballot, first, last, reported, more, decided_through, trim_id, trim_slot } =>
        M::PromiseRange { ballot, first, last, reported, more, decided_through, trim_id, trim_slot },
        M::Accepted { ballot, slot, decided_through } => {
            M::Accepted { ballot, slot, decided_through }
        }
        M::Learn { from_slot, count } => M::Learn { from_slot, count },
        M::Nack { rejected, promised, slot, decided_through } => {
            M::Nack { rejected, promised, slot, decided_through }
        }
        M::Heartbeat { ballot, decided_through } => M::Heartbeat { ballot, decided_through },
    })
}

pub(super) fn kind_of(envelope: &Envelope<Value>) -> Kind {
    payload(envelope, |_| Entry::Noop).kind()
}

pub(super) fn slot_of(envelope: &Envelope<Value>) -> Option<Slot> {
    payload(envelope, |_| Entry::Noop).slot()
}

pub(super) fn of_value(value: Value) -> String {
    let catalog = &mut Catalog::default();
    entry_label(entry(value, catalog), catalog)
}

pub(super) fn of_envelope(envelope: &Envelope<Value>) -> String {
    let catalog = &mut Catalog::default();
    envelope_label(&payload(envelope, |value| entry(value, catalog)), catalog)
}

pub(super) fn of_record(record: Record<Value>) -> String {
    let catalog = &mut Catalog::default();
    let record = match record {
        Record::Promise { ballot } => Record::Promise { ballot },
        Record::PromiseAt { ballot, slot } => Record::PromiseAt { ballot, slot },
        Record::Vote { ballot, slot, value } => {
            Record::Vote { ballot, slot, value: entry(value, catalog) }
        }
        Record::Chosen { slot, value } => Record::Chosen { slot, value: entry(value, catalog) },
        Record::Trim { trim_id, trim_slot } => Record::Trim { trim_id, trim_slot },
    };
    record_label(&record, catalog)
}

/// Another implementation can answer with an error that the core does not have.
pub(super) fn of_status(status: &str) -> String {
    match Error::VARIANTS.iter().find(|error| error.name() == status) {
        Some(&error) => Refusal::Core(error).name().to_string(),
        None => harmless(&shortened(status, 32)),
    }
}

pub(super) fn of_role(role: Role) -> &'static str {
    match role {
        Role::Leader => "leader",
        Role::Preparing => "candidate",
        Role::Follower => "follower",
    }
}
