//! How entries and calls are written in reports.

use crate::catalog::{CallId, CallState, Catalog, Entry, Operation};
use crate::text::harmless;

/// `add visits 1`.
fn request_label(id: CallId, catalog: &Catalog) -> String {
    let call = catalog.call(id);
    let key = catalog.key_name(call.key);
    match call.operation {
        Operation::Get => format!("get {key}"),
        Operation::Put(value) => {
            format!("put {key} {}", catalog.text_of(value).unwrap_or_default())
        }
        Operation::Add(amount) => format!("add {key} {amount}"),
    }
}

/// `ann: add visits 1`.
pub fn call_label(id: CallId, catalog: &Catalog) -> String {
    harmless(&format!(
        "{}: {}",
        catalog.client_name(catalog.call(id).client),
        request_label(id, catalog)
    ))
}

pub fn call_result(state: CallState, catalog: &Catalog) -> String {
    match state {
        CallState::Pending => "pending".into(),
        CallState::Ok(result) => {
            harmless(&catalog.text_of(result).unwrap_or_else(|| "nothing".into()))
        }
        CallState::Unknown => "OutcomeUnknown".into(),
        CallState::Unavailable => "Unavailable".into(),
    }
}

pub fn entry_label(entry: Entry, catalog: &Catalog) -> String {
    match entry {
        Entry::Noop => "no-op".into(),
        Entry::Value(word) => harmless(catalog.word(word)),
        Entry::Call(id) => call_label(id, catalog),
        Entry::Stop(next) => format!("stop→C{}", next.id),
    }
}
