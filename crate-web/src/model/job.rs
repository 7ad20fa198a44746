//! Work that can take long. It is done in slices, so that the page stays alive and can cancel it.

use std::cell::RefCell;
use std::rc::Rc;

use stopsign_app::link::View;
use stopsign_app::session::Goal;
use stopsign_world::history::{History, Recorder};
use stopsign_world::scenario::Problem;
use stopsign_world::time::{Millis, Step};

use super::{Model, Work};

const SLICE_STEPS: Step = 30_000;
/// How far past the end of the recording "run until" looks.
const GOAL_PATIENCE: Millis = 120_000;

#[derive(Clone)]
pub enum Job {
    Record(Rc<RefCell<Recording>>),
    RunUntil { goal: Goal, from: Millis, until: Millis },
}

pub struct Recording {
    texts: Vec<Rc<str>>,
    recorder: Option<Recorder>,
    done: Vec<History>,
    purpose: Purpose,
}

#[derive(Clone)]
pub enum Purpose {
    Open(Rc<Work>),
    Rewrite,
    AddBranch { name: String, step: Option<Step> },
}

impl Recording {
    /// Returns whether all the texts are recorded.
    fn work(&mut self) -> Result<bool, Problem> {
        let mut budget = SLICE_STEPS;
        while let Some(text) = self.texts.get(self.done.len()) {
            let mut recorder = self.recorder.take().map_or_else(|| Recorder::new(text), Ok)?;
            if !recorder.work(budget)? {
                self.recorder = Some(recorder);
                return Ok(false);
            }
            let history = recorder.finish();
            budget = budget.saturating_sub(history.steps());
            self.done.push(history);
        }
        Ok(true)
    }
}

impl Model {
    /// From 0 to 1.
    pub fn job_progress(&self) -> Option<f64> {
        Some(match self.job.as_ref()? {
            Job::Record(recording) => {
                let Recording { texts, recorder, done, .. } = &*recording.borrow();
                (done.len() as f64 + recorder.as_ref().map_or(0.0, Recorder::progress))
                    / texts.len() as f64
            }
            Job::RunUntil { from, until, .. } => {
                f64::from(self.session.world().now().saturating_sub(*from))
                    / f64::from(until - from)
            }
        })
    }

    /// Whether the job only waits for a pause in the typing.
    pub fn is_job_an_edit_not_begun(&self) -> bool {
        matches!(&self.job, Some(Job::Record(recording))
            if matches!(&*recording.borrow(), Recording { purpose: Purpose::Rewrite, recorder: None, .. }))
    }

    pub(super) fn record(&mut self, texts: Vec<Rc<str>>, purpose: Purpose) {
        let recording = Recording { texts, recorder: None, done: Vec::new(), purpose };
        self.job = Some(Job::Record(Rc::new(RefCell::new(recording))));
    }

    pub(super) fn run_until(&mut self, goal: Goal) {
        if self.is_on_lesson() {
            self.session.add_branch(
                History::clone(self.session.history()),
                "running on",
                self.step(),
            );
        }
        let (from, until) =
            (self.session.world().now(), self.session.history().end().now() + GOAL_PATIENCE);
        self.job = Some(Job::RunUntil { goal, from, until });
    }

    pub(super) fn continue_job(&mut self) {
        match self.job.take() {
            None => {}
            Some(Job::Record(shared)) => {
                let mut recording = shared.borrow_mut();
                match recording.work() {
                    Ok(false) => self.job = Some(Job::Record(shared.clone())),
                    Ok(true) => self.adopt(std::mem::take(&mut recording.done), &recording.purpose),
                    Err(problem) => {
                        // The mended text must not be saved over the work that was on show.
                        self.generation += u32::from(matches!(recording.purpose, Purpose::Open(_)));
                        self.show_unusable(recording.texts[recording.done.len()].clone(), problem)
                    }
                }
            }
            Some(Job::RunUntil { goal, from, until }) => {
                match self.session.run_towards(&goal, SLICE_STEPS / 15) {
                    Ok(true) => {}
                    Ok(false) if self.session.world().now() < until => {
                        self.job = Some(Job::RunUntil { goal, from, until })
                    }
                    Ok(false) => {
                        self.notify("That did not happen in two more minutes of virtual time.")
                    }
                    Err(error) => self.refuse(&error),
                }
            }
        }
    }

    fn adopt(&mut self, histories: Vec<History>, purpose: &Purpose) {
        match purpose {
            Purpose::Open(work) => {
                *self = Self {
                    generation: self.generation + 1,
                    is_modified: work.is_modified,
                    view: work.view.parse().unwrap_or_default(),
                    speed: self.speed,
                    is_presenting: self.is_presenting,
                    notice: self.notice.take(),
                    warning: self.warning,
                    ..Self::new(work.session.restore(histories))
                };
                self.select(work.selection.as_ref().and_then(|selection| selection.parse().ok()));
                self.begin_study(work.lesson.as_ref());
                if work.session.branches.len() == 1 {
                    self.find_beat(work.lesson.is_some());
                }
                if let Some(draft) = &work.draft {
                    self.edit(draft);
                }
            }
            Purpose::Rewrite => {
                // The user may have gone to another branch, or acted, since the typing began.
                let has_left = self
                    .draft
                    .take()
                    .is_some_and(|it| !Rc::ptr_eq(&it.base, self.session.history()));
                for history in histories {
                    match has_left {
                        true => self.session.add_branch(history, "edited", self.step()),
                        false => self.session.rewrite(history),
                    }
                }
                if self.study.is_none() && self.session.current_branch() == 0 {
                    self.begin_study(None);
                }
            }
            Purpose::AddBranch { name, step } => {
                for history in histories {
                    let violation = history.end().observer().violations().last().map(|it| it.step);
                    self.session.add_branch(history, name, step.or(violation).unwrap_or(Step::MAX));
                }
                (self.selection, self.notice) = (None, None);
                self.note_change();
            }
        }
    }

    /// The last good run stays on show, and the text goes to the editor to be mended.
    fn show_unusable(&mut self, text: Rc<str>, problem: Problem) {
        self.set_draft(text, Some(problem));
        (self.view, self.trace, self.compared_branch) = (View::Scenario, None, None);
    }
}
