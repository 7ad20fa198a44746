//! Where the grid scrolls to, so that what a step is about is in sight.

use stopsign_core::Slot;
use stopsign_world::selection::Selection;
use stopsign_world::world::World;

use super::scene::SlotsScene;

#[derive(Clone, Copy, Debug)]
pub struct SlotsFocus {
    pub slot: Option<Slot>,
    /// Counted among the machines.
    pub row: Option<usize>,
}

impl SlotsFocus {
    /// What is `pointed` at comes before the latest event.
    pub fn of(world: &World, pointed: Option<Selection>) -> Self {
        let (slot, machine) = match pointed {
            Some(Selection::Slot(slot, machine)) => (Some(slot), machine),
            Some(Selection::Node(id)) => (None, Some(id)),
            Some(Selection::Envelope(id)) => {
                let slot = world.network().find(id).and_then(|envelope| envelope.payload.slot());
                (slot.filter(|&slot| slot > 0 && !world.is_recorded()), None)
            }
            _ => (None, None),
        };
        Self {
            slot: slot.or(SlotsScene::slot_in_action(world)),
            row: machine.or(world.event().machine).and_then(|id| world.index_of(id)),
        }
    }

    /// How many slots are to lie left of the `columns` in sight, where `before` did. After a leap, a
    /// step that concerns no slot shows the end of the log.
    pub fn slots_before(
        self,
        before: usize,
        columns: usize,
        has_leapt: bool,
        world: &World,
    ) -> usize {
        match self.slot {
            Some(slot) => keeping_in_sight(before, columns, slot.min(u32::MAX.into()) as usize - 1),
            // Not the last slot in use, since abandoned votes can lie far above the end of the log.
            None if has_leapt => {
                (world.observer().log.highest_slot() as usize).saturating_sub(columns / 2)
            }
            None => before,
        }
    }

    /// How many machines' rows are to lie above the `shown` ones, where `above` did.
    pub fn rows_above(self, above: usize, shown: usize) -> usize {
        self.row.map_or(above, |row| keeping_in_sight(above, shown, row))
    }
}

fn keeping_in_sight(first: usize, shown: usize, wanted: usize) -> usize {
    if (first..first + shown).contains(&wanted) { first } else { wanted.saturating_sub(shown / 2) }
}
