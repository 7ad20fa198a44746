//! Opening work, and carrying jobs through to their end.

use std::rc::Rc;

use stopsign_scenario::history::History;
use stopsign_scenario::{Premises, Problem};
use stopsign_world::time::Step;

use super::code::{Code, Wait};
use super::focus::Focus;
use super::job::{Job, Purpose, Pursuit, Task};
use super::message::{Load, Move};
use super::state::{Model, Source};
use super::study::Study;
use super::subject::Subject;
use super::trace::OpenTrace;
use super::travel::{self, branch_off_lesson, go_to_beat, look_for_lesson};
use crate::code::LiveNode;
use crate::session::{DraftState, Session};
use crate::viewpoint::{View, Viewpoint};
use crate::work::Work;

pub(super) fn load(model: &mut Model, load: Load) {
    match load {
        Load::Work(work) => {
            let node =
                work.code.as_ref().and_then(|code| code.running.as_deref().map(LiveNode::new));
            start(model, Job::record(texts_of(&work), Purpose::Open(work.clone()), node));
        }
        Load::Play(work) => {
            self::load(model, Load::Work(work));
            if let Some(wait) = &mut model.wait {
                wait.messages.push(Move::Tour.into());
            } else if model.job.is_none() {
                travel::go(model, Move::Tour);
            }
        }
        Load::Trace(trace) => show_trace(model, Some(trace)),
        Load::CloseTrace => show_trace(model, None),
        Load::ContinueJob => continue_job(model),
        Load::CancelJob => {
            if model.job.take().is_some_and(|job| job.edited_text().is_some()) {
                model.subject.change(|session| session.set_draft_state(DraftState::Cancelled));
            }
        }
    }
}

pub(super) fn texts_of(work: &Work) -> Vec<Rc<str>> {
    work.session.branches.iter().map(|branch| for_editor(&branch.scenario).into()).collect()
}

/// An editor's text box knows only line feeds, and places in the text must agree with it.
fn for_editor(text: &str) -> String {
    text.replace("\r\n", "\n")
}

fn show_trace(model: &mut Model, trace: Option<OpenTrace>) {
    model.subject.set_trace(trace);
    model.layout.reset(&Viewpoint::default(), None);
    (model.focus, model.job) = (Focus::default(), None);
}

/// Does the first slice at once, which is all that most jobs take.
pub(super) fn start(model: &mut Model, job: Job) {
    model.job = Some(job);
    continue_job(model);
}

/// Makes the running of the current branch's draft the job, unless there is another.
pub(super) fn schedule_draft(model: &mut Model) {
    let waiting = model.draft().filter(|draft| draft.is_waiting() && model.trace().is_none());
    let text = waiting.map(|draft| draft.text().clone());
    let is_wanted = |edited| text.as_ref().is_some_and(|text| Rc::ptr_eq(text, edited));
    if model
        .job
        .as_ref()
        .is_none_or(|job| job.edited_text().is_some_and(|edited| !is_wanted(edited)))
    {
        let node = model.live_node().cloned();
        model.job =
            text.map(|text| Job::record(vec![model.runnable(&text)], Purpose::Rewrite(text), node));
    }
}

pub(super) fn continue_job(model: &mut Model) {
    let Some(job) = model.job.take() else { return };
    let is_over = match &job.0 {
        Task::RunUntil(pursuit) => pursue(model, pursuit),
        Task::Record(recording, purpose) => {
            let recording = &mut *recording.borrow_mut();
            if let Some(errand) = recording.take_errand() {
                let messages = vec![Load::ContinueJob.into()];
                model.wait = Some(Wait { errand: errand.into(), messages, steps_ahead: 0 });
                false
            } else {
                let outcomes = recording.work();
                outcomes
                    .map(|outcomes| adopt(model, outcomes, purpose, recording.node.take()))
                    .is_some()
            }
        }
    };
    model.job = (!is_over).then_some(job);
}

/// Does a slice of "run until", and returns whether that was the last.
fn pursue(model: &mut Model, Pursuit { goal, start, gives_up_at }: &Pursuit) -> bool {
    let is_on_lesson = model.is_on_lesson();
    let outcome = model.subject.change(|session| {
        let recorded = session.history().steps() - session.step();
        let mut steps = Pursuit::SLICE_STEPS;
        match (is_on_lesson, recorded) {
            (true, 0) => branch_off_lesson(session),
            (true, _) => steps = steps.min(recorded),
            (false, _) => {}
        }
        let outcome = session.run_towards(goal, steps);
        session.join_changes_since(start);
        outcome
    });
    match outcome {
        Ok(true) => {}
        Ok(false) if model.world().now() < *gives_up_at => return false,
        Ok(false) => model
            .notices
            .say("That did not happen in two more minutes of virtual time. Undo takes them back."),
        Err(error) => model.notices.refuse(&error, &model.world().names().clone()),
    }
    true
}

fn adopt(
    model: &mut Model,
    mut outcomes: Vec<Result<History, Problem>>,
    purpose: &Purpose,
    node: Option<LiveNode>,
) {
    match purpose {
        Purpose::Open(work) => {
            model.code = work.code.as_ref().map(|code| Code::new(&code.text, node));
            open(model, work, outcomes);
        }
        Purpose::Rerun(work) => rerun(model, work, outcomes, node),
        Purpose::Rewrite(_) => match outcomes.remove(0) {
            Ok(history) => {
                model.subject.change(|session| session.rewrite(history));
                look_for_lesson(model);
            }
            Err(problem) => {
                let state = DraftState::Refused(problem);
                model.subject.change(|session| session.set_draft_state(state));
            }
        },
        Purpose::AddBranch { name, step } => match outcomes.remove(0) {
            Ok(history) => {
                let violation = history.end().observer().violations().last();
                let step = step.or(violation.map(|last| last.step)).unwrap_or(Step::MAX);
                model.subject.change(|session| session.add_generated_branch(history, name, step));
                model.focus = Focus::default();
            }
            Err(problem) => model.notices.say(&format!("That cannot be run: {}.", problem.message)),
        },
    }
}

/// A branch whose text does not run gets an empty run, and the text waits in its editor.
fn open(model: &mut Model, work: &Work, outcomes: Vec<Result<History, Problem>>) {
    let (mut saved, mut histories, mut refusal) = (work.session.clone(), Vec::new(), None);
    for (index, (branch, outcome)) in saved.branches.iter_mut().zip(outcomes).enumerate() {
        histories.push(outcome.unwrap_or_else(|problem| {
            if branch.draft.is_none() {
                branch.draft = Some(for_editor(&branch.scenario));
                refusal = refusal.take().or((index == saved.current).then_some(problem));
            }
            let guest = model.live_node().map(|node| node.guest.clone());
            History::under(Premises { guest, ..Premises::default() }, "")
                .expect("the default set-up is a cluster")
        }));
    }
    let (viewpoint, selection) =
        (&work.viewpoint, work.selection.as_ref().and_then(|text| text.parse().ok()));
    model.subject = Subject::new(Session::restore(&saved, histories));
    model.subject.compare(viewpoint.compared);
    model.subject.seek(saved.step);
    model.source = Source {
        generation: model.source.generation + 1,
        was_modified: work.is_modified,
        link: work.from_link.clone(),
    };
    model.layout.reset(viewpoint, selection);
    model.playback.stop();
    model.focus = Focus::on(selection);
    if let Some(asked_at) = viewpoint.asked_at {
        model.focus.visit(asked_at, viewpoint.lit.clone());
    }
    model.study = Study::of(model.session(), work.lesson.clone());
    match opening_beat(model, work) {
        // A saved attempt opens where it was left.
        Some(0) if work.lesson.is_none() && has_tried(model) => model.subject.seek(Step::MAX),
        Some(beat) => go_to_beat(model, beat),
        None => {}
    }
    if let Some(problem) = refusal {
        model.subject.change(|session| session.set_draft_state(DraftState::Refused(problem)));
        model.layout.show_view(View::Scenario);
    }
}

fn has_tried(model: &Model) -> bool {
    let lesson = &model.session().branches()[0];
    model.study().is_some_and(|study| {
        study.is_own_work(lesson)
            && study.beats().last().is_some_and(|last| last.first_step < last.last_step)
    })
}

/// It stays the same piece of work, but Undo cannot lead back to runs over other code.
fn rerun(
    model: &mut Model,
    work: &Work,
    outcomes: Vec<Result<History, Problem>>,
    node: Option<LiveNode>,
) {
    let (source, edits) = (model.source.clone(), model.version().edits + 1);
    let was_at_end = model.step() == model.last_step();
    if let Some(code) = &mut model.code {
        (code.node, code.edits) = (node, edits);
    }
    open(model, work, outcomes);
    model.source = source;
    let violation = model.session().history().end().observer().violations().first();
    if let Some(step) = violation.map(|first| first.step).or(was_at_end.then_some(Step::MAX)) {
        model.subject.seek(step);
    }
}

/// The beat to turn to, for work that does not say exactly where the student was. A step can both
/// end a beat and start the challenge; it means the challenge unless something is selected.
fn opening_beat(model: &Model, work: &Work) -> Option<usize> {
    let study = model.study()?;
    match &work.lesson {
        Some(bookmark) => bookmark.turns_to_beat.then_some(study.beat()),
        None if work.session.branches.len() > 1 => None,
        None if model.step() == 0 => Some(0),
        None => study.challenge_starting_at(model.step()).filter(|_| model.selection().is_none()),
    }
}
