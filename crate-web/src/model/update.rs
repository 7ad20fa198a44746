//! How each message changes the model.

use std::rc::Rc;

use stopsign_app::link::View;
use stopsign_world::action::Action;
use stopsign_world::scenario::{Problem, parse_action};
use stopsign_world::selection::Selection;
use stopsign_world::text::{counted, harmless};
use stopsign_world::time::{Millis, Step};
use stopsign_world::world::{ActionError, World};

use super::{Draft, Job, LessonMove, Message, Model, Panel, Playing, Purpose, Work};

/// How much virtual time a step may pass over in search of something to show.
const PATIENCE_OF_A_PRESS: Millis = 1000;
const PATIENCE_OF_A_BEAT: Millis = 100;

impl Model {
    pub fn update(&mut self, message: Message) {
        let message = match message {
            Message::Advance { instantly } if self.is_on_lesson() => {
                Message::InLesson(LessonMove::Next { instantly })
            }
            Message::Retreat if self.is_on_lesson() || self.is_challenge_untried() => {
                Message::InLesson(LessonMove::Previous)
            }
            other => other,
        };
        let (step, branches) = (self.step(), self.session.branches().len());
        let may_renumber =
            matches!(message, Message::DeleteBranch(_) | Message::Undo | Message::Redo);
        self.prepare_for(&message);
        self.dispatch(message);
        if self.step() != step {
            self.has_moved_on &= self.step() > step;
        }
        let now = self.session.branches().len();
        self.compared_branch.take_if(|&mut other| {
            (may_renumber && now != branches)
                || other >= now
                || other == self.session.current_branch()
        });
        if self.trace.is_none() && self.asked_at.is_none() {
            self.selection.take_if(|selection| !selection.exists_in(self.session.world()));
        }
        self.follow_lesson();
    }

    /// Whatever changes the run or the step first stops what was changing them.
    fn prepare_for(&mut self, message: &Message) {
        use Message::*;
        if message.only_looks() || matches!(message, SetSpeed(_) | ContinueJob) {
            return;
        }
        self.has_moved_on =
            matches!(message, Forward | Advance { .. } | Beat(_) | TogglePlay | Act(_) | ActOn(..));
        if !matches!(message, Visit(..)) {
            (self.lit, self.asked_at) = Default::default();
        }
        // Looking about in time must not cancel the loading of a run, or the running of an edit.
        let only_moves = matches!(
            message,
            Forward | Back | Advance { .. } | Retreat | Seek(_) | TogglePlay | Visit(..)
        );
        let turns_page = matches!(message, InLesson(_));
        if !matches!(message, Beat(_)) {
            self.job.take_if(|job| !((only_moves || turns_page) && matches!(job, Job::Record(_))));
        }
        if only_moves
            || matches!(
                message,
                InLesson(_) | RunUntil(_) | SwitchBranch(_) | Compare(_) | Undo | Redo
            )
        {
            self.notice = None;
        }
        if !matches!(message, Beat(_) | InLesson(_) | TogglePlay | Act(_) | ActOn(..)) {
            self.playing = None;
        }
    }

    fn dispatch(&mut self, message: Message) {
        match message {
            Message::Forward | Message::Advance { .. } => self.forward(PATIENCE_OF_A_PRESS),
            Message::InLesson(step) => self.move_in_lesson(step),
            Message::Back | Message::Retreat if self.trace.is_some() => {
                self.seek(self.step().saturating_sub(1))
            }
            Message::Back | Message::Retreat => self.session.step_back(self.shows_quiet),
            Message::Seek(step) => self.seek(step),
            Message::TogglePlay if self.playing.is_some() => self.playing = None,
            Message::TogglePlay => {
                self.playing = Some(if self.step() < self.last_step() {
                    Playing::Recording
                } else {
                    Playing::Live
                });
                self.beat();
            }
            Message::PlayAfterABeat => self.playing = Some(Playing::Recording),
            Message::Beat(count) => (0..count).for_each(|_| self.beat()),
            Message::SetSpeed(speed) => self.speed = speed,
            Message::RunUntil(goal) => {
                self.form = None;
                self.run_until(goal);
                self.continue_job();
            }
            Message::Visit(step, lit) => {
                let asked_at = self.asked_at.unwrap_or(self.step());
                self.seek(step);
                (self.lit, self.asked_at) = (lit, Some(asked_at));
            }

            Message::Act(action) => self.act_checked(action),
            Message::ActOn(id, intervention) => {
                self.act(|world| world.network().action_on(id, intervention))
            }
            Message::ExpectThisState => match self.session.expect_this_state() {
                Ok(count) => {
                    self.note_change();
                    self.notify(&format!("Added {}.", counted(count, "expectation")));
                }
                Err(error) => self.refuse(&error),
            },
            Message::Undo if self.trace.is_some() || !self.session.can_undo() => {}
            Message::Redo if self.trace.is_some() || !self.session.can_redo() => {}
            Message::Undo => self.change(|model| model.session.undo()),
            Message::Redo => self.change(|model| model.session.redo()),
            Message::SwitchBranch(branch) => self.session.switch_to(branch, self.step()),
            Message::RenameBranch(branch, name) => {
                self.change(|model| model.session.rename(branch, &name))
            }
            Message::DeleteBranch(branch) => self.change(|model| model.session.delete(branch)),
            Message::Compare(other) => {
                self.compared_branch = other;
                if let Some(other) = other.filter(|&other| other < self.session.branches().len()) {
                    self.parting_from(other).into_iter().for_each(|step| self.seek(step + 1));
                    self.view = View::Cluster;
                }
            }
            Message::AddBranch { name, scenario, step } => {
                self.record(vec![scenario.into()], Purpose::AddBranch { name, step });
                self.continue_job();
            }

            Message::Edit(text) => self.change(|model| model.edit(&text)),
            Message::DiscardDraft => self.change(|model| model.draft = None),
            Message::Open(work) => self.open(work),
            Message::OpenTrace(trace) => {
                (
                    self.view,
                    self.form,
                    self.selection,
                    self.compared_branch,
                    self.notice,
                    self.filter,
                ) = Default::default();
                self.trace = Some(trace);
            }
            Message::CloseTrace => (self.trace, self.selection, self.filter) = Default::default(),
            Message::ContinueJob => self.continue_job(),
            Message::CancelJob => {}

            Message::Select(selection) => {
                (self.lit, self.asked_at, self.has_moved_on) = Default::default();
                self.select(selection);
            }
            Message::ShowView(view) => (self.view, self.compared_branch) = (view, None),
            Message::ShowPanel(panel) => (self.panel, self.form) = (panel, None),
            Message::ShowForm(form) => self.form = form.filter(|_| form != self.form),
            Message::Filter(filter) => self.filter = filter,
            Message::ToggleQuiet => self.shows_quiet ^= true,
            Message::TogglePresenting => {
                (self.is_presenting, self.form) = (!self.is_presenting, None)
            }
            Message::Escape => self.is_presenting &= self.form.take().is_some(),
            Message::Dismiss if self.notice.is_some() => self.notice = None,
            Message::Dismiss => self.warning = None,
            Message::Warn(text) => self.warning = Some(text),
            Message::Notify(text) => self.notice = text.map(Rc::from),
        }
    }

    pub(super) fn notify(&mut self, text: &str) {
        self.notice = Some(text.into());
    }

    pub(super) fn refuse(&mut self, error: &ActionError) {
        self.playing = None;
        self.notify(&harmless(&format!("That cannot be done: {error}.")));
    }

    pub(super) fn note_change(&mut self) {
        self.is_modified = true;
        self.revision += 1;
    }

    fn change(&mut self, edit: impl FnOnce(&mut Self)) {
        edit(self);
        self.note_change();
    }

    fn seek(&mut self, step: Step) {
        match &mut self.trace {
            Some(trace) => *trace = trace.at(step),
            None => self.session.seek(step),
        }
    }

    fn forward(&mut self, patience: Millis) {
        if self.trace.is_some() {
            return self.seek(self.step() + 1);
        }
        if self.step() == self.last_step() {
            self.branch_off_lesson();
        }
        if let Err(error) = self.session.step_forward(if self.shows_quiet { 0 } else { patience }) {
            self.refuse(&error);
        }
    }

    pub(super) fn beat(&mut self) {
        let Some(playing) = self.playing else { return };
        self.forward(PATIENCE_OF_A_BEAT);
        let last = match playing {
            Playing::Until(step) => step,
            Playing::Live if self.trace.is_none() => return,
            _ => self.last_step(),
        };
        if self.step() >= last {
            self.seek(last);
            self.playing = None;
        }
    }

    /// Only what reads back from its own text may be done, so that every run can be saved.
    fn act_checked(&mut self, action: Action) {
        match parse_action(&action.to_string()) {
            Ok(action) => self.act(|_| Some(action)),
            Err(problem) => {
                self.notify(&format!("That cannot be done: {}; {}.", problem.message, problem.help))
            }
        }
    }

    fn act(&mut self, choose: impl FnOnce(&World) -> Option<Action>) {
        self.branch_off_lesson();
        match self.session.act(choose) {
            Ok(()) => {
                (self.notice, self.playing) = (None, self.playing.map(|_| Playing::Live));
                self.form.take_if(|form| *form != super::Form::Network);
                self.note_change();
            }
            Err(error) => self.refuse(&error),
        }
    }

    pub(super) fn select(&mut self, selection: Option<Selection>) {
        self.selection = selection;
        let panel = match selection {
            Some(Selection::Node(_)) if self.panel != Panel::Why => Panel::Node,
            Some(Selection::Slot(..) | Selection::Call(_) | Selection::Step(_)) => Panel::Why,
            _ => return,
        };
        (self.panel, self.form) = (panel, None);
    }

    pub(super) fn edit(&mut self, text: &str) {
        let text: Rc<str> = text.into();
        self.set_draft(text.clone(), None);
        self.record(vec![text], Purpose::Rewrite);
    }

    pub(super) fn set_draft(&mut self, text: Rc<str>, problem: Option<Problem>) {
        let base = self.draft.take().map_or_else(|| self.session.history().clone(), |it| it.base);
        self.draft = Some(Draft { text, problem, base });
    }

    fn open(&mut self, work: Rc<Work>) {
        // An editor's text box knows only line feeds, and places in the text must agree with it.
        let texts =
            work.session.branches.iter().map(|branch| branch.scenario.replace("\r\n", "\n").into());
        self.record(texts.collect(), Purpose::Open(work));
        self.continue_job();
    }
}
