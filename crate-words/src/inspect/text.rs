//! The texts in the cells of the inspector's tables.

use stopsign_core::{Ballot, Seal, Slot, SlotState};
use stopsign_world::catalog::{CallState, Catalog, Datum, Key};
use stopsign_world::node::{HeldSlot, NodeView};
use stopsign_world::store::State;
use stopsign_world::text::shortened;

use crate::narrate::{call_result, configuration_label, held_entry_label};

/// Stands where there is no value.
pub(super) const NONE: &str = "–";
/// How many slots, keys or calls are listed.
pub(super) const MOST_OF_A_KIND: usize = 12;
pub(super) const MOST_CHARACTERS: usize = 32;

pub(super) fn or_none(text: Option<impl ToString>) -> String {
    text.map_or(NONE.into(), |text| text.to_string())
}

pub(super) fn ballot_text(ballot: Option<Ballot>) -> String {
    or_none(ballot.filter(|&ballot| ballot != Ballot::NONE))
}

pub(super) fn configuration_text(state: Option<&State>, catalog: &Catalog) -> String {
    or_none(state.map(|state| configuration_label(state.configuration, catalog)))
}

pub(super) fn key_text(key: Key, catalog: &Catalog) -> String {
    format!("key {}", shortened(&catalog.shown(catalog.key_name(key)), MOST_CHARACTERS))
}

pub(super) fn datum_text(datum: Datum, catalog: &Catalog) -> String {
    let text = call_result(CallState::Ok(datum), catalog);
    or_none((datum != Datum::Nothing).then(|| shortened(&text, MOST_CHARACTERS)))
}

pub(super) fn seal_text(node: Option<NodeView<'_>>) -> String {
    or_none(node.map(|node| match (node.seal, node.stop_sign()) {
        (Seal::Pending, Some((slot, _))) => format!("pending in slot {slot}"),
        (Seal::Decided, Some((slot, _))) => format!("decided in slot {slot}"),
        _ => "open".into(),
    }))
}

/// What `node` holds for `slot`.
pub(super) fn slot_text(node: Option<NodeView<'_>>, slot: Slot, catalog: &Catalog) -> String {
    let Some(HeldSlot { promise, vote, state, value, .. }) = node.and_then(|node| node.held(slot))
    else {
        return NONE.into();
    };
    let value = held_entry_label(value, catalog);
    match state {
        SlotState::Chosen => format!("chosen: {value}"),
        SlotState::Voted if vote == Ballot::NONE => format!("vote: {value}"),
        SlotState::Voted if promise > vote => format!("vote {vote}: {value}, promise {promise}"),
        SlotState::Voted => format!("vote {vote}: {value}"),
        SlotState::Empty if promise == Ballot::NONE => NONE.into(),
        SlotState::Empty => format!("promise {promise}"),
    }
}

/// The slots that either node holds above the lower of their floors, in order. Below that, a slot
/// leaves the window whenever another needs the room, which is no news.
pub(super) fn slots_in_play(nodes: [Option<NodeView<'_>>; 2]) -> Vec<Slot> {
    let nodes = nodes.iter().flatten();
    let floor = nodes.clone().map(|node| node.memory_floor).min().unwrap_or(0);
    let held = nodes.flat_map(NodeView::held_slots);
    let mut slots: Vec<Slot> = held.map(|held| held.slot).filter(|&slot| slot > floor).collect();
    slots.sort_unstable();
    slots.dedup();
    slots
}
