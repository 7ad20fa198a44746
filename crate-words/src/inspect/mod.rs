//! The inspector: what a step changed, and what a machine holds in memory and on disk.

mod changes;
mod holdings;

use stopsign_core::{Ballot, SlotState, Tenant};

use crate::narrate::{call_result, held_entry_label};
pub use changes::{Change, changes};
pub use holdings::{Holding, journal, memory_and_disk};
use stopsign_world::catalog::{CallState, Catalog, Datum, Entry, Key};
use stopsign_world::text::{harmless, shortened};

/// Stands where there is no value.
const NONE: &str = "–";
/// How many slots, keys or calls are listed.
const MOST_OF_A_KIND: usize = 12;
const MOST_CHARACTERS: usize = 32;

fn ballot_text(ballot: Ballot) -> String {
    if ballot == Ballot::NONE { NONE.into() } else { ballot.to_string() }
}

fn or_none(text: Option<impl ToString>) -> String {
    text.map_or(NONE.into(), |text| text.to_string())
}

fn key_text(key: Key, catalog: &Catalog) -> String {
    format!("key {}", shortened(&harmless(catalog.key_name(key)), MOST_CHARACTERS))
}

fn datum_text(datum: Datum, catalog: &Catalog) -> String {
    let text = call_result(CallState::Ok(datum), catalog);
    or_none((datum != Datum::Nothing).then(|| shortened(&text, MOST_CHARACTERS)))
}

/// What a node or a journal holds for one slot.
#[derive(Clone, Copy, PartialEq)]
struct SlotHolding {
    promise: Ballot,
    vote: Ballot,
    state: SlotState,
    value: Entry,
}

impl SlotHolding {
    const EMPTY: Self = Self {
        promise: Ballot::NONE,
        vote: Ballot::NONE,
        state: SlotState::Empty,
        value: Entry::Noop,
    };

    fn of(tenant: Option<&Tenant<Entry>>) -> Self {
        tenant.map_or(Self::EMPTY, |&Tenant { promise, vote, state, value, .. }| Self {
            promise,
            vote,
            state,
            value,
        })
    }

    fn text(self, catalog: &Catalog) -> String {
        let Self { promise, vote, state, value } = self;
        let value = held_entry_label(value, catalog);
        match state {
            SlotState::Chosen => format!("chosen: {value}"),
            SlotState::Voted if promise > vote => {
                format!("vote {vote}: {value}, promise {promise}")
            }
            SlotState::Voted => format!("vote {vote}: {value}"),
            SlotState::Empty if promise == Ballot::NONE => NONE.into(),
            SlotState::Empty => format!("promise {promise}"),
        }
    }
}
