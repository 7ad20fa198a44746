//! Random numbers. The streams are part of the scenario format: changing one changes stored runs.

use crate::digest::{Digest, Digestible, GOLDEN_RATIO, scramble};

/// SplitMix64.
#[derive(Clone, Debug, Hash)]
pub struct Random(u64);

impl Random {
    /// Each `purpose` gets a stream of its own, so that one use does not shift another.
    pub fn new(seed: u64, purpose: impl Digestible) -> Self {
        let mut digest = Digest::default();
        (seed, purpose).add_to(&mut digest);
        Self(digest.finish())
    }

    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_RATIO);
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
    pub(crate) fn weighted(&mut self, totals: &[u32]) -> usize {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_streams_of_stored_runs_are_pinned() {
        let first = |mut stream: Random| stream.next_u64();
        assert_eq!(first(Random::new(1, "latencies")), 0x2847_7c4d_0d18_01cb);
        assert_eq!(first(Random::new(7, ("chaos", 250u32))), 0x83fa_8c31_58df_bc93);
        assert_eq!(first(Random::new(u64::MAX, ("timeouts", 2u32))), 0x0c60_7bc6_c5c9_e474);
    }
}
