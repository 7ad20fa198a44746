//! Where text is kept.

/// The store is full or switched off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StorageFull;

/// Text by key, as in a browser's local or session storage. Other tabs can change it at any time.
pub trait Storage {
    fn get(&self, key: &str) -> Option<String>;
    fn set(&self, key: &str, text: &str) -> Result<(), StorageFull>;
    fn remove(&self, key: &str);
    fn keys(&self) -> Vec<String>;
}
