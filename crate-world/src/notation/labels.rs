//! How entries and calls are written in reports.

use crate::catalog::{CallId, CallState, Catalog, Entry, Operation};

/// `ann: add visits 1`. Scenarios name a call in a slot by this, so it is part of their format.
pub fn call_notation(id: CallId, catalog: &Catalog) -> String {
    let call = catalog.call(id);
    let (client, key) = (catalog.client_name(call.client), catalog.key_name(call.key));
    match call.operation {
        Operation::Get => format!("{client}: get {key}"),
        Operation::Put(value) => {
            format!("{client}: put {key} {}", catalog.text_of(value).unwrap_or_default())
        }
        Operation::Add(amount) => format!("{client}: add {key} {amount}"),
    }
}

pub fn call_label(id: CallId, catalog: &Catalog) -> String {
    catalog.shown(&call_notation(id, catalog))
}

pub fn call_result(state: CallState, catalog: &Catalog) -> String {
    match state {
        CallState::Pending => "pending".into(),
        CallState::Ok(result) => {
            catalog.shown(&catalog.text_of(result).unwrap_or_else(|| "nothing".into()))
        }
        CallState::Unknown => "OutcomeUnknown".into(),
        CallState::Unavailable => "Unavailable".into(),
    }
}

pub fn entry_label(entry: Entry, catalog: &Catalog) -> String {
    match entry {
        Entry::Noop => "no-op".into(),
        Entry::Value(word) => catalog.shown(catalog.word(word)),
        Entry::Call(id) => call_label(id, catalog),
        Entry::Stop(next) => format!("stop→C{}", next.id),
    }
}
