//! A browser's tab, with storage in memory.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use stopsign_app::address::Address;
use stopsign_app::model::{Message, Model};
use stopsign_app::storage::{Due, Keeper, Shelf, Storage, StorageFull};

use crate::user::{User, blank};

#[derive(Default)]
pub struct Memory {
    texts: RefCell<BTreeMap<String, String>>,
    pub is_full: Cell<bool>,
}

impl Storage for Memory {
    fn get(&self, key: &str) -> Option<String> {
        self.texts.borrow().get(key).cloned()
    }

    fn set(&self, key: &str, text: &str) -> Result<(), StorageFull> {
        if self.is_full.get() {
            return Err(StorageFull);
        }
        self.texts.borrow_mut().insert(key.into(), text.into());
        Ok(())
    }

    fn remove(&self, key: &str) {
        self.texts.borrow_mut().remove(key);
    }

    fn keys(&self) -> Vec<String> {
        self.texts.borrow().keys().cloned().collect()
    }
}

/// Its clock stands still, which is the hardest case for telling versions apart.
#[derive(Clone, Default)]
pub struct Browser {
    pub shared: Rc<Memory>,
    loads: Rc<Cell<u32>>,
}

impl Browser {
    pub fn tab(&self) -> Tab {
        self.load(Rc::default())
    }

    fn load(&self, own: Rc<Memory>) -> Tab {
        let id = self.loads.replace(self.loads.get() + 1);
        let keeper = Keeper::new(own.clone(), self.shared.clone(), id);
        Tab { browser: self.clone(), own, keeper, model: blank(), warnings: Vec::new() }
    }

    pub fn shelf(&self) -> Shelf {
        Shelf::list(self.shared.clone())
    }

    /// The last line of each piece of work, sorted.
    pub fn last_lines(&self) -> Vec<String> {
        let shelf = self.shelf();
        let sessions = shelf.rows().iter().map(|row| &row.record.work.session);
        let texts = sessions.map(|session| &session.branches[session.current].scenario);
        let mut lines: Vec<String> =
            texts.map(|text| text.lines().last().unwrap().into()).collect();
        lines.sort();
        lines
    }
}

pub struct Tab {
    browser: Browser,
    pub own: Rc<Memory>,
    pub keeper: Keeper,
    pub model: Model,
    pub warnings: Vec<&'static str>,
}

/// One who pauses after each message.
impl User for Tab {
    fn send(&mut self, message: impl Into<Message>) {
        self.model.send(message);
        if self.keeper.due(&self.model) != Due::Later {
            self.keep();
        }
    }
}

impl Tab {
    pub fn keep(&mut self) {
        self.warnings.extend(self.keeper.keep(&self.model, 1_000));
    }

    pub fn close(mut self) {
        self.keep();
    }

    /// Returns whether the tab's work came back.
    pub fn reload(&mut self, address: &Address) -> bool {
        self.keep();
        *self = self.browser.load(self.own.clone());
        self.keeper.resume(address).map(|work| self.open(work)).is_some()
    }

    pub fn open_latest(&mut self) {
        self.open(self.browser.shelf().rows()[0].record.work.clone());
    }
}
