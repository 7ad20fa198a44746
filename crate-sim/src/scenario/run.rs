//! Playing a scenario, one event at a time.

use std::ops::Range;

use super::budget::Looks;
use super::rehearsal::Rehearsal;
use super::traffic::Traffic;
use super::{Cue, Expectation, Line, Problem, Scenario, Statement};
use crate::event::Refusal;
use crate::narrate::describe_violation;
use crate::text::{listed, shortened};
use crate::world::{ActionError, World};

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

    /// Goes to the next event, and returns whether there is one. `judge` gets each line on the way,
    /// with the world that it meets, and may end the run with a problem.
    #[inline]
    pub fn advance(
        &mut self,
        scenario: &Scenario,
        mut judge: impl FnMut(&Line, &World) -> Option<Problem>,
    ) -> Result<bool, Problem> {
        let mut happened = self.world.resume();
        while let (Ok(false), Some(line)) = (&happened, scenario.lines.get(self.lines_begun)) {
            self.lines_begun += 1;
            judge(line, &self.world).map_or(Ok(()), Err)?;
            if let Statement::Act(action) = &line.statement {
                happened = self.world.begin(action);
            }
        }
        happened.map_err(|error| self.blame(scenario, &error))
    }

    /// Quotes the action, since not all who show the message show its line.
    #[cold]
    pub(crate) fn blame(&self, scenario: &Scenario, error: &ActionError) -> Problem {
        let Some(Line { statement, span }) = self.line(scenario) else {
            return Problem::of_action(0..0, error);
        };
        let action = shortened(&statement.to_string(), 60);
        let mut help = error.help();
        if let ActionError::NoSuchMachine(_) = error {
            let machines = listed(self.world.machines().map(|machine| machine.id));
            help = format!("the run has {machines}; {help}");
        }
        Problem::unusable(span.clone(), format!("`{action}` cannot be done: {error}"), help)
    }

    /// The one begun last.
    fn line<'a>(&self, scenario: &'a Scenario) -> Option<&'a Line> {
        scenario.lines.get(self.lines_begun.checked_sub(1)?)
    }
}

/// A scenario being played with its expectations checked.
#[derive(Clone, Debug)]
pub struct Run {
    scenario: Scenario,
    playhead: Playhead,
    traffic: Traffic,
    rehearsal: Rehearsal,
    looks: Looks,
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
            looks: Looks::default(),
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
                self.looks.are_too_many().then(|| Looks::problem(line.span.clone()))
            }
            Statement::Expect(expectation) => {
                let instead = expectation.contradiction(world, &self.traffic)?;
                let message = format!("expected `{expectation}`, but {instead}");
                let help = "follow the steps up to here, with `--trace` or in the page";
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
            return Err(Looks::problem(self.span()));
        }
        if let Some(violation) = world.observer().violations().first()
            && !self.expects_violation
            && self.unexpected_violation.is_none()
        {
            let (check, story) = (violation.check(), describe_violation(violation, world));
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
