//! Following a lesson. The lesson is always the session's first branch; the student's own moves go
//! on other branches, so there is always a way back.

use std::rc::Rc;

use stopsign_scenario::history::History;
use stopsign_words::lesson::{Beat, BeatKind, Challenge, Lesson};
use stopsign_world::action::Action;
use stopsign_world::time::Step;

use crate::session::{Branch, Session};
use crate::work::Bookmark;

#[derive(Clone)]
pub struct Study {
    lesson: Rc<Lesson>,
    history: Rc<History>,
    bookmark: Bookmark,
    is_done: bool,
}

/// Whether a run asks something of its reader, which makes it a lesson however it is opened.
pub fn is_lesson(history: &History) -> bool {
    asks(&Lesson::of(history))
}

fn asks(lesson: &Lesson) -> bool {
    lesson.beats.iter().any(|beat| beat.kind != BeatKind::Say)
}

impl Study {
    /// A run is a lesson if it is bookmarked as one, or asks something of its reader.
    pub(super) fn of(session: &Session, bookmark: Option<Bookmark>) -> Option<Self> {
        let history = session.branches()[0].history.clone();
        let lesson = Rc::new(Lesson::of(&history));
        let last = lesson.beats.len().checked_sub(1)?;
        let bookmark = bookmark.or_else(|| asks(&lesson).then(Bookmark::default))?;
        let bookmark = Bookmark { beat: bookmark.beat.min(last), turns_to_beat: false, ..bookmark };
        let mut study = Self { lesson, history, bookmark, is_done: false };
        let scenario = study.history.scenario().clone();
        let written = scenario.picks(scenario.questions().len());
        for (question, pick) in written.into_iter().enumerate() {
            if let (Some(option), None | Some(None)) = (pick, study.bookmark.picks.get(question)) {
                study.bookmark.pick(question, option);
            }
        }
        study.recall_answer();
        Some(study)
    }

    /// This study, or that of the lesson's new text. An edited lesson is no longer the course's.
    pub(super) fn in_line_with(self, session: &Session) -> Option<Self> {
        if Rc::ptr_eq(&self.history, &session.branches()[0].history) {
            return Some(self);
        }
        Self::of(
            session,
            Some(Bookmark { beat: self.beat(), picks: self.bookmark.picks, ..Bookmark::default() }),
        )
    }

    pub fn bookmark(&self) -> &Bookmark {
        &self.bookmark
    }

    /// `None` for a lesson from a file or a link.
    pub fn slug(&self) -> Option<&str> {
        self.bookmark.slug.as_deref()
    }

    /// The index of the current beat.
    pub fn beat(&self) -> usize {
        self.bookmark.beat
    }

    pub fn beats(&self) -> &[Beat] {
        &self.lesson.beats
    }

    pub fn current(&self) -> &Beat {
        &self.beats()[self.beat()]
    }

    /// Whether the student has got to the end, and through the challenge if there is one.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    pub(super) fn challenge(&self) -> Option<&Challenge> {
        match &self.current().kind {
            BeatKind::Challenge(challenge) => Some(challenge),
            _ => None,
        }
    }

    pub fn is_challenge(&self) -> bool {
        self.challenge().is_some()
    }

    pub fn awaits_answer(&self) -> bool {
        matches!(self.current().kind, BeatKind::Ask(_)) && self.bookmark.answer.is_none()
    }

    /// Whether the current beat is a question whose right answer is not in the text.
    pub fn is_unmarked_question(&self) -> bool {
        matches!(&self.current().kind, BeatKind::Ask(answers) if !answers.iter().any(|answer| answer.is_right))
    }

    /// Whether going on shows the right answer first.
    pub fn can_reveal(&self) -> bool {
        self.awaits_answer() && !self.is_unmarked_question()
    }

    /// How many questions come before `beat`.
    pub(super) fn questions_before(&self, beat: usize) -> usize {
        self.beats()[..beat].iter().filter(|beat| matches!(beat.kind, BeatKind::Ask(_))).count()
    }

    /// Whether a question is open or still to come, which the rest of the run could give away.
    pub fn has_question_ahead(&self) -> bool {
        let later = &self.beats()[self.beat() + 1..];
        self.awaits_answer() || later.iter().any(|beat| matches!(beat.kind, BeatKind::Ask(_)))
    }

    pub fn is_last_beat(&self) -> bool {
        self.beat() + 1 == self.beats().len()
    }

    /// Whether `branch` is the student's own go at the challenge: the lesson as given up to its
    /// start, and then nothing from the model solution or from a search.
    pub(super) fn is_attempt(&self, branch: &Branch) -> bool {
        self.is_challenge() && self.is_own_work(branch)
    }

    /// The same, whichever beat is on show.
    pub(super) fn is_own_work(&self, branch: &Branch) -> bool {
        let (own, given) = (branch.history.scenario(), self.history.scenario());
        let Some(Beat { kind: BeatKind::Challenge(_), first_step, .. }) = self.beats().last()
        else {
            return false;
        };
        // A branch off the solution has the `challenge` line with no `attempt`. One that was cut
        // off just before it has neither, and would be handed in without its last lines.
        let has_own_actions = match own.challenge_line() {
            Some(_) => own.is_attempt(),
            None => !given.setup.is_homework,
        };
        has_own_actions
            && !branch.is_generated
            && own.setup == given.setup
            && branch.history.parts_from(&self.history) >= *first_step
    }

    /// What to tell a student who is about to spoil an attempt with `action`.
    pub(super) fn objection_to(&self, action: &Action, branch: &Branch) -> Option<String> {
        let objection =
            self.challenge()?.objection_to(action).filter(|_| self.is_attempt(branch))?;
        let advice = match action {
            Action::Step(_) => {
                " Step and Play let time run, so deliver each envelope by picking it."
            }
            _ => "",
        };
        Some(format!("In this challenge {}.{advice}", objection.replace('`', "")))
    }

    /// The lesson up to its challenge, if it has one.
    pub(super) fn untried(&self) -> Option<History> {
        self.history.untried()
    }

    pub(super) fn is_solved(&self, session: &Session) -> bool {
        self.challenge().is_some_and(|challenge| {
            session.step() >= self.current().first_step
                && self.is_attempt(session.branch())
                && challenge
                    .judge(session.history(), session.world())
                    .iter()
                    .all(|(_, is_met)| *is_met)
        })
    }

    /// Puts an untried attempt on show, so that Step lets time pass and does not play the solution.
    pub(super) fn begin_attempt(&self, session: &mut Session) {
        let step = self.current().first_step;
        let Some(start) = self.untried() else { return };
        let is_untried = |branch: &Branch| {
            branch.history.steps() == start.steps()
                && branch.draft.is_none()
                && branch.history.scenario().is_attempt()
                && self.is_attempt(branch)
        };
        match session.branches().iter().skip(1).position(is_untried) {
            Some(untried) => session.switch_to(untried + 1, step),
            None => session.offer_branch(start, "your attempt", step),
        }
    }

    pub(super) fn challenge_starting_at(&self, step: Step) -> Option<usize> {
        let last = self.beats().len() - 1;
        let Beat { kind, first_step, .. } = &self.beats()[last];
        (matches!(kind, BeatKind::Challenge(_)) && *first_step == step).then_some(last)
    }

    /// The next beat at which playing waits for the student, and the step where it does.
    pub(super) fn next_halt(&self) -> Option<(usize, Step)> {
        let from = self.beat() + usize::from(!self.awaits_answer());
        self.beats().iter().enumerate().skip(from).find_map(|(index, beat)| match beat.kind {
            BeatKind::Say => None,
            BeatKind::Ask(_) => Some((index, beat.last_step)),
            BeatKind::Challenge(_) => Some((index, beat.first_step)),
        })
    }

    pub(super) fn turn_to(&mut self, beat: usize) {
        let beat = beat.min(self.beats().len() - 1);
        if beat != self.beat() {
            let Bookmark { slug, picks, .. } = std::mem::take(&mut self.bookmark);
            self.bookmark = Bookmark { slug, beat, picks, ..Bookmark::default() };
            self.recall_answer();
        }
    }

    fn recall_answer(&mut self) {
        if self.is_unmarked_question() {
            let pick = self.bookmark.picks.get(self.questions_before(self.beat()));
            self.bookmark.answer = pick.copied().flatten();
        }
    }

    /// Turns to the beat that tells of `step`, unless the current one does.
    pub(super) fn follow(&mut self, step: Step) {
        if !(self.current().first_step..=self.current().last_step).contains(&step) {
            let telling = self.beats().iter().position(|beat| step <= beat.last_step);
            self.turn_to(telling.unwrap_or(usize::MAX));
        }
    }

    /// Returns whether the answer is one to keep and hand in.
    pub(super) fn answer(&mut self, answer: usize) -> bool {
        self.bookmark.answer = Some(answer);
        let is_offered =
            matches!(&self.current().kind, BeatKind::Ask(answers) if answer < answers.len());
        let is_kept = is_offered && self.is_unmarked_question();
        if is_kept {
            self.bookmark.pick(self.questions_before(self.beat()), answer);
        }
        is_kept
    }

    pub(super) fn reveal_answer(&mut self) {
        if let BeatKind::Ask(answers) = &self.current().kind {
            self.bookmark.answer = answers.iter().position(|answer| answer.is_right);
        }
    }

    pub(super) fn show_next_hint(&mut self) {
        if let Some(count) = self.challenge().map(|challenge| challenge.hints.len()) {
            let next = self.bookmark.hint.map_or(0, |hint| hint.saturating_add(1));
            self.bookmark.hint = next.checked_rem(count);
        }
    }

    pub(super) fn note_if_done(&mut self, session: &Session) {
        self.is_done = self.is_done
            || (self.is_last_beat() && (!self.is_challenge() || self.is_solved(session)));
    }
}
