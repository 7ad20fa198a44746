//! The lines that one step has lit so far.

use std::fmt::Display;

use stopsign_core::Slot;
use stopsign_world::catalog::{CallId, Entry};
use stopsign_world::envelope::Kind;
use stopsign_world::text::listed;

use super::line::Line;
use crate::narrate::{Teller, short_entry_label};

const MOST_CHARACTERS: usize = 16;

/// In the order that they were lit. Each has its values, which may be empty.
#[derive(Default)]
pub(super) struct Lights(Vec<(Line, String)>);

impl Lights {
    /// A line that is lit already keeps its values.
    pub fn light(&mut self, line: Line, values: impl Display) {
        if self.values(line).is_none() {
            self.0.push((line, values.to_string()));
        }
    }

    /// Adds to the values of the line that the step began at.
    pub fn remark(&mut self, remark: impl Display) {
        if let Some((_, values)) = self.0.first_mut() {
            let separator = if values.is_empty() { "" } else { "; " };
            *values += &format!("{separator}{remark}");
        }
    }

    pub fn values(&self, line: Line) -> Option<&str> {
        self.0.iter().find(|(lit, _)| *lit == line).map(|(_, values)| &**values)
    }

    pub fn lines(&self) -> impl Iterator<Item = Line> {
        self.0.iter().map(|&(line, _)| line)
    }
}

pub(super) fn value(teller: &Teller<'_>, entry: Entry) -> String {
    short_entry_label(entry, teller.world.catalog(), MOST_CHARACTERS)
}

pub(super) fn call(teller: &Teller<'_>, id: CallId) -> String {
    value(teller, Entry::Call(id))
}

/// `to n2 and n3`, if the step sends any of these kinds.
pub(super) fn receivers(teller: &Teller<'_>, kinds: &[Kind]) -> Option<String> {
    let mut receivers = Vec::new();
    for sent in teller.event.outgoing().filter(|sent| kinds.contains(&sent.kind())) {
        if !receivers.contains(&sent.to) {
            receivers.push(sent.to);
        }
    }
    (!receivers.is_empty()).then(|| format!("to {}", listed(receivers)))
}

/// `slot 3`, `slots 3 and 6` or `slots 3 to 9`, if there are any.
pub(super) fn slots(slots: impl IntoIterator<Item = Slot>) -> Option<String> {
    let mut slots = Vec::from_iter(slots);
    // A guest may report its decisions in any order.
    slots.sort_unstable();
    slots.dedup();
    Some(match *slots {
        [] => return None,
        [only] => format!("slot {only}"),
        [_, _] => format!("slots {}", listed(&slots)),
        [first, .., last] if last - first + 1 == slots.len() as Slot => {
            format!("slots {first} to {last}")
        }
        [first, .., last] => format!("{} slots, from {first} to {last}", slots.len()),
    })
}

/// The first two, and how many more there are.
pub(super) fn a_few(items: impl IntoIterator<Item = String>) -> Option<String> {
    let mut items = Vec::from_iter(items);
    if let more @ 2.. = items.len().saturating_sub(2) {
        items.truncate(2);
        items.push(format!("{more} more"));
    }
    (!items.is_empty()).then(|| items.join("; "))
}

#[cfg(test)]
mod tests {
    use super::slots;

    #[test]
    fn slots_are_told_from_the_lowest_to_the_highest() {
        assert_eq!(slots([3, 1, 2]).unwrap(), "slots 1 to 3");
        assert_eq!(slots([1, 9, 3, 9]).unwrap(), "3 slots, from 1 to 9");
    }
}
