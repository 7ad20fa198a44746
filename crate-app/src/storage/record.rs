//! A piece of work as it is stored, and the migration of older formats.

use serde::{Deserialize, Serialize};

use super::backend::{Storage, StorageFull};
use crate::work::Work;

const FORMAT: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// Its key on the shelf. In a tab's copy, it is empty unless the tab owns that entry.
    pub(super) key: String,
    pub title: String,
    /// Milliseconds since 1970. It rises with each change, so it also tells two versions apart.
    pub saved_at: u64,
    pub work: Work,
}

/// Format 1 had one draft for the whole session, which was shown with the current branch. Its texts
/// are scenarios of format 1, though most do not say so.
#[derive(Deserialize)]
struct RecordOfFormat1 {
    work: WorkOfFormat1,
}

#[derive(Deserialize)]
struct WorkOfFormat1 {
    draft: Option<String>,
}

impl Record {
    pub(super) fn new(title: String, saved_at: u64, work: Work) -> Self {
        Self { format: FORMAT, key: String::new(), title, saved_at, work }
    }

    pub(super) fn with_key(self, key: String) -> Self {
        Self { key, ..self }
    }

    /// `None` also for what cannot be read, which is left as it is.
    pub(super) fn read(storage: &dyn Storage, key: &str) -> Option<Self> {
        let text = storage.get(key)?;
        let mut record: Self = serde_json::from_str(&text).ok()?;
        let session = &mut record.work.session;
        session.current = session.current.min(session.branches.len().checked_sub(1)?);
        if record.format == 1 {
            let RecordOfFormat1 { work } = serde_json::from_str(&text).ok()?;
            session.branches[session.current].draft = work.draft;
            session.declare_format(1);
        }
        (record.format <= FORMAT).then_some(Self { format: FORMAT, ..record })
    }

    pub(super) fn write(&self, storage: &dyn Storage, key: &str) -> Result<(), StorageFull> {
        storage.set(key, &serde_json::to_string(self).expect("work is only text and numbers"))
    }
}
