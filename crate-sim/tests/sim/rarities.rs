//! Situations that a run must reach before its silence means anything.

use std::collections::{BTreeSet, HashMap};

use stopsign_core::{Seal, Slot};
use stopsign_world::catalog::{ConfigurationKey, Entry};
use stopsign_world::event::{Cause, Fact, Refusal, Source};
use stopsign_world::limits::WINDOW;
use stopsign_world::store::Effect;
use stopsign_world::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum Rarity {
    SlotAbandoned,
    PendingSealCleared,
    TwoStopSignsChosen,
    CrashInsideHandover,
    ConfigurationSkipped,
    RouteRetired,
    CallChosenTwice,
    WindowWrapped,
    CaughtUpByCheckpoint,
    OlderEnvelopeRefused,
    NewerEnvelopeRefused,
}

/// Watches one run.
#[derive(Default)]
pub struct Spotter {
    seen: BTreeSet<Rarity>,
    highest_chosen: HashMap<ConfigurationKey, Slot>,
    first_stop_chosen: HashMap<ConfigurationKey, Slot>,
}

impl Spotter {
    pub fn watch(&mut self, world: &World) {
        let event = world.event();
        for fact in &event.facts {
            let rarity = self.rarity_in(fact, world);
            self.seen.extend(rarity);
        }
        if event.refusal == Some(Refusal::MISMATCH)
            && let Some(envelope) = event.envelope()
            && let Some(node) = world.machine(envelope.to).and_then(|machine| machine.node())
        {
            self.seen.insert(if u64::from(envelope.configuration) < node.configuration.0 {
                Rarity::OlderEnvelopeRefused
            } else {
                Rarity::NewerEnvelopeRefused
            });
        }
    }

    pub fn finish(mut self, world: &World) -> BTreeSet<Rarity> {
        let log = &world.observer().log;
        for (&configuration, &slot) in &self.highest_chosen {
            let start = log.epoch(configuration).unwrap().start;
            self.seen
                .extend(log.is_abandoned(configuration, slot).then_some(Rarity::SlotAbandoned));
            self.seen.extend((slot > start + WINDOW as Slot).then_some(Rarity::WindowWrapped));
        }
        self.seen
    }

    fn rarity_in(&mut self, fact: &Fact, world: &World) -> Option<Rarity> {
        match *fact {
            Fact::Chosen { configuration, slot, entry, .. } => {
                let highest = self.highest_chosen.entry(configuration).or_default();
                *highest = slot.max(*highest);
                let second_stop = matches!(entry, Entry::Stop(_))
                    && *self.first_stop_chosen.entry(configuration).or_insert(slot) != slot;
                second_stop.then_some(Rarity::TwoStopSignsChosen)
            }
            Fact::SealChanged(Seal::Open) => Some(Rarity::PendingSealCleared),
            Fact::Crashed(_) => matches!(world.event().cause, Cause::Handover { .. })
                .then_some(Rarity::CrashInsideHandover),
            Fact::Loaded(ref state, Source::Entered { left: left @ 1.., .. }) => {
                (state.handovers.first()?.from.id > left).then_some(Rarity::ConfigurationSkipped)
            }
            Fact::Loaded(_, Source::CaughtUp { .. }) => Some(Rarity::CaughtUpByCheckpoint),
            Fact::RouteRetired(..) => Some(Rarity::RouteRetired),
            Fact::Applied { effect: Effect::Repeated(_), .. } => Some(Rarity::CallChosenTwice),
            _ => None,
        }
    }
}
