//! What is on show, and at which step: a branch, two branches side by side, or a trace.

use std::rc::Rc;

use stopsign_scenario::history::History;
use stopsign_world::time::{Millis, Step};
use stopsign_world::world::{ActionError, World};

use super::trace::OpenTrace;
use crate::session::{Session, next_stop, previous_stop};
use crate::viewpoint::Compared;

#[derive(Clone)]
pub(super) struct Subject {
    session: Session,
    /// While there is one, it is on show in place of the session.
    trace: Option<OpenTrace>,
    compared: Option<Compared>,
    /// The timeline's step, while it lies past the end of the current branch in the compared one.
    overrun: Option<Step>,
}

impl Subject {
    pub fn new(session: Session) -> Self {
        Self { session, trace: None, compared: None, overrun: None }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Lets `change` have the session, and then drops a comparison that no longer makes sense.
    /// The timeline stays where it is, unless the session has moved.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Session) -> T) -> T {
        let position = |session: &Session| (session.current_branch(), session.step());
        let (before, overrun) = (position(&self.session), self.overrun);
        let outcome = change(&mut self.session);
        self.compare(self.compared);
        if let Some(step) = overrun.filter(|_| position(&self.session) == before) {
            self.seek(step);
        }
        outcome
    }

    pub fn trace(&self) -> Option<&OpenTrace> {
        self.trace.as_ref()
    }

    pub fn set_trace(&mut self, trace: Option<OpenTrace>) {
        self.trace = trace;
        self.compare(None);
    }

    pub fn compared(&self) -> Option<Compared> {
        self.compared
    }

    pub fn compare(&mut self, compared: Option<Compared>) {
        let (count, current) = (self.session.branches().len(), self.session.current_branch());
        self.compared = compared.filter(|other| other.branch < count && other.branch != current);
        self.overrun = None;
    }

    /// Makes the compared branch the current one. Both stay where they are on the screen.
    pub fn swap_compared(&mut self) {
        if let Some(Compared { branch, is_on_left }) = self.compared {
            let (step, former) = (self.timeline_step(), self.session.current_branch());
            self.session.switch_to(branch, step);
            self.compared = Some(Compared { branch: former, is_on_left: !is_on_left });
            self.seek(step);
        }
    }

    fn compared_history(&self) -> Option<&History> {
        Some(&self.session.branches()[self.compared?.branch].history)
    }

    /// The last step that `branch` shares with the current one, unless their set-ups differ.
    pub fn parting_from(&self, branch: usize) -> Option<Step> {
        let other = &self.session.branches().get(branch)?.history;
        self.session.history().last_step_shared_with(other)
    }

    pub fn shown(&self) -> &World {
        self.trace.as_ref().map_or(self.session.world(), OpenTrace::world)
    }

    pub fn shown_history(&self) -> &Rc<History> {
        self.trace.as_ref().map_or(self.session.history(), OpenTrace::history)
    }

    pub fn timeline_step(&self) -> Step {
        self.overrun.unwrap_or(self.shown().steps())
    }

    pub fn last_step(&self) -> Step {
        let other = self.compared_history().map_or(0, History::steps);
        self.shown_history().steps().max(other)
    }

    pub fn seek(&mut self, step: Step) {
        if let Some(trace) = &mut self.trace {
            trace.seek(step);
        } else {
            self.session.seek(step);
            self.overrun =
                Some(step.min(self.last_step())).filter(|&step| step > self.session.step());
        }
    }

    /// Whether time goes on at the end of the timeline. It does only for the branch that ends there.
    pub fn can_let_time_pass(&self) -> bool {
        self.trace.is_none() && self.session.history().steps() == self.last_step()
    }

    /// In a comparison, it stops wherever either branch would.
    pub fn forward(&mut self, patience: Millis) -> Result<(), ActionError> {
        let step = self.timeline_step();
        if self.trace.is_some() {
            self.seek(step + 1);
        } else if let Some(other) = self.compared_history().filter(|_| step < self.last_step()) {
            let stops = [self.session.history(), other].map(|run| next_stop(run, step, patience));
            self.seek(stops.into_iter().flatten().min().unwrap_or(step));
        } else if self.can_let_time_pass() {
            self.session.step_forward(patience)?;
        }
        Ok(())
    }

    pub fn back(&mut self, stop_at_quiet: bool) {
        let step = self.timeline_step();
        let stop = |history: &History| previous_stop(history, step, stop_at_quiet);
        self.seek(match self.trace {
            Some(_) => step.saturating_sub(1),
            None => stop(self.session.history()).max(self.compared_history().map_or(0, stop)),
        });
    }
}
