//! What runs and traces have in common.

use std::ops::RangeInclusive;

use stopsign_core::Slot;
use stopsign_words::narrate::{Sentence, describe_step};
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;
use stopsign_world::world::World;

use super::{ClusterScene, SlotsScene};

/// One step of a run or of a trace.
pub trait Drawable {
    fn step(&self) -> Step;
    fn sentence(&self, shows_quiet: bool) -> Sentence;
    fn cluster_scene(&self, selection: Option<Selection>, shows_quiet: bool) -> ClusterScene;
    fn slots_scene(&self, slots: RangeInclusive<Slot>, selection: Option<Selection>) -> SlotsScene;
    fn last_slot(&self) -> Slot;
    fn slot_in_action(&self) -> Option<Slot>;
}

impl Drawable for World {
    fn step(&self) -> Step {
        self.steps()
    }

    fn sentence(&self, shows_quiet: bool) -> Sentence {
        describe_step(self, shows_quiet)
    }

    fn cluster_scene(&self, selection: Option<Selection>, shows_quiet: bool) -> ClusterScene {
        ClusterScene::of(self, selection, shows_quiet)
    }

    fn slots_scene(&self, slots: RangeInclusive<Slot>, selection: Option<Selection>) -> SlotsScene {
        SlotsScene::of(self, slots, selection)
    }

    fn last_slot(&self) -> Slot {
        SlotsScene::last_slot(self)
    }

    fn slot_in_action(&self) -> Option<Slot> {
        SlotsScene::slot_in_action(self)
    }
}
