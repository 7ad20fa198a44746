//! A map whose keys are hashes already.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

pub(super) type KeyMap<T> = HashMap<u64, T, BuildHasherDefault<Verbatim>>;

#[derive(Default)]
pub(super) struct Verbatim(u64);

impl Hasher for Verbatim {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a key is one word");
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
