//! Random numbers and hashes whose streams are part of the scenario format: changing either would
//! change every saved run.

use std::hash::{Hash, Hasher};

/// SplitMix64.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// Each `purpose` gets a stream of its own, so that one use does not shift another.
    pub fn new(seed: u64, purpose: impl Hash) -> Self {
        Self(fingerprint((seed, purpose)))
    }

    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        scramble(self.0)
    }

    /// A number in `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        (((self.next_u64() >> 32) * bound as u64) >> 32) as usize
    }

    /// A number in `low..=high`.
    pub fn between(&mut self, low: u32, high: u32) -> u32 {
        low + self.below((high - low) as usize + 1) as u32
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    /// An index into `totals`, which are the running totals of the indexes' weights.
    pub fn weighted(&mut self, totals: &[u32]) -> usize {
        let draw = self.between(0, totals[totals.len() - 1] - 1);
        totals.partition_point(|&total| total <= draw)
    }

    pub fn pick<T>(&mut self, mut items: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = items.clone().count();
        items.nth(self.below(count))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for end in (1..items.len()).rev() {
            items.swap(end, self.below(end + 1));
        }
    }
}

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A quick hash that takes every integer as 64 bits, so that native code and wasm agree.
#[derive(Clone, Copy, Debug, Default)]
pub struct Digest(u64);

macro_rules! widen {
    ($($method:ident: $integer:ty),*) => {
        $(#[inline] fn $method(&mut self, value: $integer) { self.write_u64(value as u64) })*
    };
}

impl Hasher for Digest {
    #[inline]
    fn write_u64(&mut self, value: u64) {
        self.0 = (self.0.rotate_left(26) ^ value).wrapping_mul(GOLDEN).wrapping_add(1);
    }

    widen!(write_u8: u8, write_u16: u16, write_u32: u32, write_usize: usize, write_isize: isize);
    widen!(write_i64: i64);

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u8(byte));
    }

    fn finish(&self) -> u64 {
        scramble(self.0)
    }
}

pub fn fingerprint(value: impl Hash) -> u64 {
    let mut digest = Digest::default();
    value.hash(&mut digest);
    digest.finish()
}
