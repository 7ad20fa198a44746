//! What browsers store. Its form must stay readable.

use serde::{Deserialize, Serialize};
use stopsign_app::link::{Link, View};
use stopsign_app::session::{SavedBranch, SavedSession};
use stopsign_world::time::Step;

use super::Model;

/// A session and how it was being looked at.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub session: SavedSession,
    pub view: String,
    pub selection: Option<String>,
    pub draft: Option<String>,
    pub is_modified: bool,
    pub lesson: Option<Bookmark>,
}

impl Work {
    pub fn lesson_slug(&self) -> Option<&str> {
        self.lesson.as_ref()?.slug.as_deref()
    }

    pub fn of_link(link: &Link) -> Self {
        let (view, selection) = (link.view.to_string(), link.selection.map(|it| it.to_string()));
        Self { view, selection, ..Self::of_scenario(&link.scenario, link.step) }
    }

    pub fn of_scenario(scenario: &str, step: Step) -> Self {
        let branches = vec![SavedBranch { name: "main".into(), scenario: scenario.into() }];
        let session = SavedSession { branches, current: 0, step };
        Self {
            session,
            view: View::Cluster.to_string(),
            selection: None,
            draft: None,
            is_modified: false,
            lesson: None,
        }
    }
}

/// Where a student is.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub slug: Option<String>,
    pub beat: usize,
}

impl Model {
    /// What is needed to come back to this.
    pub fn work(&self) -> Work {
        Work {
            session: self.session.saved(),
            view: self.view.to_string(),
            selection: self.selection.map(|selection| selection.to_string()),
            draft: self.draft.as_ref().map(|draft| draft.text.to_string()),
            is_modified: self.is_modified,
            lesson: self
                .study
                .as_ref()
                .map(|study| Bookmark { slug: study.slug.clone(), beat: study.beat }),
        }
    }
}
