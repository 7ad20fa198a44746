//! A quick hash for telling values apart within one process. It follows `std::hash::Hash`, which can
//! change with the compiler, so nothing that is stored may depend on it.

use std::hash::{Hash, Hasher};

use crate::digest::Digest;

/// It takes every integer as 64 bits, so that native code and wasm agree.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fingerprint(Digest);

macro_rules! widen {
    ($($method:ident: $integer:ty),*) => {
        $(#[inline] fn $method(&mut self, value: $integer) { self.0.add_word(value as u64) })*
    };
}

impl Hasher for Fingerprint {
    widen!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_usize: usize);
    widen!(write_i64: i64, write_isize: isize);

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u8(byte));
    }

    fn finish(&self) -> u64 {
        self.0.finish()
    }
}

pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = Fingerprint::default();
    value.hash(&mut hasher);
    hasher.finish()
}
