//! How far the student has got in each lesson. Where storage is refused, the course still works.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stopsign_app::model::Study;

use super::storage::shelf;

const KEY: &str = "stopsign/progress";

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub beat: usize,
    pub is_done: bool,
}

/// By slug.
pub fn all() -> BTreeMap<String, Mark> {
    shelf()
        .and_then(|shelf| serde_json::from_str(&shelf.get_item(KEY).ok()??).ok())
        .unwrap_or_default()
}

pub fn note(study: &Study) -> Option<()> {
    let mut marks = all();
    let mark = marks.entry(study.slug()?.into()).or_default();
    *mark = Mark { beat: study.beat(), is_done: mark.is_done || study.is_done() };
    shelf()?.set_item(KEY, &serde_json::to_string(&marks).ok()?).ok()
}
