//! Playing a scenario and judging it.

use std::ops::Range;

use super::budget::ScanBudget;
use super::rehearsal::Rehearsal;
use super::traffic::Traffic;
use super::{Cue, Expectation, Line, Playhead, Problem, Scenario, Statement};
use crate::text::shortened;
use crate::world::World;

/// A scenario being played with its expectations checked.
#[derive(Clone, Debug)]
pub struct Run {
    scenario: Scenario,
    playhead: Playhead,
    traffic: Traffic,
    rehearsal: Rehearsal,
    looks: ScanBudget,
    expects_violation: bool,
    unexpected_violation: Option<Problem>,
}

impl Run {
    pub fn new(scenario: Scenario) -> Result<Self, Problem> {
        let expects = |it: &Statement| {
            matches!(
                it,
                Statement::Expect(Expectation::Violation(_))
                    | Statement::Cue(Cue::Goal(Expectation::Violation(_)))
            )
        };
        let expects_violation = scenario.statements().any(expects);
        let (playhead, traffic) = (Playhead::new(&scenario)?, Traffic::new(&scenario));
        Ok(Self {
            scenario,
            playhead,
            traffic,
            rehearsal: Rehearsal::default(),
            looks: ScanBudget::default(),
            expects_violation,
            unexpected_violation: None,
        })
    }

    pub fn world(&self) -> &World {
        &self.playhead.world
    }

    pub fn playhead(&self) -> &Playhead {
        &self.playhead
    }

    /// Goes to the next event, and returns whether there is one. A violation that the scenario does
    /// not expect is reported when the run ends.
    pub fn advance(&mut self) -> Result<bool, Problem> {
        let judge = |line: &Line, world: &World| match &line.statement {
            Statement::Act(action) => {
                self.looks.count_action(action, world);
                self.looks.are_too_many().then(|| ScanBudget::problem(line.span.clone()))
            }
            Statement::Expect(expectation) => {
                let instead = expectation.contradiction(world, &self.traffic)?;
                let message = format!("expected `{expectation}`, but {instead}");
                let help =
                    "follow the steps up to here, in the page or with `stopsign run --trace`";
                Some(Problem::failed(line.span.clone(), message, help))
            }
            _ => self.rehearsal.read(line, world).err(),
        };
        let mut outcome = self.playhead.advance(&self.scenario, judge);
        if outcome == Ok(false) {
            outcome = self.rehearsal.end_beat(&self.playhead.world).map(|()| false);
        }
        if outcome != Ok(true) {
            return self.unexpected_violation.clone().map_or(outcome, Err);
        }
        let world = &self.playhead.world;
        self.traffic.watch(world.event());
        self.looks.count_event(world.event());
        if self.looks.are_too_many() {
            return Err(ScanBudget::problem(self.span()));
        }
        if let Some(violation) = world.observer().violations().first()
            && !self.expects_violation
            && self.unexpected_violation.is_none()
        {
            let (check, story) =
                (violation.check(), super::evidence(violation, world, |text| shortened(&text, 32)));
            let message = format!("`{check}` is violated at step {}: {story}", violation.step);
            let help = format!("if that is the point, add `expect violation {check}`");
            self.unexpected_violation = Some(Problem::failed(self.span(), message, help));
        }
        Ok(true)
    }

    fn span(&self) -> Range<usize> {
        self.playhead.line(&self.scenario).map_or(0..0, |line| line.span.clone())
    }

    /// Plays to the end, showing the world to `watch` after each event.
    pub fn finish(&mut self, mut watch: impl FnMut(&World)) -> Result<(), Problem> {
        while self.advance()? {
            watch(self.world());
        }
        Ok(())
    }
}
