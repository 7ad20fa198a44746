//! Holding a lesson's cues against the run.

use std::ops::Range;

use stopsign_world::world::World;

use crate::problem::Problem;
use crate::scorecard::Scorecard;
use crate::statement::{Cue, Line, Scenario, Statement};

/// After how many of an attempt's actions a `progress` or `stall` goal is tried, besides its last.
const MOST_TRIALS: u32 = 16;

/// The cues that wait for the end of the beat being played.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rehearsal {
    point: Option<Line>,
    challenge: Option<Box<Challenge>>,
    /// The run is to be shown, beside the goals, so an attempt that misses them is no problem.
    pub excuses_attempts: bool,
}

#[derive(Clone, Debug)]
struct Challenge {
    line: Line,
    /// The lines of the scorecard's demands.
    demands: Vec<Line>,
    scorecard: Scorecard,
    /// None of its goals has been found unmet at its start.
    is_idle: bool,
    /// The actions are a student's, and not the model solution.
    is_attempt: bool,
    /// An attempt says so, and is judged even with no action.
    is_handed_in: bool,
    /// All the goals of an attempt have held at one step.
    was_solved: bool,
    trials: u32,
}

impl Rehearsal {
    /// Takes a line, with the world that it meets.
    pub fn read(&mut self, line: &Line, world: &World) -> Result<(), Problem> {
        if line.statement.beat_text().is_some() {
            self.end_beat(world)?;
        }
        match (&line.statement, &mut self.challenge) {
            (Statement::Cue(Cue::Point(_)), _) => self.point = Some(line.clone()),
            (Statement::Cue(Cue::Challenge(_)), _) => {
                self.challenge = Some(Box::new(Challenge::new(line, world)))
            }
            (_, Some(challenge)) => challenge.read(line, world),
            (_, None) => {}
        }
        Ok(())
    }

    /// Takes the world after each step.
    #[inline]
    pub fn watch(&mut self, world: &World) {
        if let Some(challenge) = &mut self.challenge
            && !(challenge.is_attempt && self.excuses_attempts)
        {
            challenge.watch(world);
        }
    }

    pub fn challenge_span(&self) -> Option<Range<usize>> {
        Some(self.challenge.as_ref()?.line.span.clone())
    }

    pub fn end_beat(&mut self, world: &World) -> Result<(), Problem> {
        let (point, challenge) = (self.point.take(), self.challenge.take());
        let is_attempt = challenge.as_ref().is_some_and(|challenge| challenge.is_attempt);
        if let Some(Line { statement: Statement::Cue(Cue::Point(target)), span }) = point
            && !is_attempt
            && target.find(world).is_none()
        {
            let message = format!("there is no `{target}` to point at");
            return Err(Problem::failed(span, message, "it must be there when the beat ends"));
        }
        let judged = challenge.filter(|_| !(is_attempt && self.excuses_attempts));
        judged.and_then(|challenge| challenge.problem(world)).map_or(Ok(()), Err)
    }
}

impl Challenge {
    fn new(line: &Line, world: &World) -> Self {
        Self {
            line: line.clone(),
            demands: Vec::new(),
            scorecard: Scorecard::default(),
            is_idle: true,
            is_attempt: world.setup().is_homework,
            is_handed_in: false,
            was_solved: false,
            trials: 0,
        }
    }

    fn read(&mut self, line: &Line, world: &World) {
        match &line.statement {
            Statement::Cue(Cue::Attempt) => (self.is_attempt, self.is_handed_in) = (true, true),
            Statement::Cue(cue) if cue.is_demand() => {
                self.is_idle = match cue {
                    Cue::Goal(goal) => self.is_idle && goal.unmet_in(world).is_none(),
                    Cue::Then(_) => false,
                    _ => self.is_idle,
                };
                self.scorecard.take(cue, world);
                self.demands.push(line.clone());
            }
            Statement::Act(action) => {
                let may_try =
                    self.is_attempt && self.scorecard.actions() > 0 && self.trials < MOST_TRIALS;
                if may_try && !self.was_solved && self.scorecard.meets_plain_goals(world) {
                    self.trials += 1;
                    self.was_solved =
                        self.scorecard.trials().all(|goal| goal.unmet_in(world).is_none());
                }
                self.scorecard.note_action(action);
            }
            _ => {}
        }
    }

    fn watch(&mut self, world: &World) {
        if !self.was_solved {
            self.scorecard.watch(world);
            self.was_solved = self.is_attempt
                && self.scorecard.trials().next().is_none()
                && self.scorecard.meets_plain_goals(world);
        }
    }

    /// A solution must end with its goals met, while an attempt may go on past that.
    fn problem(self, world: &World) -> Option<Problem> {
        if self.is_idle {
            let message = "the goals are met before the challenge starts".into();
            return Some(Problem::failed(
                self.line.span,
                message,
                "add a goal that is not met yet",
            ));
        } else if self.scorecard.actions() == 0 && !self.is_handed_in {
            return None;
        }
        let subject = if self.is_attempt { "attempt" } else { "solution" };
        let mut unmet = self.demands.iter().zip(self.scorecard.shortfalls(world));
        unmet.find_map(|(Line { statement, span }, instead)| {
            let (instead, Statement::Cue(cue)) = (instead?, statement) else { return None };
            let (message, help) = match cue {
                Cue::Goal(_) | Cue::Then(_) if self.was_solved => return None,
                Cue::Goal(goal) | Cue::Then(goal) => (
                    format!("the goal is `{goal}`, but after the {subject} {instead}"),
                    "end the file with actions that meet it",
                ),
                Cue::MostActions(most) => (
                    format!("the {subject} is too long: {instead}, and may take {most}"),
                    "find a shorter way",
                ),
                _ => (instead, "find a way without it"),
            };
            Some(Problem::failed(span.clone(), message, help))
        })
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
