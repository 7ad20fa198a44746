//! What a guest node has saved in its configuration.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::guest::Exchange;
use crate::shared_vec::SharedVec;

/// The exchanges whose saves have lasted, oldest first. It is written far more often than read.
#[derive(Clone, Debug, Default)]
pub struct GuestDisk(SharedVec<Rc<Exchange>>);

impl GuestDisk {
    pub(super) fn save(&mut self, exchange: Rc<Exchange>) {
        self.0.push(exchange);
    }

    /// Each key, with its value as JSON.
    pub fn contents(&self) -> BTreeMap<&str, &str> {
        let saves = self.0.iter().flat_map(|exchange| &exchange.answer.save);
        // Collecting keeps each key's last value, and sorts runs of keys for less than inserting does.
        let latest = BTreeMap::from_iter(saves.map(|(key, value)| (&**key, value.as_deref())));
        latest.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}

impl Hash for GuestDisk {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.last().hash(state);
    }
}
