//! The steps that a timeline marks.

use stopsign_world::catalog::Entry;
use stopsign_world::event::{Cause, Fact, Refusal};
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
        // A guest does not say in which slot it proposes.
        let guest_takes_stop_sign = world.guest().is_some()
            && matches!(event.cause, Cause::Reconfigure(_))
            && event.refusal.is_none();
        let others = [(is_mismatch, Self::Mismatch), (guest_takes_stop_sign, Self::StopProposed)];
        in_facts.chain(others.into_iter().filter_map(|(is_in, moment)| is_in.then_some(moment)))
    }
}
