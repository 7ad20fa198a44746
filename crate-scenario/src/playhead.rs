//! Playing a scenario's actions, one event at a time.

use stopsign_world::text::{listed, shortened};
use stopsign_world::world::{ActionError, World};

use crate::problem::Problem;
use crate::statement::{Line, Scenario, Statement};

/// A world, and how far through a scenario it is.
#[derive(Clone, Debug)]
pub struct Playhead {
    pub world: World,
    /// How many lines have been begun.
    pub lines_begun: usize,
}

impl Playhead {
    pub fn new(scenario: &Scenario) -> Result<Self, Problem> {
        let world =
            World::new(scenario.setup.clone()).map_err(|error| Problem::of_setup(0..0, error))?;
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
        match self.world.resume() {
            Ok(true) => Ok(true),
            happened => self.begin_lines(happened, scenario, &mut judge),
        }
    }

    /// Goes on from the end of an action to the first event of a later one.
    #[inline(never)]
    fn begin_lines(
        &mut self,
        mut happened: Result<bool, ActionError>,
        scenario: &Scenario,
        judge: &mut dyn FnMut(&Line, &World) -> Option<Problem>,
    ) -> Result<bool, Problem> {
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
    pub(crate) fn line<'a>(&self, scenario: &'a Scenario) -> Option<&'a Line> {
        scenario.lines.get(self.lines_begun.checked_sub(1)?)
    }
}
