//! The steps that a timeline marks.

use stopsign_world::catalog::Entry;
use stopsign_world::event::{Fact, Refusal};
use stopsign_world::world::World;

/// In rising order of importance.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Moment {
    Crash,
    Election,
    Handover,
    #[strum(to_string = "stop proposed")]
    StopProposed,
    Mismatch,
    Sealed,
    Violation,
}

impl Moment {
    /// Those in the world's latest event.
    pub fn all_in(world: &World) -> impl Iterator<Item = Self> {
        let event = world.event();
        let in_facts = event.facts.iter().filter_map(move |fact| match *fact {
            Fact::Crashed(_) => Some(Self::Crash),
            Fact::Elected(_) => Some(Self::Election),
            Fact::Loaded(_, source) if source.enters_configuration() => Some(Self::Handover),
            Fact::Proposed { entry: Entry::Stop(_), .. } => Some(Self::StopProposed),
            Fact::Applied { configuration, slot, entry: Entry::Stop(_), .. } => {
                let stop = world.observer().log.epoch(configuration)?.stop;
                (stop == Some((slot, event.step))).then_some(Self::Sealed)
            }
            Fact::Violated(_) => Some(Self::Violation),
            _ => None,
        });
        // In a recording, "mismatch" would read as a difference from the core.
        let is_mismatch = event.refusal == Some(Refusal::MISMATCH) && !world.is_recorded();
        in_facts.chain(is_mismatch.then_some(Self::Mismatch))
    }
}
