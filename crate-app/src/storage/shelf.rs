//! The list of kept work, from which a piece can be forgotten and brought back.

use std::cmp::Reverse;
use std::rc::Rc;

use super::backend::{Storage, StorageFull};
use super::record::Record;

pub(super) const KEY_PREFIX: &str = "stopsign/work/";

/// Latest first.
pub(super) fn shelved(storage: &dyn Storage) -> Vec<Record> {
    let keys = storage.keys().into_iter().filter(|key| key.starts_with(KEY_PREFIX));
    let read = |key: String| Record::read(storage, &key).map(|record| record.with_key(key));
    let mut records: Vec<_> = keys.filter_map(read).collect();
    records.sort_by_key(|record| Reverse(record.saved_at));
    records
}

/// The shelf as it was when the list was opened. A forgotten row keeps its place, so that the second
/// click of a double click cannot land on the next one.
#[derive(Clone)]
pub struct Shelf {
    storage: Rc<dyn Storage>,
    rows: Vec<Row>,
}

#[derive(Clone)]
pub struct Row {
    pub record: Rc<Record>,
    pub is_forgotten: bool,
}

impl Shelf {
    pub fn list(storage: Rc<dyn Storage>) -> Self {
        let row = |record| Row { record: Rc::new(record), is_forgotten: false };
        Self { rows: shelved(&*storage).into_iter().map(row).collect(), storage }
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn forget(&mut self, index: usize) {
        let row = &mut self.rows[index];
        // Its tab may have saved more since the list was read, and Undo must bring that back too.
        if let Some(latest) = Record::read(&*self.storage, &row.record.key) {
            row.record = latest.with_key(row.record.key.clone()).into();
        }
        self.storage.remove(&row.record.key);
        row.is_forgotten = true;
    }

    pub fn bring_back(&mut self, index: usize) -> Result<(), StorageFull> {
        let row = &mut self.rows[index];
        if row.is_forgotten {
            row.record.write(&*self.storage, &row.record.key)?;
            row.is_forgotten = false;
        }
        Ok(())
    }
}
