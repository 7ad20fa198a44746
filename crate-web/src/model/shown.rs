//! What is on show: a step of the session, or of an opened trace.

use std::ops::RangeInclusive;

use stopsign_core::Slot;
use stopsign_sim::link::Link;
use stopsign_sim::narrate::{FactGroup, Sentence, describe_facts, describe_step};
use stopsign_sim::picture::{ClusterScene, SequenceFilter, SlotsScene};
use stopsign_sim::time::Step;
use stopsign_sim::world::World;

use super::{Model, OpenTrace};

impl Model {
    pub fn world(&self) -> &World {
        self.session.world()
    }

    fn either<T>(
        &self,
        of_world: impl FnOnce(&World) -> T,
        of_trace: impl FnOnce(&dyn OpenTrace) -> T,
    ) -> T {
        self.trace.as_ref().map_or_else(|| of_world(self.world()), |trace| of_trace(&**trace))
    }

    pub fn step(&self) -> Step {
        self.either(World::steps, |trace| trace.step())
    }

    pub fn last_step(&self) -> Step {
        self.trace.as_ref().map_or(self.session.history().steps(), |trace| trace.history().steps())
    }

    pub fn title(&self) -> String {
        let title = self
            .trace
            .as_ref()
            .map_or_else(|| self.world().setup().title.clone(), |trace| trace.title());
        stopsign_sim::text::harmless(&title)
    }

    /// Whether the step is background that the viewer has not asked to see.
    pub fn is_quiet(&self) -> bool {
        self.either(|world| world.event().is_quiet() && !self.shows_quiet, |_| false)
    }

    pub fn sentence(&self) -> Sentence {
        self.either(|world| describe_step(world, self.shows_quiet), |trace| trace.sentence())
    }

    pub fn facts(&self) -> Vec<(FactGroup, String)> {
        self.either(|world| describe_facts(world).collect(), |trace| trace.facts())
    }

    pub fn cluster_scene(&self) -> ClusterScene {
        let selection = self.selection;
        self.either(
            |world| ClusterScene::of(world, selection, self.shows_quiet),
            |trace| trace.cluster_scene(selection),
        )
    }

    pub fn slots_scene(&self, slots: RangeInclusive<Slot>) -> SlotsScene {
        let selection = self.selection;
        self.either(
            |world| SlotsScene::of(world, slots.clone(), selection),
            |trace| trace.slots_scene(slots.clone(), selection),
        )
    }

    pub fn last_slot(&self) -> Slot {
        self.either(SlotsScene::last_slot, |trace| trace.last_slot())
    }

    pub fn slot_in_action(&self) -> Option<Slot> {
        self.either(SlotsScene::slot_in_action, |trace| trace.slot_in_action())
    }

    pub fn sequence_filter(&self) -> SequenceFilter {
        let past_of = self.filter.past_of.filter(|&step| step <= self.last_step());
        SequenceFilter { quiet: self.shows_quiet, past_of, ..self.filter.clone() }
    }

    pub fn link(&self) -> Link {
        let scenario = self.session.history().text();
        Link { scenario, step: self.step(), view: self.view, selection: self.selection }
    }

    /// The last step that `branch` shares with the one on show, unless their set-ups differ.
    pub fn parting_from(&self, branch: usize) -> Option<Step> {
        let (own, other) = (self.session.history(), &self.session.branches()[branch].history);
        let parting = own.parts_from(other);
        (parting > 0 || own.at(0).world.digest() == other.at(0).world.digest()).then_some(parting)
    }

    /// This model with another branch on show, at the same step or that branch's last.
    pub fn showing_branch(&self, branch: usize) -> Self {
        let mut other = self.clone();
        other.session.switch_to(branch, self.step());
        other
    }
}
