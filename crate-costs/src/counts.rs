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
    #[serde(serialize_with = "by_name")]
    envelopes: [u64; Kind::VARIANTS.len()],
}

impl Counts {
    #[inline]
    pub fn watch(&mut self, event: &Event) {
        for fact in &event.facts {
            match fact {
                Fact::Sent(envelope) => self.envelopes[envelope.kind() as usize] += 1,
                Fact::Elected(_) => self.elections += 1,
                _ => {}
            }
        }
    }

    pub fn sent(&self, kind: Kind) -> u64 {
        self.envelopes[kind as usize]
    }

    pub(crate) fn pool(&mut self, other: &Self) {
        self.elections += other.elections;
        self.envelopes.iter_mut().zip(other.envelopes).for_each(|(count, more)| *count += more);
    }
}

fn by_name<S: Serializer>(counts: &[u64], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(Kind::VARIANTS.iter().map(<&str>::from).zip(counts))
}
