//! Work that can take long. It is done in slices, so that the page stays alive and can cancel it.

use std::cell::RefCell;
use std::rc::Rc;

use stopsign_scenario::history::{History, Recorder};
use stopsign_scenario::{Premises, Problem};
use stopsign_world::time::{Millis, Step};

use crate::code::{Errand, LiveNode};
use crate::session::{Goal, Session};
use crate::work::Work;

const SLICE_STEPS: Step = 30_000;
/// How far past the end of the recording "run until" looks.
const GOAL_PATIENCE: Millis = 120_000;

#[derive(Clone)]
pub struct Job(pub(super) Task);

#[derive(Clone)]
pub(super) enum Task {
    Record(Rc<RefCell<Recording>>, Purpose),
    RunUntil(Rc<Pursuit>),
}

/// What the texts are recorded for.
#[derive(Clone)]
pub(super) enum Purpose {
    Open(Rc<Work>),
    /// The work on show, over other code.
    Rerun(Rc<Work>),
    /// The draft's text.
    Rewrite(Rc<str>),
    AddBranch {
        name: String,
        step: Option<Step>,
    },
}

pub(super) struct Recording {
    texts: Vec<Rc<str>>,
    /// What they are to run over, in place of the core or their recordings.
    pub node: Option<LiveNode>,
    has_asked: bool,
    recorder: Option<Recorder>,
    done: Vec<Result<History, Problem>>,
}

/// "Run until" on its way.
pub(super) struct Pursuit {
    pub goal: Goal,
    /// The session that it began in, for Undo.
    pub start: Session,
    pub gives_up_at: Millis,
}

impl Pursuit {
    /// Each step is tested against the goal, so a slice has fewer than a recording's.
    pub const SLICE_STEPS: Step = SLICE_STEPS / 15;
}

impl Recording {
    /// What its node must answer before any work, the first time that this is called.
    pub fn take_errand(&mut self) -> Option<Errand> {
        let node = self.node.as_ref().filter(|_| !std::mem::replace(&mut self.has_asked, true))?;
        Some(Errand::new(node, self.texts.iter().map(|text| &**text)))
    }

    /// Does a slice. Once all the texts are done, it returns the outcome of each.
    pub fn work(&mut self) -> Option<Vec<Result<History, Problem>>> {
        let mut budget = SLICE_STEPS;
        while let Some(text) = self.texts.get(self.done.len()) {
            let guest = self.node.as_ref().map(|node| node.guest.clone());
            let begin = || Recorder::under(Premises { guest, ..Premises::default() }, text, text);
            let recorder = self.recorder.take().map_or_else(begin, Ok);
            match recorder.and_then(|mut recorder| Ok((recorder.work(budget)?, recorder))) {
                Ok((false, recorder)) => {
                    self.recorder = Some(recorder);
                    return None;
                }
                Ok((true, recorder)) => {
                    let history = recorder.finish();
                    budget = budget.saturating_sub(history.steps());
                    self.done.push(Ok(history));
                }
                Err(problem) => self.done.push(Err(problem)),
            }
        }
        Some(std::mem::take(&mut self.done))
    }
}

impl Job {
    pub(super) fn record(texts: Vec<Rc<str>>, purpose: Purpose, node: Option<LiveNode>) -> Self {
        let recording =
            Recording { texts, node, has_asked: false, recorder: None, done: Vec::new() };
        Self(Task::Record(Rc::new(RefCell::new(recording)), purpose))
    }

    pub(super) fn run_until(goal: Goal, start: &Session) -> Self {
        let gives_up_at = start.history().end().now().saturating_add(GOAL_PATIENCE);
        Self(Task::RunUntil(Rc::new(Pursuit { goal, start: start.clone(), gives_up_at })))
    }

    /// From 0 to 1. `now` is the time of the step on show.
    pub(super) fn progress(&self, now: Millis) -> f64 {
        match &self.0 {
            Task::Record(recording, _) => {
                let Recording { texts, recorder, done, .. } = &*recording.borrow();
                let begun = recorder.as_ref().map_or(0.0, Recorder::progress);
                (done.len() as f64 + begun) / texts.len() as f64
            }
            Task::RunUntil(pursuit) => {
                let from = pursuit.start.world().now();
                f64::from(now.saturating_sub(from)) / f64::from(pursuit.gives_up_at - from)
            }
        }
    }

    /// The text, if this is the running of an edit.
    pub(super) fn edited_text(&self) -> Option<&Rc<str>> {
        match &self.0 {
            Task::Record(_, Purpose::Rewrite(text)) => Some(text),
            _ => None,
        }
    }

    pub(super) fn work_to_open(&self) -> Option<&Rc<Work>> {
        match &self.0 {
            Task::Record(_, Purpose::Open(work)) => Some(work),
            _ => None,
        }
    }

    /// Whether it is an edit that only waits for a pause in the typing.
    pub fn awaits_pause(&self) -> bool {
        matches!(&self.0, Task::Record(recording, Purpose::Rewrite(_))
            if recording.borrow().recorder.is_none())
    }
}
