//! Finding the latest step with a mark, without reading every summary on the way back.

use std::ops::Range;

use stopsign_core::Slot;

use super::{History, Mark, Summary};
use crate::time::Step;

pub(super) const STEPS_IN_AN_OUTLINE: Step = 512;

/// The marks and slots that occur in a stretch of steps.
#[derive(Clone, Debug)]
pub(super) struct Outline {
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

impl History {
    /// Outlines the stretch that the last step has just completed.
    pub(super) fn add_outline(&mut self) {
        let (mut marks, mut first, mut end) = (0, Slot::MAX, 0);
        let steps = self.steps() + 1 - STEPS_IN_AN_OUTLINE..self.steps() + 1;
        self.summaries(steps).for_each(|(_, summary)| {
            marks |= summary.marks();
            if let Some(slots) = summary.slot_range() {
                (first, end) = (first.min(slots.start), end.max(slots.end));
            }
        });
        self.outlines.push(Outline { marks, slots: first..end });
    }

    /// The last of `steps` that fits `clue` and passes `test`.
    pub fn last_with(
        &self,
        Clue { mark, slot }: Clue,
        mut steps: Range<Step>,
        test: &dyn Fn(&Summary) -> bool,
    ) -> Option<Step> {
        let may_have = |it: &Outline| {
            it.marks & mark.bit() != 0 && slot.is_none_or(|slot| it.slots.contains(&slot))
        };
        let has = |it: &Summary| it.has(mark) && slot.is_none_or(|slot| it.concerns(slot));
        while !steps.is_empty() {
            let stretch = (steps.end - 1) / STEPS_IN_AN_OUTLINE;
            let start = steps.start.max(stretch * STEPS_IN_AN_OUTLINE);
            if self.outlines.get(stretch as usize).is_none_or(may_have)
                && let Some((step, _)) =
                    self.summaries(start..steps.end).rfind(|(_, it)| has(it) && test(it))
            {
                return Some(step);
            }
            steps.end = start;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::action::Action;
    use crate::random::Random;
    use crate::scenario::Statement;

    #[test]
    fn outlines_hide_no_step_even_after_a_cut() {
        let whole = History::of("nodes 1 2 3 4 5\nseed 2\nchaos 10s").unwrap();
        let (mut random, mut found) = (Random::new(1, "clues"), 0);
        for cut in [2 * STEPS_IN_AN_OUTLINE - 2, 2 * STEPS_IN_AN_OUTLINE - 1, 1200] {
            let mut history = whole.cut_at(cut);
            history.push(Statement::Act(Action::Chaos(8000))).unwrap();
            assert!(history.outlines.len() > 3);
            for _ in 0..300 {
                let mark = [Mark::Voted, Mark::Applied, Mark::Campaigned][random.below(3)];
                let last_slot = history.end().observer().log.highest_slot();
                let slot = random.pick(1..=last_slot).filter(|_| random.one_in(2));
                let steps = random.between(0, cut)..random.between(cut, history.steps() + 1);
                let expected = steps.clone().rfind(|&step| {
                    let summary = history.summary(step);
                    summary.has(mark) && slot.is_none_or(|slot| summary.concerns(slot))
                });
                assert_eq!(history.last_with(Clue { mark, slot }, steps, &|_| true), expected);
                found += usize::from(expected.is_some());
            }
        }
        assert!(found > 300, "{found}");
    }
}
