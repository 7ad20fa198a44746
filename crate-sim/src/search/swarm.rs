//! Random runs that build on each other.
//!
//! A run that gets into a situation not met before leaves a copy of itself there, and later runs go
//! on from the copies. So trouble that needs three rare things in a row costs about their sum, and
//! not their product.

use std::rc::Rc;

use super::episodes::Trial;
use super::mix::draw_setup;
use super::situations::situations;
use super::{Coverage, Hit, Origin, Schedule, Symptom};
use crate::random::Random;

const RUNS_TO_A_FRESH_START: usize = 6;
const RUNS_TO_A_STORM: usize = 128;
const RUNS_TO_A_STALL_PROBE: usize = 64;
const EPISODES_IN_A_SEQUEL: u32 = 3;
const EPISODES_AFTER_AN_OPENING: u32 = 6;
const SEQUELS_TO_WEAR_OUT: u32 = 8;
/// A longer run would be slow to copy and to shrink.
const MOST_ACTIONS_TO_A_LANDMARK: usize = 250;

/// What a run may do besides its episodes.
#[derive(Clone, Copy, Default)]
pub(super) struct Extras {
    pub storms: bool,
    pub stall_probes: bool,
}

pub(super) struct Swarm {
    random: Random,
    extras: Extras,
    landmarks: Vec<Landmark>,
}

/// A run as it stood on getting into a situation.
struct Landmark {
    situation: u64,
    trial: Trial,
    sequels: u32,
    /// The run may be a dead end, so after this many sequels the next to get here takes its place.
    worn_at: u32,
}

impl Swarm {
    pub fn new(random: Random, extras: Extras) -> Self {
        Self { random, extras, landmarks: Vec::new() }
    }

    /// One run, from the origin or from a landmark.
    pub fn run(&mut self, origin: &Origin, coverage: &mut Coverage) -> Option<Hit> {
        if self.landmarks.is_empty() || self.random.one_in(RUNS_TO_A_FRESH_START) {
            return self.run_afresh(origin, coverage);
        }
        let places = [(); 3].map(|()| self.random.below(self.landmarks.len()));
        let place = places.into_iter().min_by_key(|&place| self.landmarks[place].sequels)?;
        let landmark = &mut self.landmarks[place];
        landmark.sequels += 1;
        let trial = landmark.trial.sequel(&mut self.random);
        self.finish(trial, EPISODES_IN_A_SEQUEL, origin, coverage)
    }

    fn run_afresh(&mut self, origin: &Origin, coverage: &mut Coverage) -> Option<Hit> {
        let stormy = self.extras.storms && self.random.one_in(RUNS_TO_A_STORM);
        let world = match origin {
            Origin::Own(rules) => {
                origin.world(&Rc::new(draw_setup(*rules, stormy, &mut self.random)))?
            }
            Origin::Given(prefix) => prefix.world.clone(),
        };
        let mut trial = Trial::new(world, origin.names(), &mut self.random);
        if stormy {
            trial.storm();
        }
        let episodes = 6 << self.random.below(2);
        self.finish(trial, episodes, origin, coverage)
    }

    /// One run that begins with `opening`.
    pub fn run_after(
        &mut self,
        opening: Schedule,
        origin: &Origin,
        coverage: &mut Coverage,
    ) -> Option<Hit> {
        let names = origin.names().also_avoiding(&opening.actions);
        let mut trial = Trial::new(origin.world(&opening.setup)?, names, &mut self.random);
        opening.actions.into_iter().for_each(|action| trial.act(action));
        self.finish(trial, EPISODES_AFTER_AN_OPENING, origin, coverage)
    }

    fn note(&mut self, situation: u64, trial: &Trial) {
        if trial.actions.len() > MOST_ACTIONS_TO_A_LANDMARK {
            return;
        }
        let place = self.landmarks.iter().position(|it| it.situation == situation);
        let landmark = |sequels| Landmark {
            situation,
            trial: trial.clone(),
            sequels,
            worn_at: sequels + SEQUELS_TO_WEAR_OUT,
        };
        match place.map(|place| &mut self.landmarks[place]) {
            Some(known) if known.sequels >= known.worn_at => *known = landmark(known.sequels),
            Some(_) => {}
            None => self.landmarks.push(landmark(0)),
        }
    }

    fn finish(
        &mut self,
        mut trial: Trial,
        episodes: u32,
        origin: &Origin,
        coverage: &mut Coverage,
    ) -> Option<Hit> {
        let mut before = situations(&trial.world);
        for _ in 0..episodes {
            trial.episode();
            if trial.is_over() {
                break;
            }
            let after = situations(&trial.world);
            for &situation in after.iter().filter(|it| !before.contains(it)) {
                self.note(situation, &trial);
            }
            before = after;
        }
        // With all rules on there is no other run to hold a stall against.
        let probes = self.extras.stall_probes
            && !trial.world.setup().rules.all_on()
            && self.random.one_in(RUNS_TO_A_STALL_PROBE);
        if probes {
            trial.heal();
        }
        coverage.runs += 1;
        // Even a run in which nothing can happen must use up some of its slice.
        coverage.steps += u64::from(trial.steps()).max(1);
        let (schedule, world) = trial.into_schedule()?;
        let symptom = Symptom::gravest_violation(&world).or_else(|| {
            let is_whole = probes && world.machines().all(|machine| machine.is_up);
            coverage.stall_probes += u64::from(is_whole);
            (is_whole && schedule.stalls(&world, origin)).then_some(Symptom::Stall)
        })?;
        Some(Hit { schedule, symptom })
    }
}
