//! A session and how it was being looked at, as text and numbers. Links and browsers store it, so
//! its form must stay readable.

use serde::{Deserialize, Serialize};
use stopsign_scenario::homework::with_answers;
use stopsign_world::time::Step;

use crate::session::{SavedBranch, SavedSession};
use crate::viewpoint::Viewpoint;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub session: SavedSession,
    #[serde(rename = "view")]
    pub viewpoint: Viewpoint,
    /// As `Selection` prints it.
    pub selection: Option<String>,
    /// Whether the user has made any of it.
    pub is_modified: bool,
    pub lesson: Option<Bookmark>,
    /// The checksum of the link that it came from, until it is modified.
    #[serde(default)]
    pub from_link: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<SavedCode>,
}

/// The user's own node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedCode {
    /// As it stands in the editor.
    pub text: String,
    /// The code that the runs are over. Opening the work runs it, so no link or file can set this.
    pub running: Option<String>,
}

/// Where a student is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    /// `None` for a lesson that is not of the course.
    pub slug: Option<String>,
    pub beat: usize,
    /// The answer picked for the beat's question.
    #[serde(default)]
    pub answer: Option<usize>,
    /// The hint on show. One at a time leaves room for the controls.
    #[serde(default)]
    pub hint: Option<usize>,
    /// In homework, the answer picked for each question.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub picks: Vec<Option<usize>>,
    /// The beat decides the step and the selection, in place of those in the work.
    #[serde(skip)]
    pub turns_to_beat: bool,
}

impl Bookmark {
    pub(crate) fn pick(&mut self, question: usize, option: usize) {
        self.picks.resize(self.picks.len().max(question + 1), None);
        self.picks[question] = Some(option);
    }
}

impl Work {
    pub fn of_scenario(scenario: &str, step: Step) -> Self {
        Self {
            session: SavedSession { branches: vec![SavedBranch::main(scenario)], current: 0, step },
            viewpoint: Viewpoint::default(),
            selection: None,
            is_modified: false,
            lesson: None,
            from_link: None,
            code: None,
        }
    }

    /// Opens on `beat`, even if the lesson asks nothing.
    pub fn of_lesson(scenario: &str, slug: Option<String>, beat: usize) -> Self {
        let bookmark = Bookmark { slug, beat, turns_to_beat: true, ..Bookmark::default() };
        Self { lesson: Some(bookmark), ..Self::of_scenario(scenario, 0) }
    }

    /// The scenario on show, with the answers that a student has picked.
    pub fn text(&self) -> String {
        let text = &self.session.branches[self.session.current].scenario;
        match &self.lesson {
            Some(Bookmark { picks, .. }) if !picks.is_empty() => with_answers(text, picks),
            _ => text.clone(),
        }
    }

    /// Whether a scenario, a step and a view say it all.
    pub fn is_plain(&self) -> bool {
        matches!(&self.session.branches[..], [only] if only.is_plain())
            && self.viewpoint == self.viewpoint.view.into()
            && self.selection.is_none()
            && self.lesson.is_none()
            && self.code.is_none()
    }

    pub(crate) fn lesson_slug(&self) -> Option<&str> {
        self.lesson.as_ref()?.slug.as_deref()
    }
}
