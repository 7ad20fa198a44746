//! Holding a lesson's cues against the run.

use stopsign_world::world::World;

use crate::expectation::Expectation;
use crate::problem::Problem;
use crate::statement::{Cue, Line, Scenario, Statement};

/// The cues that wait for the end of the beat being played.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rehearsal {
    point: Option<Line>,
    goals: Vec<(Expectation, Line)>,
    /// The challenge, while none of its goals has been found unmet at its start.
    idle_challenge: Option<Line>,
}

impl Rehearsal {
    /// Takes a line that is no action, with the world that it meets.
    pub fn read(&mut self, line: &Line, world: &World) -> Result<(), Problem> {
        if line.statement.beat_text().is_some() {
            self.end_beat(world)?;
        }
        match &line.statement {
            Statement::Cue(Cue::Point(_)) => self.point = Some(line.clone()),
            Statement::Cue(Cue::Challenge(_)) => self.idle_challenge = Some(line.clone()),
            Statement::Cue(Cue::Goal(goal)) => {
                self.idle_challenge.take_if(|_| goal.unmet_in(world).is_some());
                self.goals.push((goal.clone(), line.clone()));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn end_beat(&mut self, world: &World) -> Result<(), Problem> {
        let Self { point, goals, idle_challenge } = std::mem::take(self);
        if let Some(Line { statement: Statement::Cue(Cue::Point(target)), span }) = point
            && target.find(world).is_none()
        {
            let message = format!("there is no `{target}` to point at");
            return Err(Problem::failed(span, message, "it must be there when the beat ends"));
        }
        if let Some(Line { span, .. }) = idle_challenge {
            let message = "the goals are met before the challenge starts".into();
            return Err(Problem::failed(span, message, "add a goal that is not met yet"));
        }
        for (goal, Line { span, .. }) in goals {
            if let Some(instead) = goal.unmet_in(world) {
                let message = format!("the goal is `{goal}`, but after the solution {instead}");
                return Err(Problem::failed(
                    span,
                    message,
                    "end the file with actions that meet it",
                ));
            }
        }
        Ok(())
    }
}

impl Scenario {
    /// The same run, without what only a lesson needs.
    #[must_use]
    pub fn without_cues(&self) -> Self {
        let mut plain = Self::new(self.setup.clone(), []);
        for line in self.lines.iter().filter(|line| !matches!(line.statement, Statement::Cue(_))) {
            plain.lines.push(line.clone());
        }
        plain
    }
}
