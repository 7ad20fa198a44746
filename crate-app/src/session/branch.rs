//! One run of a session, with the editor's text for it.

use std::rc::Rc;

use stopsign_scenario::Problem;
use stopsign_scenario::history::History;

/// The name of a session's first branch.
pub(super) const MAIN: &str = "main";

#[derive(Clone, Debug)]
pub struct Branch {
    pub name: Rc<str>,
    pub history: Rc<History>,
    pub draft: Option<Draft>,
    /// The page worked it out, as by a search, so it is never a student's attempt.
    pub is_generated: bool,
}

/// Text in the editor that has not become the run.
#[derive(Clone, Debug)]
pub struct Draft {
    text: Rc<str>,
    pub(super) state: DraftState,
    /// The run that it is an edit of.
    pub(super) base: Rc<History>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum DraftState {
    /// It is to be run.
    Waiting,
    Cancelled,
    Refused(Problem),
}

impl Branch {
    pub(super) fn new(name: &str, history: History) -> Self {
        Self { name: name.into(), history: history.into(), draft: None, is_generated: false }
    }

    /// Whether there is a draft, and the run has not changed since it was begun.
    pub(super) fn is_draft_latest(&self) -> bool {
        self.draft.as_ref().is_some_and(|draft| Rc::ptr_eq(&draft.base, &self.history))
    }
}

impl Draft {
    pub(super) fn new(text: &str, base: Rc<History>) -> Self {
        Self { text: text.into(), state: DraftState::Waiting, base }
    }

    pub fn text(&self) -> &Rc<str> {
        &self.text
    }

    pub fn problem(&self) -> Option<&Problem> {
        match &self.state {
            DraftState::Refused(problem) => Some(problem),
            _ => None,
        }
    }

    /// Whether it has yet to be tried.
    pub(crate) fn is_waiting(&self) -> bool {
        self.state == DraftState::Waiting
    }
}
