//! How far the student has got in each lesson of the course.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::backend::{Storage, StorageFull};
use crate::model::Study;

const KEY: &str = "stopsign/progress";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub beat: usize,
    pub is_done: bool,
}

impl Progress {
    pub(super) fn of(study: &Study) -> Self {
        Self { beat: study.beat(), is_done: study.is_done() }
    }
}

/// By slug.
pub fn course_progress(storage: &dyn Storage) -> BTreeMap<String, Progress> {
    storage.get(KEY).and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

/// A lesson that was ever done stays done.
pub(super) fn note(
    storage: &dyn Storage,
    slug: &str,
    reached: Progress,
) -> Result<(), StorageFull> {
    let mut course = course_progress(storage);
    let known = course.get(slug).copied().unwrap_or_default();
    let progress = Progress { is_done: known.is_done || reached.is_done, ..reached };
    if progress == known {
        return Ok(());
    }
    course.insert(slug.into(), progress);
    storage.set(KEY, &serde_json::to_string(&course).expect("progress is only numbers"))
}
