//! The browser's two stores of text.

use std::rc::Rc;

use gloo::utils::window;
use stopsign_app::storage::{Storage, StorageFull};

/// `None` where the browser refuses it.
struct WebStorage(Option<web_sys::Storage>);

/// Local storage, which all tabs share.
pub fn shared() -> Rc<dyn Storage> {
    Rc::new(WebStorage(window().local_storage().ok().flatten()))
}

/// Session storage, which outlives only a reload.
pub fn of_tab() -> Rc<dyn Storage> {
    Rc::new(WebStorage(window().session_storage().ok().flatten()))
}

impl Storage for WebStorage {
    fn get(&self, key: &str) -> Option<String> {
        self.0.as_ref()?.get_item(key).ok()?
    }

    fn set(&self, key: &str, text: &str) -> Result<(), StorageFull> {
        self.0.as_ref().and_then(|storage| storage.set_item(key, text).ok()).ok_or(StorageFull)
    }

    fn remove(&self, key: &str) {
        self.0.as_ref().map(|storage| storage.remove_item(key));
    }

    fn keys(&self) -> Vec<String> {
        let Some(storage) = &self.0 else { return Vec::new() };
        (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect()
    }
}
