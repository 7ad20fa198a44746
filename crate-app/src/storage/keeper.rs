//! When a tab saves its work, and under which key.

use std::rc::Rc;

use super::backend::{Storage, StorageFull};
use super::progress::{self, Progress};
use super::record::Record;
use super::shelf::{KEY_PREFIX, shelved};
use crate::address::Address;
use crate::model::{Model, Version, whole_work};
use crate::work::Work;

const TAB_KEY: &str = "stopsign/tab";
pub const CANNOT_SAVE: &str = "This browser’s storage is full or switched off, so a reload will lose your work and your place in a lesson. Use Share, or save a file from the Scenario tab.";

/// When to call `Keeper::keep`. Saving a long run takes frames, so it is not done at every step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Due {
    Now,
    /// Shortly, whatever happens meanwhile.
    Soon,
    /// Once nothing has happened for a moment.
    AfterAPause,
    /// When playing or the job has ended, or the page is left.
    Later,
}

/// One for each tab.
pub struct Keeper {
    tab: Rc<dyn Storage>,
    shared: Rc<dyn Storage>,
    /// Random, so that two tabs never make the same key.
    id: u32,
    /// The key and `saved_at` of each entry as this tab last wrote it. It replaces no others.
    written: Vec<(String, u64)>,
    entry: Option<Entry>,
    last_kept: Version,
    /// The generation, and how far its lesson was last noted to have got.
    last_progress: Option<(u32, Progress)>,
    has_resumed: bool,
    has_warned: bool,
}

/// Where on the shelf the session is.
struct Entry {
    key: String,
    version: Version,
    /// If not, it was there already, and the session's next change gets an entry of its own.
    is_own: bool,
}

impl Keeper {
    pub fn new(tab: Rc<dyn Storage>, shared: Rc<dyn Storage>, id: u32) -> Self {
        Self {
            tab,
            shared,
            id,
            written: Vec::new(),
            entry: None,
            last_kept: Version::default(),
            last_progress: None,
            has_resumed: false,
            has_warned: false,
        }
    }

    /// What this tab held before a reload, if that goes with the address.
    pub fn resume(&mut self, address: &Address) -> Option<Work> {
        let Record { key, saved_at, work, .. } = Record::read(&*self.tab, TAB_KEY)?;
        self.written.push((key, saved_at));
        self.has_resumed = address.resumes(&work);
        self.has_resumed.then_some(work)
    }

    pub fn due(&self, model: &Model) -> Due {
        let (version, kept) = (model.version(), self.last_kept);
        let is_new = version.generation != kept.generation;
        let has_progress = model.study().is_some_and(|study| {
            study.slug().is_some()
                && self.last_progress != Some((version.generation, Progress::of(study)))
        });
        if (is_new && model.is_modified()) || has_progress {
            Due::Now
        } else if model.job().is_some() && model.draft().is_none() {
            Due::Later
        } else if !is_new && version.edits != kept.edits {
            Due::Soon
        } else if model.playback().is_playing() {
            Due::Later
        } else {
            Due::AfterAPause
        }
    }

    /// Saves the work and the progress. Returns a warning when that begins to fail. `now` is in
    /// milliseconds since 1970.
    pub fn keep(&mut self, model: &Model, now: u64) -> Option<&'static str> {
        // A long run is still being restored, and the placeholder must not replace it.
        if self.has_resumed && model.version() == Version::default() {
            return None;
        }
        self.last_kept = model.version();
        let mut record = Record::new(model.world().setup().title.clone(), now, whole_work(model));
        let on_shelf = if model.is_modified() { self.shelve(&mut record) } else { Ok(()) };
        let in_tab = record.write(&*self.tab, TAB_KEY);
        let has_something_to_lose = model.is_modified() || model.study().is_some();
        let is_safe = on_shelf.and(self.note_progress(model)).is_ok()
            && (in_tab.is_ok() || !has_something_to_lose);
        let had_warned = std::mem::replace(&mut self.has_warned, !is_safe);
        (!is_safe && !had_warned).then_some(CANNOT_SAVE)
    }

    fn note_progress(&mut self, model: &Model) -> Result<(), StorageFull> {
        let Some((study, slug)) = model.study().zip(model.course_slug()) else { return Ok(()) };
        self.last_progress = Some((model.version().generation, Progress::of(study)));
        progress::note(&*self.shared, slug, Progress::of(study))
    }

    /// Puts the work on the shelf. If this tab owns the entry, `record` gets its key and time.
    fn shelve(&mut self, record: &mut Record) -> Result<(), StorageFull> {
        let version = self.last_kept;
        let entry =
            self.entry.as_ref().filter(|entry| entry.version.generation == version.generation);
        let stored = entry.and_then(|entry| Record::read(&*self.shared, &entry.key));
        // Forgotten work stays forgotten until it changes.
        if stored.is_none() && entry.is_some_and(|entry| entry.version == version) {
            return Ok(());
        }
        let is_ours =
            |stored: &Record| self.written.contains(&(stored.key.clone(), stored.saved_at));
        let is_same = |Record { work, .. }: &Record| {
            work.session.branches == record.work.session.branches && work.code == record.work.code
        };
        let own =
            stored.filter(|stored| entry.is_some_and(|entry| entry.is_own) && is_ours(stored));
        let is_as_opened = version.edits == 0 && version.extensions == 0;
        let twin = || {
            let twin = shelved(&*self.shared).into_iter().find(is_same)?;
            Some((is_as_opened && is_ours(&twin), twin))
        };
        let (is_own, key, saved_at) = match own.map(|own| (true, own)).or_else(twin) {
            Some((true, own)) => {
                (true, own.key, record.saved_at.max(own.saved_at.saturating_add(1)))
            }
            // Only the step and the view change, and its owner can still tell that it is theirs.
            Some((false, twin)) => (false, twin.key, twin.saved_at),
            None => (true, self.new_key(record.saved_at), record.saved_at),
        };
        let mut shelved = record.clone().with_key(key.clone());
        shelved.saved_at = saved_at;
        shelved.write(&*self.shared, &key)?;
        if is_own {
            self.written.retain(|(written, _)| *written != key);
            self.written.push((key.clone(), saved_at));
            *record = shelved;
        }
        self.entry = Some(Entry { key, version, is_own });
        Ok(())
    }

    fn new_key(&self, now: u64) -> String {
        format!("{KEY_PREFIX}{now}-{}-{}", self.id, self.written.len())
    }
}
