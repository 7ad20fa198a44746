//! A session as it is stored: only text and numbers, from which every run is replayed.

use serde::{Deserialize, Serialize};
use stopsign_world::history::History;
use stopsign_world::time::Step;

use super::{Branch, Session};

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
}

impl SavedSession {
    /// `histories` are those of the branches' texts, of which there must be at least one.
    pub fn restore(&self, histories: Vec<History>) -> Session {
        let branch = |(saved, history): (&SavedBranch, History)| Branch {
            name: saved.name.as_str().into(),
            history: history.into(),
        };
        let branches = self.branches.iter().zip(histories).map(branch).collect();
        Session::with_branches(branches, self.current, self.step)
    }
}

impl Session {
    pub fn saved(&self) -> SavedSession {
        let save = |branch: &Branch| SavedBranch {
            name: branch.name.to_string(),
            scenario: branch.history.text(),
        };
        SavedSession {
            branches: self.branches().iter().map(save).collect(),
            current: self.current_branch(),
            step: self.step(),
        }
    }
}
