//! A session as it is stored: only text and numbers, from which every run is replayed.

use serde::{Deserialize, Serialize};

use super::Session;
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

impl Session {
    pub fn saved(&self) -> SavedSession {
        let save = |branch: &super::Branch| SavedBranch {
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
