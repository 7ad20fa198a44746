//! The model's parts, and what the views can ask of them together.

use std::rc::Rc;

use stopsign_pictures::picture::{ClusterScene, SequenceFilter};
use stopsign_scenario::history::History;
use stopsign_scenario::{Problem, has_format_line, with_recording, without_recording};
use stopsign_words::narrate::{FactGroup, Sentence, describe_facts, describe_step};
use stopsign_world::action::{Action, ChaosMix};
use stopsign_world::selection::Selection;
use stopsign_world::setup::Topic;
use stopsign_world::text::harmless;
use stopsign_world::time::Step;
use stopsign_world::world::World;

use super::code::{Code, Wait};
use super::focus::Focus;
use super::job::Job;
use super::layout::Layout;
use super::notices::{Notices, Place};
use super::pace::{Tour, usual_millis};
use super::playback::{Playback, Playing};
use super::study::Study;
use super::subject::Subject;
use super::trace::OpenTrace;
use crate::code::{Errand, Fault, LiveNode};
use crate::session::{Changes, Draft, Session};
use crate::viewpoint::Compared;

/// Cloning one is cheap.
#[derive(Clone)]
pub struct Model {
    pub(super) subject: Subject,
    pub(super) source: Source,
    pub(super) study: Option<Study>,
    pub(super) layout: Layout,
    pub(super) focus: Focus,
    pub(super) playback: Playback,
    /// The sentences to move by, and the work that they were made for.
    pub(super) story: Option<(Version, Rc<Tour>)>,
    pub(super) notices: Notices,
    pub(super) job: Option<Job>,
    pub(super) code: Option<Code>,
    pub(super) wait: Option<Wait>,
}

/// Where the session came from.
#[derive(Clone, Default)]
pub(super) struct Source {
    pub generation: u32,
    pub was_modified: bool,
    pub link: Option<String>,
}

/// Tells one state of the user's work from another. Moving in it and looking at it do not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version {
    /// Counts the sessions that have been opened.
    pub generation: u32,
    /// Counts the actions, edits and undos in this session.
    pub edits: u32,
    /// Counts the times that a run was made longer by letting time pass.
    pub extensions: u32,
}

impl Model {
    pub fn new(session: Session) -> Self {
        Self {
            subject: Subject::new(session),
            source: Source::default(),
            study: None,
            layout: Layout::default(),
            focus: Focus::default(),
            playback: Playback::default(),
            story: None,
            notices: Notices::default(),
            job: None,
            code: None,
            wait: None,
        }
    }

    pub fn session(&self) -> &Session {
        self.subject.session()
    }

    /// While there is one, it is on show in place of the session.
    pub fn trace(&self) -> Option<&OpenTrace> {
        self.subject.trace()
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn focus(&self) -> &Focus {
        &self.focus
    }

    pub fn selection(&self) -> Option<Selection> {
        self.focus.selection()
    }

    pub fn playback(&self) -> &Playback {
        &self.playback
    }

    pub fn notice(&self) -> Option<&str> {
        self.notices.current()
    }

    /// Where the notice, or the outcome of an action, is to be shown.
    pub fn answer_place(&self) -> Place {
        if self.focus.card().is_some() {
            Place::Card
        } else if self.layout.form().is_some() || (self.has_just_acted() && self.layout.has_dock())
        {
            Place::Dock
        } else {
            Place::Headline
        }
    }

    /// A lasting warning stays in the headline.
    pub fn notice_in(&self, place: Place) -> Option<&str> {
        let notice = self.notices.notice().filter(|_| place == self.answer_place());
        notice.or(self.notices.warning().filter(|_| place == Place::Headline))
    }

    /// Whether the step on show answers an action from a card, form or panel that is still open.
    pub fn has_just_acted(&self) -> bool {
        self.notices.acted_at() == Some(self.step())
    }

    /// What may strike, if the step on show is part of a `chaos`.
    pub fn chaos(&self) -> Option<ChaosMix> {
        self.shown_history().chaos_at(self.step())
    }

    pub fn job(&self) -> Option<&Job> {
        self.job.as_ref()
    }

    /// From 0 to 1, once the job has begun.
    pub fn job_progress(&self) -> Option<f64> {
        self.job()
            .filter(|job| !job.awaits_pause() && self.wait.is_none())
            .map(|job| job.progress(self.world().now()))
    }

    /// The session's code, unless a trace is in front of it.
    pub fn code(&self) -> Option<&Code> {
        self.code.as_ref().filter(|_| self.trace().is_none())
    }

    pub fn live_node(&self) -> Option<&LiveNode> {
        self.code.as_ref()?.node()
    }

    /// What the sandbox is to do. Until it answers, the runs stand still.
    pub fn errand(&self) -> Option<&Rc<Errand>> {
        Some(&self.wait.as_ref()?.errand)
    }

    /// Why the code could not be run, or else the first exception in the current branch.
    pub fn code_fault(&self) -> Option<Fault> {
        self.code()?.failure.clone().or_else(|| Fault::in_run(self.session().history()))
    }

    pub fn version(&self) -> Version {
        let Changes { edits, extensions } = self.session().changes();
        let edits = edits + self.code.as_ref().map_or(0, |code| code.edits);
        Version { generation: self.source.generation, edits, extensions }
    }

    /// Whether the user has made any of this session.
    pub fn is_modified(&self) -> bool {
        let Version { edits, extensions, .. } = self.version();
        self.source.was_modified || edits > 0 || extensions > 0
    }

    /// That of the current branch.
    pub fn draft(&self) -> Option<&Draft> {
        self.session().branch().draft.as_ref()
    }

    /// Why the current branch's text fails, as it would in `stopsign run`.
    pub fn failure(&self) -> Option<&Problem> {
        let history = self.session().history();
        // A challenge can ask for a violation, and an attempt has no line that expects it.
        // Beside code, it is the code that fails, and a line of the scenario would mislead.
        let is_excused = || {
            !history.end().observer().violations().is_empty()
                && (self.is_attempt() || self.code.is_some())
        };
        history.failure().filter(|_| self.trace().is_none() && !is_excused())
    }

    /// The current branch's draft, or else its scenario, as a file.
    pub fn editor_text(&self) -> String {
        let whole = || self.session().history().shortest_text();
        self.draft().map_or_else(whole, |draft| self.with_own_recording(draft.text()))
    }

    /// The editor leaves the recording out, so an edit that brings none has its branch's.
    fn with_own_recording(&self, edit: &str) -> String {
        match self.world().guest().filter(|_| without_recording(edit).len() == edit.len()) {
            Some(guest) => with_recording(edit, guest),
            None => edit.into(),
        }
    }

    /// What is run for an edit. Live code answers for itself.
    pub(super) fn runnable(&self, edit: &Rc<str>) -> Rc<str> {
        if self.live_node().is_some() { edit.clone() } else { self.with_own_recording(edit).into() }
    }

    /// Whether the editor's text fails, and `Change::DeclareFormat1` would mend it.
    pub fn passes_as_format_1(&self) -> bool {
        let problem = self.draft().map_or_else(|| self.failure(), Draft::problem);
        problem.is_some_and(|problem| problem.passes_as_format_1)
            && !has_format_line(&self.editor_text())
    }

    pub fn world(&self) -> &World {
        self.session().world()
    }

    /// The trace's world while one is open, and otherwise the session's.
    pub fn shown(&self) -> &World {
        self.subject.shown()
    }

    /// The history of [`Self::shown`].
    pub fn shown_history(&self) -> &Rc<History> {
        self.subject.shown_history()
    }

    pub fn step(&self) -> Step {
        self.shown().steps()
    }

    /// The step on show, unless a longer branch is compared and the timeline has gone on in it.
    pub fn timeline_step(&self) -> Step {
        self.subject.timeline_step()
    }

    /// The end of the timeline.
    pub fn last_step(&self) -> Step {
        self.subject.last_step()
    }

    pub fn can_step(&self) -> bool {
        self.timeline_step() < self.last_step() || self.subject.can_let_time_pass()
    }

    pub fn title(&self) -> String {
        harmless(&self.shown().setup().title)
    }

    pub fn sentence(&self) -> Sentence {
        describe_step(self.shown(), self.layout.shows_quiet())
    }

    pub fn facts(&self) -> Vec<(FactGroup, String)> {
        describe_facts(self.shown()).collect()
    }

    pub fn cluster_scene(&self) -> ClusterScene {
        let layout = &self.layout;
        ClusterScene::hiding(layout.hidden(), self.shown(), self.selection(), layout.shows_quiet())
    }

    pub fn sequence_filter(&self) -> SequenceFilter {
        let (filter, last) = (self.layout.filter(), self.shown_history().steps());
        SequenceFilter { past_of: filter.past_of.filter(|&step| step <= last), ..filter.clone() }
    }

    /// `None` for a run with no narration.
    pub(super) fn tour(&self) -> Option<Rc<Tour>> {
        Tour::of(self.shown_history(), self.layout.filter()).map(Rc::new)
    }

    /// A lesson has its own way of going by sentences.
    pub(super) fn story(&self) -> Option<&Rc<Tour>> {
        let (version, tour) = self.story.as_ref()?;
        let is_plain = self.study().is_none() && self.compared().is_none();
        (is_plain && *version == self.version()).then_some(tour)
    }

    pub fn goes_by_sentence(&self) -> bool {
        self.story().is_some()
    }

    /// What the scenario says here. A story's first sentence stands over its set-up too.
    pub fn narration(&self) -> Option<&str> {
        let first_told = self.story().map_or(0, |story| story.start() + 1);
        let history = self.shown_history();
        history.narration(self.step()).or_else(|| history.narration(self.step().max(first_told)))
    }

    /// How long the step on show stays while playing.
    pub fn step_millis(&self) -> f64 {
        let millis = match (self.playback.playing(), self.playback.tour()) {
            // However many events a sentence tells of, they take a few seconds.
            (Some(Playing::Beat { first, last }), _) => (5000 / (last - first)).clamp(60, 750),
            (_, Some(tour)) => tour.millis_at(self.step()),
            _ => {
                let shows_quiet = self.layout.shows_quiet() || self.trace().is_some();
                usual_millis(self.shown_history(), self.step(), shows_quiet)
            }
        };
        f64::from(millis) / self.playback.speed()
    }

    pub fn compared(&self) -> Option<Compared> {
        self.subject.compared()
    }

    /// The last step that `branch` shares with the current one, unless their set-ups differ.
    pub fn parting_from(&self, branch: usize) -> Option<Step> {
        self.subject.parting_from(branch)
    }

    /// This model as the other half of a comparison shows it. The selection is not that half's.
    pub fn other_half(&self) -> Self {
        let mut other = Self { focus: Focus::default(), ..self.clone() };
        other.subject.swap_compared();
        other
    }

    /// The study, unless a trace is in front of it.
    pub fn study(&self) -> Option<&Study> {
        self.study.as_ref().filter(|_| self.trace().is_none())
    }

    /// Whether the page has the lesson's layout, with only what the beat needs.
    pub fn is_guided(&self) -> bool {
        self.study().is_some() && !self.layout.is_exploring() && self.compared().is_none()
    }

    /// What a lesson hides is there for those who explore it.
    pub fn shows(&self, topic: Topic) -> bool {
        !self.is_guided() || self.shown().setup().shows(topic)
    }

    /// Whether the controls of time and the buttons for acting are needed.
    pub fn needs_controls(&self) -> bool {
        !self.is_guided() || !self.is_on_lesson() || self.study().is_some_and(Study::is_challenge)
    }

    /// The session's lesson of the course, even behind a trace.
    pub fn course_slug(&self) -> Option<&str> {
        self.study.as_ref()?.slug()
    }

    /// Whether the session has a students' copy in it, so that nothing may be worked out for them.
    pub fn is_homework(&self) -> bool {
        self.session().branches().iter().any(|branch| branch.history.scenario().setup.is_homework)
    }

    /// Whether the lesson's own run is on show.
    pub fn is_on_lesson(&self) -> bool {
        self.study().is_some() && self.session().current_branch() == 0
    }

    /// Whether the student's own go at the challenge is on show.
    pub fn is_attempt(&self) -> bool {
        self.study().is_some_and(|study| study.is_attempt(self.session().branch()))
    }

    /// Why time may not pass in the attempt on show, if it may not.
    pub(super) fn objection_to_waiting(&self) -> Option<String> {
        self.study()?.objection_to(&Action::Step(1), self.session().branch())
    }

    /// Whether an attempt is on show at the step where the challenge starts.
    pub fn is_challenge_untried(&self) -> bool {
        self.study().is_some_and(|study| study.current().first_step == self.step())
            && self.is_attempt()
    }

    pub fn is_solved(&self) -> bool {
        self.study().is_some_and(|study| study.is_solved(self.session()))
    }

    /// Each goal of the challenge in hand, and whether it is met.
    pub fn goals(&self) -> Option<Vec<(String, bool)>> {
        Some(self.study()?.challenge()?.judge(self.session().history(), self.world()))
    }
}
