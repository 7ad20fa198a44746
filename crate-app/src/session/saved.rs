//! A session as it is stored: only text and numbers, from which every run is replayed.

use serde::{Deserialize, Serialize};
use stopsign_scenario::history::History;
use stopsign_scenario::in_format;
use stopsign_world::time::Step;

use super::branch::{Branch, Draft, MAIN};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedSession {
    pub branches: Vec<SavedBranch>,
    pub current: usize,
    pub step: Step,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedBranch {
    pub name: String,
    pub scenario: String,
    #[serde(default)]
    pub draft: Option<String>,
    #[serde(default)]
    pub is_generated: bool,
}

impl SavedSession {
    /// Gives each text that has no `format` line one for `format`, so that it means the same anywhere.
    pub fn declare_format(&mut self, format: u32) {
        for SavedBranch { scenario, draft, .. } in &mut self.branches {
            for text in [scenario].into_iter().chain(draft) {
                *text = in_format(format, text).into_owned();
            }
        }
    }
}

impl SavedBranch {
    /// The first branch of a session.
    pub(crate) fn main(scenario: &str) -> Self {
        Self { name: MAIN.into(), scenario: scenario.into(), draft: None, is_generated: false }
    }

    /// Whether its scenario says it all.
    pub(crate) fn is_plain(&self) -> bool {
        self.name == MAIN && self.draft.is_none() && !self.is_generated
    }

    pub(super) fn restore(&self, history: History) -> Branch {
        let branch = Branch::new(&self.name, history);
        let draft = self.draft.as_ref().map(|text| Draft::new(text, branch.history.clone()));
        Branch { draft, is_generated: self.is_generated, ..branch }
    }
}

impl From<&Branch> for SavedBranch {
    fn from(branch: &Branch) -> Self {
        Self {
            name: branch.name.to_string(),
            scenario: branch.history.text(),
            draft: branch.draft.as_ref().map(|draft| draft.text().to_string()),
            is_generated: branch.is_generated,
        }
    }
}
