//! A session as it is stored: only text and numbers, from which every run is replayed.

use serde::{Deserialize, Serialize};

use super::{Branch, Session};
use crate::history::History;
use crate::scenario::Problem;
use crate::time::Step;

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
    /// Replays every branch at once. The problem is that of the first which cannot be used.
    pub fn restore(&self) -> Result<Session, Problem> {
        let restore = |saved: &SavedBranch| {
            let history = History::of(&saved.scenario)?.into();
            Ok(Branch { name: saved.name.as_str().into(), history })
        };
        let branches = self.branches.iter().map(restore).collect::<Result<Vec<_>, Problem>>()?;
        if branches.is_empty() {
            return Err(Problem::unusable(0..0, "the saved work has no branch", "start a new run"));
        }
        Ok(Session::with_branches(branches, self.current, self.step))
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
