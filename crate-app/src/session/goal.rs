//! What "run until" waits for.

use stopsign_core::Slot;
use stopsign_scenario::history::Moment;
use stopsign_world::envelope::Pattern;
use stopsign_world::event::Fact;
use stopsign_world::world::World;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    Moment(Moment),
    SlotChosen(Slot),
    /// An envelope that matches is sent, so that it can still be acted on.
    Envelope(Pattern),
}

impl Goal {
    /// The slot, if the goal is one that `world` has chosen already, so that waiting is pointless.
    /// A choice that was abandoned above a seal can be made again.
    pub(crate) fn already_chosen(&self, world: &World) -> Option<Slot> {
        let &Self::SlotChosen(slot) = self else { return None };
        let (log, choices) = (&world.observer().log, &world.observer().choices);
        choices
            .chosen(slot)
            .any(|tally| !log.is_abandoned(tally.configuration, slot))
            .then_some(slot)
    }

    /// By the world's latest event.
    pub fn is_met(&self, world: &World) -> bool {
        let event = world.event();
        match self {
            Self::Moment(wanted) => Moment::all_in(world).any(|moment| moment == *wanted),
            Self::SlotChosen(wanted) => event
                .facts
                .iter()
                .any(|fact| matches!(fact, Fact::Chosen { slot, .. } if slot == wanted)),
            Self::Envelope(pattern) => event.sent().any(|envelope| envelope.matches(pattern)),
        }
    }
}
