//! The figures that take a look at every event.

use serde::{Serialize, Serializer};
use stopsign_world::envelope::Kind;
use stopsign_world::event::{Event, Fact};
use strum::VariantArray;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Those that were won.
    pub elections: u64,
    /// How many were sent, by kind.
    envelopes: ByKind,
}

impl Counts {
    #[inline]
    pub fn watch(&mut self, event: &Event) {
        for fact in &event.facts {
            match fact {
                Fact::Sent(envelope) => self.envelopes.add(envelope.kind(), 1),
                Fact::Elected(_) => self.elections += 1,
                _ => {}
            }
        }
    }

    pub fn sent(&self, kind: Kind) -> u64 {
        self.envelopes.iter().find(|&(own, _)| own == kind).map_or(0, |(_, count)| count)
    }

    /// Those of which any were sent.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.envelopes.iter().filter(|&(_, count)| count > 0).map(|(kind, _)| kind)
    }

    pub(crate) fn pool(&mut self, other: &Self) {
        self.elections += other.elections;
        other.envelopes.iter().for_each(|(kind, count)| self.envelopes.add(kind, count));
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct ByKind {
    own: [u64; Kind::VARIANTS.len()],
    guests: Vec<(Kind, u64)>,
}

impl ByKind {
    #[inline]
    fn add(&mut self, kind: Kind, more: u64) {
        match self.own.get_mut(kind.index()) {
            Some(count) => *count += more,
            None => match self.guests.iter_mut().find(|(known, _)| *known == kind) {
                Some((_, count)) => *count += more,
                None => self.guests.push((kind, more)),
            },
        }
    }

    fn iter(&self) -> impl Iterator<Item = (Kind, u64)> {
        Kind::VARIANTS.iter().copied().zip(self.own).chain(self.guests.iter().copied())
    }
}

impl Serialize for ByKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(kind, count)| (kind.name(), count)))
    }
}
