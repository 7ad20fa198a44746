//! Playing a scenario and judging it.

use std::ops::Range;

use stopsign_world::world::World;

use crate::budget::ScanBudget;
use crate::judge::Judge;
use crate::playhead::Playhead;
use crate::problem::Problem;
use crate::references::with_accent_advice;
use crate::statement::{Line, Scenario, Statement};

/// A scenario being played with its expectations checked.
#[derive(Clone, Debug)]
pub struct Run {
    scenario: Scenario,
    playhead: Playhead,
    judge: Judge,
    scans: ScanBudget,
}

impl Run {
    pub fn new(scenario: Scenario) -> Result<Self, Problem> {
        Self::judged_by(Judge::new(&scenario), scenario)
    }

    /// A run that is to be shown, and so goes on wherever it can, even with an `objection` to its text.
    pub(crate) fn lenient(scenario: Scenario, objection: Option<Problem>) -> Result<Self, Problem> {
        Self::judged_by(Judge::lenient(&scenario, objection), scenario)
    }

    fn judged_by(judge: Judge, scenario: Scenario) -> Result<Self, Problem> {
        let playhead = Playhead::new(&scenario)?;
        Ok(Self { scenario, playhead, judge, scans: ScanBudget::default() })
    }

    pub fn world(&self) -> &World {
        &self.playhead.world
    }

    pub fn playhead(&self) -> &Playhead {
        &self.playhead
    }

    /// How many envelopes and keys it has looked through.
    pub(crate) fn scanned(&self) -> u64 {
        self.scans.total(self.world())
    }

    /// Whether a problem has been found that did not stop the run.
    pub(crate) fn has_objection(&self) -> bool {
        self.judge.objection().is_some()
    }

    /// That problem, unless it is a check's.
    pub(crate) fn objection_to_text(&self) -> Option<&Problem> {
        self.judge.objection().filter(|_| !self.judge.objects_to_a_check)
    }

    pub(crate) fn has_reached_the_end(&self) -> bool {
        self.judge.has_concluded
    }

    /// Goes to the next event, and returns whether there is one. The first problem is reported when
    /// the run ends, which some problems make it do at once.
    #[inline(always)]
    pub fn advance(&mut self) -> Result<bool, Problem> {
        let read = |line: &Line, world: &World| {
            if let Statement::Act(action) = &line.statement {
                self.scans.count_action(action, world);
                if self.scans.is_spent(world) {
                    return Some(ScanBudget::problem(line.span.clone()));
                }
            }
            self.judge.read(line, world).err()
        };
        match self.playhead.advance(&self.scenario, read) {
            Ok(true) => {}
            outcome => return self.conclude(outcome.err()),
        }
        let (world, span) = (&self.playhead.world, || span_of(&self.playhead, &self.scenario));
        if self.scans.is_spent(world) {
            return Err(ScanBudget::problem(span()));
        }
        self.judge.watch(world, span);
        Ok(true)
    }

    #[cold]
    fn conclude(&mut self, stopped_by: Option<Problem>) -> Result<bool, Problem> {
        let last =
            stopped_by.or_else(|| self.judge.conclude(&self.scenario, &self.playhead.world).err());
        let Some(problem) = self.judge.objection().cloned().or(last) else { return Ok(false) };
        Err(match self.scenario.lines.iter().rfind(|line| line.span == problem.span) {
            Some(line) => with_accent_advice(problem, line, &self.scenario),
            None => problem,
        })
    }

    /// Plays to the end, showing the world to `watch` after each event.
    pub fn finish(&mut self, mut watch: impl FnMut(&World)) -> Result<(), Problem> {
        while self.advance()? {
            watch(self.world());
        }
        Ok(())
    }
}

fn span_of(playhead: &Playhead, scenario: &Scenario) -> Range<usize> {
    playhead.line(scenario).map_or(0..0, |line| line.span.clone())
}
