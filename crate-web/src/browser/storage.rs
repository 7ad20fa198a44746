//! Keeping work in the browser.
//!
//! Each tab keeps its own copy in session storage, for a reload. Work that the user has changed also
//! goes on a shelf in local storage, one entry for each piece, where no tab overwrites another's.

use gloo::utils::window;
use serde::{Deserialize, Serialize};
use stopsign_app::model::Model;
use stopsign_app::work::Work;
use web_sys::Storage;

const FORMAT: u32 = 1;
const TAB_KEY: &str = "stopsign/tab";
const SHELF_PREFIX: &str = "stopsign/work/";
const CANNOT_SAVE: &str = "This browser’s storage is full or switched off, so a reload will lose your work. Use Share, or save a file from the Scenario tab.";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    format: u32,
    /// Its key on the shelf.
    pub key: String,
    pub title: String,
    /// Milliseconds since 1970.
    pub saved_at: u64,
    pub work: Work,
}

pub(super) fn shelf() -> Option<Storage> {
    window().local_storage().ok()?
}

fn tab() -> Option<Storage> {
    window().session_storage().ok()?
}

fn read(storage: &Storage, key: &str) -> Option<Stored> {
    let stored: Stored = serde_json::from_str(&storage.get_item(key).ok()??).ok()?;
    (stored.format <= FORMAT && !stored.work.session.branches.is_empty()).then_some(stored)
}

/// The work on the shelf, latest first.
pub fn shelved() -> Vec<Stored> {
    let Some(shelf) = shelf() else { return Vec::new() };
    let keys = (0..shelf.length().unwrap_or(0)).filter_map(|index| shelf.key(index).ok()?);
    let mut all: Vec<_> = keys
        .filter(|key| key.starts_with(SHELF_PREFIX))
        .filter_map(|key| read(&shelf, &key))
        .collect();
    all.sort_unstable_by_key(|stored| std::cmp::Reverse(stored.saved_at));
    all
}

pub fn forget(key: &str) {
    shelf().map(|shelf| shelf.remove_item(key));
}

#[derive(Default)]
pub struct Keeper {
    /// The session that was last kept, its key, and the time that tells our entry from a newer one.
    entry: Option<(u32, String, u64)>,
    /// The session and the change that were last put on the shelf.
    shelved: Option<(u32, u32)>,
    has_resumed: bool,
    has_warned: bool,
}

impl Keeper {
    /// What this tab held before a reload, if it `fits` the address.
    pub fn resume(&mut self, fits: impl FnOnce(&Work) -> bool) -> Option<Work> {
        let stored = read(&tab()?, TAB_KEY).filter(|stored| fits(&stored.work))?;
        self.has_resumed = true;
        Some(stored.work)
    }

    /// Returns a warning, the first time that changed work cannot be kept.
    pub fn keep(&mut self, model: &Model) -> Option<&'static str> {
        // A long run is still being restored, and the placeholder must not replace it.
        if self.has_resumed && model.version().generation == 0 && !model.is_modified() {
            return None;
        }
        let (work, saved_at) = (model.work(), js_sys::Date::now() as u64);
        let is_untouched = |key: &str, at| {
            shelf().and_then(|shelf| read(&shelf, key)).is_none_or(|it| it.saved_at == at)
        };
        let own = self.entry.take().filter(|(generation, key, at)| {
            *generation == model.version().generation && is_untouched(key, *at)
        });
        let twin =
            || shelved().into_iter().find(|it| it.work.session.branches == work.session.branches);
        let key = own.map(|(_, key, _)| key).or_else(|| twin().map(|twin| twin.key));
        let key = key.unwrap_or_else(|| {
            format!("{SHELF_PREFIX}{saved_at}-{}", (js_sys::Math::random() * 1e9) as u32)
        });
        self.entry = Some((model.version().generation, key.clone(), saved_at));

        let stored = Stored {
            format: FORMAT,
            key,
            title: model.world().setup().title.clone(),
            saved_at,
            work,
        };
        let text = serde_json::to_string(&stored).ok()?;
        let write = |storage: Option<Storage>, key| {
            storage.is_some_and(|it| it.set_item(key, &text).is_ok())
        };
        let in_tab = write(tab(), TAB_KEY);
        let version = Some((model.version().generation, model.version().edits));
        let is_forgotten = self.shelved == version
            && shelf().is_some_and(|it| it.get_item(&stored.key) == Ok(None));
        let is_safe =
            !model.is_modified() || is_forgotten || (write(shelf(), &stored.key) && in_tab);
        self.shelved = version.filter(|_| is_safe && model.is_modified());
        let is_news = !is_safe && !self.has_warned;
        self.has_warned = !is_safe;
        is_news.then_some(CANNOT_SAVE)
    }
}
