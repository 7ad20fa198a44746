//! What a guest node shows and what it has saved, as rows of the inspector.

use stopsign_world::host::Machine;

use crate::narrate::guest_text;

/// The fields of its `show` that no picture has.
pub(super) fn shown_fields(machine: &Machine) -> Vec<(String, String)> {
    let fields = machine.guest().and_then(|node| node.show()).map(|show| show.other_fields());
    let row = |(name, value): (String, String)| (guest_text(&name), guest_text(&value));
    fields.into_iter().flatten().map(row).collect()
}

pub(super) fn saved_keys(machine: &Machine) -> Vec<(String, String)> {
    let contents = machine.disk.guest.contents().into_iter();
    contents.map(|(key, value)| (guest_text(key), guest_text(value))).collect()
}
