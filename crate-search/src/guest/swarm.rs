//! Random runs over a guest, which build on each other.

use std::rc::Rc;

use stopsign_world::random::Random;
use stopsign_world::setup::Setup;

use super::mix::Troubles;
use super::situation::{Situation, situations};
use super::trial::Trial;
use crate::coverage::Coverage;
use crate::finding::Symptom;
use crate::landmarks::Landmarks;
use crate::origin::Origin;
use crate::recorder::Recorder;
use crate::schedule::{Hit, Played};
use crate::stall::{SECONDS_TO_SUSPECT_A_GUEST, stalls};

const RUNS_TO_A_FRESH_START: usize = 2;
const RUNS_TO_CHAOS: usize = 128;
const RUNS_TO_A_STALL_PROBE: usize = 16;
const EPISODES_IN_A_SEQUEL: u32 = 4;
/// With few seeds the runs have their beginnings in common, and those are asked only once.
const SEEDS: usize = 4;

pub(super) struct Swarm {
    random: Random,
    troubles: Troubles,
    landmarks: Landmarks<Situation, Trial>,
}

impl Swarm {
    pub fn new(random: Random, troubles: Troubles) -> Self {
        Self { random, troubles, landmarks: Landmarks::default() }
    }

    /// One run, from a landmark, or from the origin with one of `setups`.
    pub fn run(
        &mut self,
        origin: &Origin,
        setups: &[Rc<Setup>],
        coverage: &mut Coverage,
    ) -> Option<Hit> {
        coverage.runs += 1;
        let is_fresh = self.landmarks.is_empty() || self.random.one_in(RUNS_TO_A_FRESH_START);
        let (mut trial, episodes) = match is_fresh {
            true => (self.fresh_trial(origin, setups)?, 6 << self.random.below(2)),
            false => (
                self.landmarks.pick(&mut self.random)?.sequel(&mut self.random),
                EPISODES_IN_A_SEQUEL,
            ),
        };
        let first_step = trial.run.world.steps();
        if is_fresh && self.troubles.chaos && self.random.one_in(RUNS_TO_CHAOS) {
            trial.chaos();
        }
        self.play_episodes(&mut trial, episodes);
        let probes = self.troubles.stalls && self.random.one_in(RUNS_TO_A_STALL_PROBE);
        if probes {
            trial.heal();
        }
        let world = &trial.run.world;
        coverage.steps += u64::from(world.steps() - first_step);
        if trial.run.latest != Played::Done {
            return None;
        }
        let symptom = Symptom::gravest_violation(world).or_else(|| {
            coverage.stall_probes += u64::from(probes);
            let is_suspect = probes && world.stall_within(SECONDS_TO_SUSPECT_A_GUEST).is_some();
            (is_suspect && stalls(&trial.run.schedule(origin)?, world, origin))
                .then_some(Symptom::Stall)
        })?;
        Some(Hit { schedule: trial.run.schedule(origin)?, symptom })
    }

    fn fresh_trial(&mut self, origin: &Origin, setups: &[Rc<Setup>]) -> Option<Trial> {
        let setup = Setup::clone(self.random.pick(setups.iter())?);
        let seed = 1 + self.random.below(SEEDS) as u64;
        let world = origin.world(&Rc::new(Setup { seed, ..setup }))?;
        Some(Trial::new(Recorder::new(world), origin.names(), self.troubles, &mut self.random))
    }

    fn play_episodes(&mut self, trial: &mut Trial, episodes: u32) {
        let mut before = situations(&trial.run.world);
        for _ in 0..episodes {
            trial.episode();
            if trial.run.is_over() {
                break;
            }
            let after = situations(&trial.run.world);
            for &situation in after.iter().filter(|situation| !before.contains(situation)) {
                self.landmarks.note(situation, trial, trial.run.actions());
            }
            before = after;
        }
    }
}
