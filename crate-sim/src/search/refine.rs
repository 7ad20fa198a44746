//! From the first hit to the finding: shrink it, look nearby for a graver or shorter one, polish.

use super::finding::Gravity;
use super::rewrites::Rewrite;
use super::shrink::Shrinker;
use super::{Coverage, Finding, Hit, Origin, SLICE_STEPS, Schedule, swarm};
use crate::random::Random;

/// How many events are spent on looking for harm, and for a shorter way to it.
const STEPS_FOR_HARM: u64 = 1_500_000;
const STEPS_FOR_BREVITY: u64 = 150_000;

pub(super) struct Refinement {
    seed: u64,
    random: Random,
    best: Hit,
    /// At work on a rival, or at last on the best.
    shrinker: Option<Shrinker>,
    is_polishing: bool,
    /// Events spent since the best got to its gravity.
    spent: u64,
}

impl Refinement {
    pub fn new(hit: Hit, seed: u64) -> Self {
        Self {
            seed,
            random: Random::new(seed, "refinement"),
            shrinker: Some(Shrinker::new(hit.clone(), Rewrite::ROUGH)),
            best: hit,
            is_polishing: false,
            spent: 0,
        }
    }

    pub fn statements(&self) -> usize {
        self.best.schedule.actions.len()
    }

    pub fn work(&mut self, origin: &Origin) -> Option<Finding> {
        let mut steps = 0;
        while steps < SLICE_STEPS {
            let step = match self.shrinker.take() {
                Some(mut shrinker) if !shrinker.is_done() => {
                    let steps = shrinker.advance(origin);
                    self.shrinker = Some(shrinker);
                    steps
                }
                Some(shrinker) => {
                    self.consider(shrinker.best);
                    0
                }
                None if self.is_polishing => {
                    origin.names().rename(&mut self.best.schedule.actions);
                    return Some(origin.write_up(&self.best, self.seed));
                }
                None => self.seek_rival(origin),
            };
            steps += step;
            self.spent += step;
        }
        None
    }

    fn consider(&mut self, rival: Hit) {
        let graver = rival.symptom.gravity() > self.best.symptom.gravity();
        if graver {
            self.spent = 0;
        }
        if graver || self.is_polishing || rival.schedule.bulk() <= self.best.schedule.bulk() {
            self.best = rival;
        }
    }

    /// Makes one run, from some way into the best or afresh, and returns its events.
    fn seek_rival(&mut self, origin: &Origin) -> u64 {
        let gravity = self.best.symptom.gravity();
        if self.spent >= if gravity == Gravity::Harm { STEPS_FOR_BREVITY } else { STEPS_FOR_HARM } {
            self.is_polishing = true;
            self.shrinker = Some(Shrinker::new(self.best.clone(), Rewrite::FINE));
            return 0;
        }
        let mut coverage = Coverage::default();
        let Schedule { setup, actions } = &self.best.schedule;
        let rival = if self.random.one_in(2) {
            swarm::try_afresh(origin, 0, &mut self.random, &mut coverage)
        } else {
            let kept = self.random.below(2 * actions.len()).min(actions.len());
            let opening = Schedule { setup: setup.clone(), actions: actions[..kept].to_vec() };
            swarm::try_after(origin, &opening, &mut self.random, &mut coverage)
        };
        let is_worthy = |rival: &Hit| {
            rival.symptom.gravity() > gravity || rival.symptom.gravity() == Gravity::Harm
        };
        self.shrinker = rival.filter(is_worthy).map(|rival| Shrinker::new(rival, Rewrite::ROUGH));
        coverage.steps
    }
}
