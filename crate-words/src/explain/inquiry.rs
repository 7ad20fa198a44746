//! Looking things up in the past of one step.

use std::cell::RefCell;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::rc::Rc;

use stopsign_core::{Membership, NodeId};
use stopsign_scenario::Playhead;
use stopsign_scenario::history::{Clue, History, Mark, Summary};
use stopsign_world::action::Cut;
use stopsign_world::catalog::{ConfigurationKey, Entry};
use stopsign_world::event::{Cause, Fact};
use stopsign_world::limits::MAX_VOTERS;
use stopsign_world::rule::Rule;
use stopsign_world::time::Step;
use stopsign_world::world::World;

use super::answer::{Reason, remark};
use crate::narrate::{code, describe_event, entry_label, with_off};

/// How many past steps one selection may replay. Counting replays, not the steps in them, keeps the
/// answers independent of where snapshots lie.
const MOST_REPLAYS: usize = 48;
/// How many of those one search may use, so that a fruitless one leaves some for the others.
const MOST_CANDIDATES: usize = 10;

/// The steps replayed so far for one selection.
#[derive(Default)]
pub(super) struct PastSteps(RefCell<Vec<Rc<Playhead>>>);

/// The step that is asked about, and the way into its past.
#[derive(Clone, Copy)]
pub(super) struct Inquiry<'a> {
    pub history: &'a History,
    pub world: &'a World,
    pub past: &'a PastSteps,
}

/// A past step, replayed.
pub(super) struct Past(Rc<Playhead>);

impl std::ops::Deref for Past {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0.world
    }
}

impl Past {
    pub fn has(&self, test: impl FnMut(&Fact) -> bool) -> bool {
        self.event().facts.iter().any(test)
    }
}

impl<'a> Inquiry<'a> {
    pub fn now(&self) -> Step {
        self.world.steps().min(self.history.steps())
    }

    pub fn so_far(&self) -> RangeInclusive<Step> {
        0..=self.now()
    }

    /// `None` for the future, and once the replays are used up.
    pub fn at(&self, step: Step) -> Option<Past> {
        let mut known = self.past.0.borrow_mut();
        let earlier = known.iter().filter(|playhead| playhead.world.steps() <= step);
        let nearest = earlier.max_by_key(|playhead| playhead.world.steps());
        let playhead = match nearest {
            _ if step > self.now() => return None,
            Some(exact) if exact.world.steps() == step => return Some(Past(exact.clone())),
            _ if known.len() >= MOST_REPLAYS => return None,
            Some(nearest) => {
                let mut playhead = Playhead::clone(nearest);
                self.history.seek(&mut playhead, step);
                playhead
            }
            None => self.history.at(step),
        };
        known.push(Rc::new(playhead));
        known.last().cloned().map(Past)
    }

    /// Whether every search so far has been able to run its course.
    pub fn is_thorough(&self) -> bool {
        self.past.0.borrow().len() < MOST_REPLAYS
    }

    /// Asks as if `step` were on show.
    pub fn as_of<T>(&self, step: Step, ask: impl FnOnce(Inquiry<'_>) -> Vec<T>) -> Vec<T> {
        if step == self.now() {
            return ask(*self);
        }
        self.at(step).map(|then| ask(Inquiry { world: &then, ..*self })).unwrap_or_default()
    }

    /// The steps on machine `id`, or on any, whose summaries pass `test`.
    pub fn steps_on<'b>(
        &self,
        id: Option<NodeId>,
        steps: RangeInclusive<Step>,
        test: &'b dyn Fn(&Summary) -> bool,
    ) -> impl DoubleEndedIterator<Item = Step> + use<'a, 'b> {
        let (history, index) = (self.history, id.map(|id| self.world.index_of(id)));
        let summaries = history.summaries(*steps.start()..self.now().min(*steps.end()) + 1);
        let is_there =
            move |summary: &Summary| index.is_none_or(|index| index == summary.machine_index());
        summaries
            .filter(move |(_, summary)| is_there(summary) && test(summary))
            .map(|(step, _)| step)
    }

    /// The steps on machine `id`, or on any, that fit `clue`, latest first.
    fn steps_with(
        &self,
        id: Option<NodeId>,
        steps: RangeInclusive<Step>,
        clue: Clue,
    ) -> impl Iterator<Item = Step> {
        let index = id.map(|id| self.world.index_of(id));
        let mut steps = *steps.start()..self.now().min(*steps.end()) + 1;
        std::iter::from_fn(move || {
            let is_there =
                |summary: &Summary| index.is_none_or(|index| index == summary.machine_index());
            steps.end = self.history.last_with(clue, steps.clone(), &is_there)?;
            Some(steps.end)
        })
    }

    pub fn last_marked(&self, id: NodeId, steps: RangeInclusive<Step>, mark: Mark) -> Option<Step> {
        self.steps_with(Some(id), steps, mark.anywhere()).next()
    }

    /// Like [`Self::latest`], and quick however far back the step is.
    pub fn latest_marked(
        &self,
        id: Option<NodeId>,
        steps: RangeInclusive<Step>,
        clue: Clue,
        confirms: &dyn Fn(&Past) -> bool,
    ) -> Option<Past> {
        self.first_confirmed(&mut self.steps_with(id, steps, clue), confirms)
    }

    /// The latest step whose summary passes `test` and that, replayed, `confirms` too.
    pub fn latest(
        &self,
        id: Option<NodeId>,
        steps: RangeInclusive<Step>,
        test: &dyn Fn(&Summary) -> bool,
        confirms: &dyn Fn(&Past) -> bool,
    ) -> Option<Past> {
        self.first_confirmed(&mut self.steps_on(id, steps, test).rev(), confirms)
    }

    /// The latest step that changed the network or the conditions in a way that `fits`.
    pub fn latest_change(&self, fits: &dyn Fn(&Cause) -> bool) -> Option<Step> {
        let may_change = |summary: &Summary| {
            summary.machine_index().is_none() && summary.envelope().is_none() && !summary.is_quiet()
        };
        let then = self.latest(None, self.so_far(), &may_change, &|then| fits(&then.event().cause));
        then.map(|then| then.steps())
    }

    fn first_confirmed(
        &self,
        candidates: &mut dyn Iterator<Item = Step>,
        confirms: &dyn Fn(&Past) -> bool,
    ) -> Option<Past> {
        candidates.take(MOST_CANDIDATES).map_while(|step| self.at(step)).find(confirms)
    }

    /// From the start of `configuration` until now.
    pub fn lifetime(&self, configuration: ConfigurationKey) -> RangeInclusive<Step> {
        self.world.observer().log.epoch(configuration).map_or(0, |epoch| epoch.started_in)
            ..=self.now()
    }

    /// A line that jumps to `step`, and lights the envelope that arrived in it.
    pub fn line(&self, step: impl Into<Option<Step>>, text: impl Into<String>) -> Reason {
        let step = step.into();
        let arrived = step.filter(|&step| self.history.summary(step).envelope().is_some());
        Reason { step, ..remark(text).lighting(arrived) }
    }

    /// The sentence that `step` has on the page.
    pub fn retold(&self, step: Step) -> Option<Reason> {
        let sentence = describe_event(&*self.at(step)?);
        Some(Reason { sentence, ..self.line(step, "") })
    }

    /// `x`, `a no-op`, `a stop sign for C2`.
    pub fn name(&self, entry: Entry) -> String {
        match entry {
            Entry::Noop => "a no-op".into(),
            Entry::Stop(next) => format!("a stop sign for C{}", next.id),
            _ => code(entry_label(entry, self.world.catalog())),
        }
    }

    pub fn membership(&self, key: ConfigurationKey) -> &'a Membership<MAX_VOTERS> {
        &self.world.catalog().configuration(key).membership
    }

    pub fn is_off(&self, rule: Rule) -> bool {
        !self.world.setup().rules.on(rule)
    }

    /// Names `rule` as the cause of `deed`, if it is off.
    pub fn blame(&self, rule: Rule, deed: impl Display) -> Option<Reason> {
        let lack = match self.world.setup().rules.intact().on(rule) {
            true => with_off(rule),
            false => format!("In format 1, which has no {}", code(rule)),
        };
        (self.is_off(rule) && !self.world.is_recorded()).then(|| remark(format!("{lack}, {deed}.")))
    }

    /// A cut that loses all that `from` sends to `to`.
    pub fn cut_between(&self, from: NodeId, to: NodeId) -> Option<&'a Cut> {
        self.world.network().cuts().iter().find(|cut| cut.severs(from, to))
    }

    /// When `id` went down or was paused, if it is not running.
    pub fn downfall(&self, id: NodeId) -> Option<Reason> {
        if self.world.machine(id)?.is_paused {
            let may_pause =
                |summary: &Summary| summary.envelope().is_none() && summary.call().is_none();
            let pauses = |then: &Past| matches!(then.event().cause, Cause::Pause);
            let step =
                self.latest(Some(id), self.so_far(), &may_pause, &pauses).map(|then| then.steps());
            return Some(self.line(step, format!("{id} was paused, and has not resumed.")));
        }
        let is_wiped = self.world.machine(id).filter(|machine| !machine.is_up)?.is_wiped;
        let (mark, words) = match is_wiped {
            true => (Mark::Wiped, "had its disk wiped"),
            false => (Mark::Crashed, "crashed"),
        };
        let step = self.last_marked(id, self.so_far(), mark);
        Some(self.line(step, format!("{id} {words}, and is still down.")))
    }
}
