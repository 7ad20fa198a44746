//! Shrinking a hit over a guest, where each try costs requests to a slow program.

use stopsign_world::guest::Guest;
use strum::VariantArray;

use super::aim::{Aim, failing_like};
use super::rewrites::Rewrite;
use super::shrinker::Shrinker;
use super::spell_out::{Generator, spell_out};
use crate::origin::Origin;
use crate::schedule::Hit;

/// Each stage's rewrites, and how many requests it may spend.
const STAGES: [(&[Rewrite], u64); 3] = [
    (Rewrite::ROUGH_FOR_A_GUEST, 50_000),
    (Rewrite::THINNING_FOR_A_GUEST, 50_000),
    (Rewrite::FINE_FOR_A_GUEST, 50_000),
];
/// Remembered answers are not free either: this many events count as a request.
const STEPS_IN_A_REQUEST: u64 = 16;
const TRIES_IN_A_SLICE: u32 = 16;

pub(crate) struct GuestShrinker {
    guest: Guest,
    shrinker: Shrinker,
    /// How many have begun.
    stages: usize,
    steps: u64,
    /// What may have been spent by the end of this stage.
    allowance: u64,
}

impl GuestShrinker {
    pub fn new(hit: Hit, guest: Guest) -> Self {
        Self {
            guest,
            shrinker: Shrinker::new(hit, &[], Aim::Same),
            stages: 0,
            steps: 0,
            allowance: 0,
        }
    }

    pub fn best(&self) -> &Hit {
        &self.shrinker.best
    }

    /// Does a slice of work, and returns whether all is done.
    pub fn work(&mut self, origin: &Origin) -> bool {
        for _ in 0..TRIES_IN_A_SLICE {
            if !self.shrinker.is_done() && self.spent() < self.allowance {
                self.steps += self.shrinker.advance(origin);
                continue;
            }
            self.shrinker.confirm(origin);
            let Some(&(rewrites, requests)) = STAGES.get(self.stages) else { return true };
            let best = self.spelt_out(origin);
            self.shrinker = Shrinker::new(best, rewrites, Aim::Same);
            (self.stages, self.allowance) = (self.stages + 1, self.spent() + requests);
        }
        self.guest.breakdown().is_some()
    }

    fn spent(&self) -> u64 {
        self.guest.requests() + self.steps / STEPS_IN_A_REQUEST
    }

    /// The best so far, without what makes events by itself, if it then fails alike.
    fn spelt_out(&mut self, origin: &Origin) -> Hit {
        let mut best = self.best().clone();
        for &generator in Generator::VARIANTS {
            let plain = spell_out(&best.schedule, generator);
            let plain = plain.and_then(|plain| failing_like(&best, plain, origin, &mut self.steps));
            best = plain.unwrap_or(best);
        }
        best
    }
}
