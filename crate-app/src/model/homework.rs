//! What a lecturer gives out from the page, and what a student saves or hands in.

use stopsign_scenario::homework::{Homework, with_answers};

use super::state::Model;
use super::study::Study;
use crate::session::Branch;

/// The students' copy of the lesson on show, or why there can be none. `None` for what asks
/// nothing, or is such a copy already.
pub fn students_copy(model: &Model) -> Option<Result<String, String>> {
    let study = model.study().filter(|_| !model.is_homework())?;
    let lesson = &model.session().branches()[0];
    if questions(study) == 0 && lesson.history.scenario().challenge_line().is_none() {
        return None;
    } else if lesson.draft.is_some() {
        return Some(Err("the text in the editor does not run".into()));
    }
    let homework = Homework::new(&lesson.history.text()).map_err(|problem| problem.message);
    Some(homework.map(|homework| homework.students_copy().into()))
}

/// The editor's text, with the answers that have been picked.
pub fn text_to_save(model: &Model) -> String {
    let (text, scenario) = (model.editor_text(), model.session().history().scenario());
    match model.study().map(|study| &study.bookmark().picks) {
        // A branch from an earlier step lacks the later questions.
        Some(picks) if !picks.is_empty() && model.draft().is_none() => {
            with_answers(&text, &picks[..picks.len().min(scenario.questions().len())])
        }
        _ => text,
    }
}

fn questions(study: &Study) -> usize {
    study.questions_before(study.beats().len())
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HandIn {
    /// The assignment, the attempt and the answers.
    pub text: String,
    /// What the grader will say of the attempt. `None` if there is no challenge.
    pub verdict: Option<Result<(), String>>,
    pub answered: usize,
    pub questions: usize,
}

impl HandIn {
    /// `None` unless homework is open. It takes the attempt on show if that is right, or else the
    /// latest right one, or else the one on show or the latest: Start again loses nothing.
    pub fn of(model: &Model) -> Option<Self> {
        let study = model.study().filter(|_| model.is_homework())?;
        let (session, picks) = (model.session(), &study.bookmark().picks);
        let lesson = session.branches()[0].history.text();
        let (homework, untried) = (Homework::new(&lesson).ok(), study.untried());
        let has_tried = |branch: &&Branch| {
            study.is_own_work(branch)
                && untried.as_ref().is_some_and(|untried| branch.history.steps() > untried.steps())
        };
        let tried =
            [session.branch()].into_iter().chain(session.branches().iter().rev()).filter(has_tried);
        let texts = tried.map(|branch| branch.history.text());
        let last_resort = untried.as_ref().map_or(lesson, |untried| untried.text());
        let mut graded = texts.chain([last_resort]).map(|text| {
            let marks = homework
                .as_ref()
                .filter(|homework| homework.has_challenge())
                .map(|homework| homework.grade(&text));
            (marks.map(|marks| if marks.passed { Ok(()) } else { Err(marks.reason) }), text)
        });
        let first = graded.next()?;
        let is_right =
            |(verdict, _): &(Option<Result<(), String>>, String)| *verdict == Some(Ok(()));
        let (verdict, text) =
            if is_right(&first) { first } else { graded.find(is_right).unwrap_or(first) };
        let (answered, questions) = (picks.iter().flatten().count(), questions(study));
        Some(Self { text: with_answers(&text, picks), verdict, answered, questions })
    }
}
