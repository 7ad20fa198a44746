//! Recording a scenario in slices, so that a long one need not freeze its caller.

use std::rc::Rc;

use stopsign_world::action::Action;
use stopsign_world::limits::MAX_RECORDED_STEPS;
use stopsign_world::time::{Millis, Step};
use stopsign_world::world::ActionError;

use super::History;
use super::script::Script;
use crate::{
    Premises, Problem, ProblemKind, Retrial, Run, Statement, has_format_line, parse_leniently,
    without_recording,
};

pub struct Recorder {
    run: Run,
    history: History,
    /// How much time the scenario lets pass.
    duration: Millis,
    /// Whether a failure is to be tried as format 1.
    may_be_format_1: bool,
    retrial: Option<Box<Retrial>>,
}

impl History {
    /// Runs a scenario to its end, or to its first expectation that fails.
    pub fn of(text: &str) -> Result<Self, Problem> {
        Self::under(Premises::default(), text)
    }

    pub fn under(premises: impl Into<Premises>, text: &str) -> Result<Self, Problem> {
        let mut recorder = Recorder::under(premises.into(), text, text)?;
        while !recorder.work(u32::MAX)? {}
        Ok(recorder.finish())
    }
}

impl Recorder {
    pub fn new(text: &str) -> Result<Self, Problem> {
        Self::under(Premises::default(), text, text)
    }

    /// `text` may have been made of what its author has `given` by adding to the set-up.
    pub fn under(premises: Premises, text: &str, given: &str) -> Result<Self, Problem> {
        let (scenario, objection) = parse_leniently(premises, text)?;
        let may_be_format_1 =
            objection.is_none() && !has_format_line(given) && scenario.setup.guest.is_none();
        let times = scenario.statements().map(|statement| match statement {
            Statement::Act(Action::Run(time) | Action::Chaos(time, _)) => *time,
            _ => 0,
        });
        let duration = times.fold(0, Millis::saturating_add);
        let run = Run::lenient(scenario.clone(), objection)?;
        let history =
            History::starting(Script::new(scenario, without_recording(text)), run.playhead());
        Ok(Self { run, history, duration, may_be_format_1, retrial: None })
    }

    /// Records up to `steps` more, and returns whether the run is over. A failed expectation ends
    /// it, and is kept in the history.
    pub fn work(&mut self, steps: Step) -> Result<bool, Problem> {
        if let Some(retrial) = &mut self.retrial {
            return retrial.work(steps).map_or(Ok(false), |problem| self.end_with(problem));
        }
        for done in 0..steps {
            let problem = match self.run.advance() {
                Ok(true) if self.run.world().steps() > MAX_RECORDED_STEPS => self
                    .run
                    .playhead()
                    .blame(self.history.scenario(), &ActionError::TooManyToRecord),
                Ok(true) => {
                    self.history.record(self.run.playhead());
                    continue;
                }
                Ok(false) => return Ok(true),
                Err(problem) => problem,
            };
            if !self.may_be_format_1 {
                return self.end_with(problem);
            }
            let retrial = Retrial::new(problem, self.history.scenario(), MAX_RECORDED_STEPS);
            self.retrial = Some(Box::new(retrial));
            return self.work(steps - done);
        }
        Ok(false)
    }

    /// An error is a problem that leaves no run to show.
    fn end_with(&mut self, problem: Problem) -> Result<bool, Problem> {
        let is_too_long = self.run.world().steps() > MAX_RECORDED_STEPS;
        if is_too_long || problem.kind == ProblemKind::Unusable && !self.run.has_objection() {
            return Err(problem);
        }
        self.history.objection = self.run.objection_to_text().map(|_| problem.clone());
        let is_whole = self.history.objection.is_some() && self.run.has_reached_the_end();
        self.history.failure = (!is_whole).then_some(problem);
        Ok(true)
    }

    /// From 0 to 1, roughly.
    pub fn progress(&self) -> f64 {
        let lines = self.run.playhead().lines_begun as f64
            / self.history.scenario().lines.len().max(1) as f64;
        let time = f64::from(self.run.world().now()) / f64::from(self.duration.max(1));
        if self.duration > 0 { time.min(1.0) } else { lines }
    }

    pub fn finish(mut self) -> History {
        let steps = self.history.steps();
        self.history.script.note_lines_begun(self.run.playhead().lines_begun, steps);
        self.history.script.written_steps = steps;
        self.history.end = Rc::new(self.run.playhead().clone());
        self.history
    }
}
