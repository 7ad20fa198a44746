//! Following a lesson. The lesson is always the session's first branch; the student's own moves go
//! on other branches, so there is always a way back.

use std::rc::Rc;

use stopsign_words::lesson::{Beat, BeatKind, Lesson};
use stopsign_world::history::History;
use stopsign_world::time::Step;

use super::{Bookmark, Model, Panel, Playing};

#[derive(Clone)]
pub struct Study {
    /// `None` for a lesson from a file or a link.
    pub slug: Option<String>,
    pub lesson: Rc<Lesson>,
    history: Rc<History>,
    pub beat: usize,
    /// The answer picked for this beat's question.
    pub answer: Option<usize>,
    /// The hint on show. One at a time leaves room for the controls.
    pub hint: Option<usize>,
    /// The student has got to the end, and through the challenge if there is one.
    pub is_done: bool,
}

#[derive(Clone, Copy)]
pub enum LessonMove {
    /// `instantly` skips the playing of the beat's events.
    Next {
        instantly: bool,
    },
    Previous,
    /// To a beat, also from the student's own branch.
    GoTo(usize),
    Answer(usize),
    Hint,
    ShowSolution,
}

impl Study {
    pub fn current(&self) -> &Beat {
        &self.lesson.beats[self.beat]
    }

    pub fn is_challenge(&self) -> bool {
        matches!(self.current().kind, BeatKind::Challenge(_))
    }

    pub fn awaits_answer(&self) -> bool {
        matches!(self.current().kind, BeatKind::Ask(_)) && self.answer.is_none()
    }

    pub fn is_last_beat(&self) -> bool {
        self.beat + 1 == self.lesson.beats.len()
    }

    fn turn_to(&mut self, beat: usize) {
        if beat != self.beat {
            (self.beat, self.answer, self.hint) = (beat, None, None);
        }
    }
}

impl Model {
    /// The study, unless a trace is in front of it.
    pub fn study(&self) -> Option<&Study> {
        self.study.as_ref().filter(|_| self.trace.is_none())
    }

    /// Whether the lesson's own run is on show.
    pub fn is_on_lesson(&self) -> bool {
        self.study().is_some() && self.session.current_branch() == 0
    }

    pub(super) fn is_challenge_untried(&self) -> bool {
        self.study()
            .is_some_and(|study| study.is_challenge() && self.step() == study.current().first_step)
    }

    /// Each goal of the challenge in hand, and whether it is met.
    pub fn goals(&self) -> Option<Vec<(String, bool)>> {
        match &self.study()?.current().kind {
            BeatKind::Challenge(challenge) => Some(challenge.judge(self.world())),
            _ => None,
        }
    }

    /// A run is a lesson if it is bookmarked as one, or asks something of its reader.
    pub(super) fn begin_study(&mut self, bookmark: Option<&Bookmark>) {
        let history = self.session.branches()[0].history.clone();
        let lesson = Rc::new(Lesson::of(&history));
        let asks = lesson.beats.iter().any(|beat| beat.kind != BeatKind::Say);
        let is_lesson = !lesson.beats.is_empty() && (asks || bookmark.is_some());
        self.study = is_lesson.then(|| Study {
            slug: bookmark.and_then(|bookmark| bookmark.slug.clone()),
            beat: bookmark.map_or(0, |bookmark| bookmark.beat).min(lesson.beats.len() - 1),
            lesson,
            history,
            answer: None,
            hint: None,
            is_done: false,
        });
    }

    /// A step can be both the end of one beat and the start of a challenge. Unless a bookmark says
    /// which is meant, it is the challenge if nothing is pointed at.
    pub(super) fn find_beat(&mut self, is_bookmarked: bool) {
        let Some(study) = &self.study else { return };
        let starts_here = |beat: &Beat| {
            matches!(beat.kind, BeatKind::Challenge(_)) && beat.first_step == self.step()
        };
        match study.lesson.beats.iter().position(starts_here) {
            _ if self.step() == 0 => self.go_to_beat(study.beat, false),
            Some(challenge) if !is_bookmarked && self.selection.is_none() => {
                self.go_to_beat(challenge, false)
            }
            _ => {}
        }
    }

    pub(super) fn move_in_lesson(&mut self, step: LessonMove) {
        let (was_playing, is_on_lesson) = (self.playing.take(), self.is_on_lesson());
        let Some(study) = &mut self.study else { return };
        match (step, &study.current().kind, was_playing) {
            (LessonMove::Next { .. }, _, Some(Playing::Until(last))) => {
                self.selection = study.current().points_at;
                self.session.seek(last);
            }
            // A slide clicker cannot pick an answer, so going on reveals the right one first.
            (LessonMove::Next { .. }, BeatKind::Ask(answers), _) if study.answer.is_none() => {
                study.answer = answers.iter().position(|answer| answer.is_right);
            }
            (LessonMove::Next { .. }, ..) if study.is_last_beat() => {}
            (LessonMove::Next { instantly }, ..) => {
                let next = study.beat + 1;
                self.go_to_beat(next, !instantly && is_on_lesson);
            }
            (LessonMove::Previous, ..) => {
                let previous = study.beat.saturating_sub(1);
                self.go_to_beat(previous, false);
            }
            (LessonMove::GoTo(beat), ..) => self.go_to_beat(beat, false),
            (LessonMove::Answer(answer), ..) => study.answer = Some(answer),
            (LessonMove::Hint, BeatKind::Challenge(challenge), _) => {
                study.hint =
                    Some(study.hint.map_or(0, |hint| hint + 1) % challenge.hints.len().max(1))
            }
            (LessonMove::Hint, ..) => {}
            (LessonMove::ShowSolution, ..) => {
                let Beat { first_step, last_step, .. } = *study.current();
                self.session.switch_to(0, first_step);
                self.play_until(last_step);
            }
        }
    }

    pub(super) fn go_to_beat(&mut self, beat: usize, plays: bool) {
        let Some(study) = &mut self.study else { return };
        study.turn_to(beat.min(study.lesson.beats.len() - 1));
        let Beat { first_step, last_step, .. } = *study.current();
        (self.selection, self.compared_branch) = (study.current().points_at, None);
        if study.is_challenge() {
            // Pressing Step must let time pass, not play the solution.
            let start = study.history.cut_at(first_step);
            let is_untried = |it: &History| {
                it.steps() == start.steps() && it.parts_from(&start) == start.steps()
            };
            (self.selection, self.panel) = (None, Panel::Node);
            match self
                .session
                .branches()
                .iter()
                .skip(1)
                .position(|branch| is_untried(&branch.history))
            {
                Some(untried) => self.session.switch_to(untried + 1, first_step),
                None => self.session.add_branch(start, "your attempt", first_step),
            }
        } else if plays {
            // What the sentence points at may not be there yet.
            self.selection = None;
            self.session.switch_to(0, first_step);
            self.play_until(last_step);
        } else {
            self.session.switch_to(0, last_step);
        }
    }

    fn play_until(&mut self, step: Step) {
        self.playing = (self.step() < step).then_some(Playing::Until(step));
        self.has_moved_on = true;
        self.beat();
    }

    /// What goes on from the end of the lesson must not become part of it.
    pub(super) fn branch_off_lesson(&mut self) {
        if self.is_on_lesson() {
            let cut = self.session.history().cut_at(self.step());
            if cut.steps() == self.last_step() {
                self.session.add_branch(cut, "after the lesson", self.step());
            }
        }
    }

    /// Keeps the beat in line with the step and the text, however they were changed.
    pub(super) fn follow_lesson(&mut self) {
        let first = &self.session.branches()[0].history;
        if let Some(study) = self.study.as_ref().filter(|study| !Rc::ptr_eq(&study.history, first))
        {
            self.begin_study(Some(&Bookmark { slug: None, beat: study.beat }));
        }
        let (step, is_on_lesson) = (self.step(), self.is_on_lesson());
        let is_solved =
            self.goals().map(|goals| !is_on_lesson && goals.iter().all(|(_, is_met)| *is_met));
        let Some(study) = self.study.as_mut().filter(|_| self.trace.is_none()) else { return };
        let Beat { first_step, last_step, points_at, .. } = *study.current();
        if is_on_lesson && self.asked_at.is_none() && !(first_step..=last_step).contains(&step) {
            let beats = &study.lesson.beats;
            study.turn_to(
                beats.iter().position(|beat| step <= beat.last_step).unwrap_or(beats.len() - 1),
            );
        } else if is_on_lesson && step == last_step && self.selection.is_none() && self.has_moved_on
        {
            self.selection = points_at;
        }
        study.is_done |= study.is_last_beat() && is_solved.unwrap_or(true);
    }
}
