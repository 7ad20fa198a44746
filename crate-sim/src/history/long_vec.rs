//! A list with an item for every step. The first change to a copy of a [`SharedVec`] copies its
//! table of pages, which would make each press of Step slower than the last. Here the table is
//! itself shared in volumes.

use std::ops::Index;

use crate::shared_vec::SharedVec;

const VOLUME: usize = 1 << 14;

#[derive(Clone, Debug)]
pub(super) struct LongVec<T> {
    volumes: SharedVec<SharedVec<T>>,
    len: usize,
}

impl<T> Default for LongVec<T> {
    fn default() -> Self {
        Self { volumes: SharedVec::default(), len: 0 }
    }
}

impl<T: Clone> LongVec<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn push(&mut self, item: T) {
        self.volumes.reach(self.len / VOLUME).push(item);
        self.len += 1;
    }

    pub fn truncate(&mut self, len: usize) {
        if len < self.len {
            self.volumes.truncate(len / VOLUME + 1);
            self.volumes[len / VOLUME].truncate(len % VOLUME);
            self.len = len;
        }
    }
}

impl<T> Index<usize> for LongVec<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.volumes[index / VOLUME][index % VOLUME]
    }
}
