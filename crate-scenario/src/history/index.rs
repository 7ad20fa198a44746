//! The summaries and marked moments of all steps, and finding steps by them with no replay.

use std::ops::Range;

use stopsign_core::Slot;
use stopsign_world::shared_vec::SharedVec;
use stopsign_world::time::Step;
use stopsign_world::world::World;

use super::moment::Moment;
use super::summary::{Mark, Summary};

pub(super) const STEPS_IN_AN_OUTLINE: Step = 512;

#[derive(Clone, Debug, Default)]
pub(super) struct StepIndex {
    /// By step, from step 0.
    summaries: SharedVec<Summary>,
    /// One for each whole stretch of summaries.
    outlines: SharedVec<Outline>,
    moments: SharedVec<(Step, Moment)>,
}

/// The marks and slots that occur in a stretch of steps, so that a search can skip the stretch.
#[derive(Clone, Debug)]
struct Outline {
    marks: u16,
    slots: Range<Slot>,
}

/// What a step must have done.
#[derive(Clone, Copy)]
pub struct Clue {
    pub mark: Mark,
    pub slot: Option<Slot>,
}

impl Mark {
    pub fn anywhere(self) -> Clue {
        Clue { mark: self, slot: None }
    }

    pub fn in_slot(self, slot: Slot) -> Clue {
        Clue { mark: self, slot: Some(slot) }
    }
}

impl StepIndex {
    /// Takes note of the world's latest event, which is the next step.
    pub fn push(&mut self, world: &World) {
        let step = world.steps();
        self.summaries.push(Summary::of(world));
        if (step + 1).is_multiple_of(STEPS_IN_AN_OUTLINE) {
            self.outlines.push(self.outline(step + 1 - STEPS_IN_AN_OUTLINE..step + 1));
        }
        for moment in Moment::all_in(world) {
            self.moments.push((step, moment));
        }
    }

    /// Forgets all after `step`.
    pub fn cut_at(&mut self, step: Step) {
        self.summaries.truncate(step as usize + 1);
        self.outlines.truncate(((step + 1) / STEPS_IN_AN_OUTLINE) as usize);
        self.moments.truncate(self.moments_through(step));
    }

    pub fn last_step(&self) -> Step {
        self.summaries.len() as Step - 1
    }

    pub fn summary(&self, step: Step) -> &Summary {
        &self.summaries[step as usize]
    }

    pub fn summaries(
        &self,
        steps: Range<Step>,
    ) -> impl DoubleEndedIterator<Item = (Step, &Summary)> {
        let found = self.summaries.scan(steps.start as usize..steps.end as usize);
        found.map(|(step, summary)| (step as Step, summary))
    }

    pub fn moments_after(&self, step: Step) -> impl Iterator<Item = (Step, Moment)> {
        self.moments.scan(self.moments_through(step)..self.moments.len()).map(|(_, moment)| *moment)
    }

    /// The last step that the two have in common.
    pub fn last_shared_step(&self, other: &Self) -> Step {
        let is_shared = |step, own: &Summary| other.summaries.get(step) == Some(own);
        self.summaries.partition_point(is_shared).saturating_sub(1) as Step
    }

    pub fn last_step_before_instant_of(&self, step: Step) -> Step {
        let instant = self.summary(step).time();
        let earlier = self.summaries.partition_point(|_, summary| summary.time() < instant);
        earlier.saturating_sub(1) as Step
    }

    pub fn last_with(
        &self,
        Clue { mark, slot }: Clue,
        mut steps: Range<Step>,
        test: &dyn Fn(&Summary) -> bool,
    ) -> Option<Step> {
        let may_have = |outline: &Outline| {
            outline.marks & mark.bit() != 0 && slot.is_none_or(|slot| outline.slots.contains(&slot))
        };
        let fits = |(_, summary): &(Step, &Summary)| {
            summary.has(mark) && slot.is_none_or(|slot| summary.concerns(slot)) && test(summary)
        };
        while !steps.is_empty() {
            let stretch = (steps.end - 1) / STEPS_IN_AN_OUTLINE;
            let start = steps.start.max(stretch * STEPS_IN_AN_OUTLINE);
            if self.outlines.get(stretch as usize).is_none_or(may_have)
                && let Some((step, _)) = self.summaries(start..steps.end).rfind(fits)
            {
                return Some(step);
            }
            steps.end = start;
        }
        None
    }

    fn moments_through(&self, step: Step) -> usize {
        self.moments.partition_point(|_, &(at, _)| at <= step)
    }

    fn outline(&self, steps: Range<Step>) -> Outline {
        let (mut marks, mut first, mut end) = (0, Slot::MAX, 0);
        self.summaries(steps).for_each(|(_, summary)| {
            marks |= summary.marks();
            if let Some(slots) = summary.slot_range() {
                (first, end) = (first.min(slots.start), end.max(slots.end));
            }
        });
        Outline { marks, slots: first..end }
    }
}
