//! The named values that cards and envelopes are made of.

use std::fmt;

use stopsign_core::{Ballot, Slot};
use stopsign_words::narrate::short_entry_label;
use stopsign_world::catalog::Entry;
use stopsign_world::setup::Topic;
use stopsign_world::world::World;

use crate::picture::mark::Mark;

/// Such as `● x in 1.1`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    pub mark: Option<Mark>,
    /// Of a stop sign, its configuration. Beside the octagon, that can stand for `text`.
    pub stop_sign: Option<String>,
    pub text: String,
    /// Stays whole where `text` has to be cut.
    pub tail: String,
}

impl Value {
    pub(super) fn of(text: impl ToString) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }

    pub(super) fn entry(entry: Entry, slot: Slot, world: &World) -> Self {
        Self {
            mark: Mark::of(entry, slot, world),
            stop_sign: match entry {
                Entry::Stop(next) => Some(format!("C{}", next.id)),
                _ => None,
            },
            ..Self::of(short_entry_label(entry, world.catalog(), 9))
        }
    }

    /// With the ballot that it was voted for in, if it was.
    pub(super) fn voted_in(self, ballot: Ballot, world: &World) -> Self {
        let is_told = ballot != Ballot::NONE && world.setup().shows(Topic::Ballots);
        let tail = if is_told { format!(" in {ballot}") } else { String::new() };
        Self { tail, ..self }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.text, self.tail)
    }
}

/// One line of a card. A remark is a field with no value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field {
    pub name: String,
    /// For a narrow card. Empty where the value can stand alone.
    pub short_name: String,
    pub value: Value,
    /// This step has changed it.
    pub is_new: bool,
}

impl Field {
    pub(super) fn new(name: &str, short_name: &str, value: Value) -> Self {
        Self { name: name.into(), short_name: short_name.into(), value, is_new: false }
    }

    pub(super) fn vote(slot: Slot, value: Value, world: &World) -> Self {
        match world.setup().shows(Topic::Slots) {
            true => Self::new(&format!("slot {slot} vote"), &format!("slot {slot}"), value),
            false => Self::new("voted", "voted", value),
        }
    }

    pub(super) fn remark(words: &str) -> Self {
        Self::new(words, words, Value::default())
    }

    pub(super) fn new_if(self, is_new: bool) -> Self {
        Self { is_new, ..self }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.name.is_empty() || self.value.text.is_empty() { "" } else { " " };
        write!(f, "{}{gap}{}", self.name, self.value)
    }
}
