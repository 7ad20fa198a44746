//! The hash function, and how plain values go into it.

use std::rc::Rc;

pub(crate) const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's finaliser.
pub(crate) fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A quick hash of a row of 64-bit words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Digest(u64);

impl Digest {
    #[inline]
    pub fn add_word(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(26) ^ word).wrapping_mul(GOLDEN_RATIO).wrapping_add(1);
    }

    pub fn finish(self) -> u64 {
        scramble(self.0)
    }
}

/// A value with a fixed encoding as words, the same on every platform and in every release.
pub trait Digestible {
    fn add_to(&self, digest: &mut Digest);
}

macro_rules! as_one_word {
    ($($integer:ty),*) => {$(
        impl Digestible for $integer {
            #[inline]
            fn add_to(&self, digest: &mut Digest) {
                digest.add_word(*self as u64);
            }
        }
    )*};
}

as_one_word!(bool, u16, u32, u64, usize, i64);

impl Digestible for str {
    fn add_to(&self, digest: &mut Digest) {
        // No UTF-8 text holds this byte, so it marks the end.
        self.bytes().chain([0xff]).for_each(|byte| digest.add_word(byte.into()));
    }
}

impl<T: Digestible> Digestible for [T] {
    #[inline]
    fn add_to(&self, digest: &mut Digest) {
        self.len().add_to(digest);
        self.iter().for_each(|item| item.add_to(digest));
    }
}

impl<T: Digestible> Digestible for Option<T> {
    #[inline]
    fn add_to(&self, digest: &mut Digest) {
        match self {
            None => digest.add_word(0),
            Some(value) => (1u64, value).add_to(digest),
        }
    }
}

impl<T: Digestible, E: Digestible> Digestible for Result<T, E> {
    fn add_to(&self, digest: &mut Digest) {
        match self {
            Ok(value) => (0u64, value).add_to(digest),
            Err(error) => (1u64, error).add_to(digest),
        }
    }
}

impl<A: Digestible, B: Digestible> Digestible for (A, B) {
    #[inline]
    fn add_to(&self, digest: &mut Digest) {
        self.0.add_to(digest);
        self.1.add_to(digest);
    }
}

macro_rules! as_its_contents {
    ($([$($bounds:tt)*] $container:ty),*) => {$(
        impl<T: Digestible $($bounds)*> Digestible for $container {
            #[inline]
            fn add_to(&self, digest: &mut Digest) {
                (**self).add_to(digest);
            }
        }
    )*};
}

as_its_contents!([+ ?Sized] &T, [+ ?Sized] Rc<T>, [] Vec<T>);
