//! Playing a scenario, one event at a time.

use super::rehearsal::Rehearsal;
use super::traffic::Traffic;
use super::{Cue, Expectation, Line, Problem, Scenario, Statement};
use crate::event::Refusal;
use crate::narrate::describe_violation;
use crate::world::World;

/// A world, and how far through a scenario it is.
#[derive(Clone, Debug)]
pub struct Playhead {
    pub world: World,
    /// How many lines have been begun.
    pub lines_begun: usize,
}

impl Playhead {
    pub fn new(scenario: &Scenario) -> Result<Self, Problem> {
        let world = World::new(scenario.setup.clone()).map_err(|error| {
            let message = format!("the set-up is refused with {}", Refusal::Core(error).name());
            Problem::unusable(0..0, message, error.to_string())
        })?;
        Ok(Self { world, lines_begun: 0 })
    }

    /// Goes to the next event, and returns whether there is one. `judge` gets each line on the way
    /// that is no action, and may end the run with a problem.
    #[inline]
    pub fn advance(
        &mut self,
        scenario: &Scenario,
        mut judge: impl FnMut(&Line, &World) -> Option<Problem>,
    ) -> Result<bool, Problem> {
        let mut happened = self.world.resume();
        while let (Ok(false), Some(line)) = (&happened, scenario.lines.get(self.lines_begun)) {
            self.lines_begun += 1;
            match &line.statement {
                Statement::Act(action) => happened = self.world.begin(action),
                _ => judge(line, &self.world).map_or(Ok(()), Err)?,
            }
        }
        happened.map_err(|error| {
            Problem::unusable(self.span(scenario), error.to_string(), error.help())
        })
    }

    fn span(&self, scenario: &Scenario) -> std::ops::Range<usize> {
        scenario.lines.get(self.lines_begun.wrapping_sub(1)).map_or(0..0, |line| line.span.clone())
    }
}

/// A scenario being played with its expectations checked.
#[derive(Clone, Debug)]
pub struct Run {
    scenario: Scenario,
    playhead: Playhead,
    traffic: Traffic,
    rehearsal: Rehearsal,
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
        let judge = |line: &Line, world: &World| {
            let Statement::Expect(expectation) = &line.statement else {
                return self.rehearsal.read(line, world).err();
            };
            let instead = expectation.contradiction(world, &self.traffic)?;
            let message = format!("expected `{expectation}`, but {instead}");
            let help = "follow the steps up to here, with `--trace` or in the page";
            Some(Problem::failed(line.span.clone(), message, help))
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
        if let Some(violation) = world.observer().violations().first()
            && !self.expects_violation
            && self.unexpected_violation.is_none()
        {
            let (check, story) = (violation.check(), describe_violation(violation, world));
            let message = format!("`{check}` is violated at step {}: {story}", violation.step);
            let help = format!("if that is the point, add `expect violation {check}`");
            self.unexpected_violation =
                Some(Problem::failed(self.playhead.span(&self.scenario), message, help));
        }
        Ok(true)
    }

    /// Plays to the end, showing the world to `watch` after each event.
    pub fn finish(&mut self, mut watch: impl FnMut(&World)) -> Result<(), Problem> {
        while self.advance()? {
            watch(self.world());
        }
        Ok(())
    }
}
