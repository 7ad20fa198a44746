//! Random runs that build on each other.

use std::rc::Rc;

use stopsign_world::random::Random;
use stopsign_world::reach::owes_progress;
use stopsign_world::setup::Setup;

use super::mix::draw_setup;
use super::situation::{Situation, situations};
use super::trial::Trial;
use crate::coverage::Coverage;
use crate::finding::Symptom;
use crate::landmarks::Landmarks;
use crate::origin::Origin;
use crate::schedule::{Hit, Played, Schedule};
use crate::stall::stalls;

const RUNS_TO_A_FRESH_START: usize = 8;
const RUNS_TO_CHAOS: usize = 128;
const RUNS_TO_A_STALL_PROBE: usize = 128;
const EPISODES_IN_A_SEQUEL: u32 = 3;
const EPISODES_AFTER_AN_OPENING: u32 = 6;

/// What a run may do besides its episodes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extras {
    pub chaos: bool,
    pub stall_probes: bool,
}

/// How long a run goes on.
struct Length {
    episodes: u32,
    is_sequel: bool,
}

pub(crate) struct Swarm {
    random: Random,
    extras: Extras,
    /// Unless it is empty, fresh runs take one of these and draw none.
    setups: Vec<Rc<Setup>>,
    landmarks: Landmarks<Situation, Trial>,
}

impl Swarm {
    pub fn new(random: Random, extras: Extras) -> Self {
        Self { random, extras, setups: Vec::new(), landmarks: Landmarks::default() }
    }

    pub fn among(self, setups: Vec<Rc<Setup>>) -> Self {
        Self { setups, ..self }
    }

    /// One run, from the origin or from a landmark.
    pub fn run(&mut self, origin: &Origin, coverage: &mut Coverage) -> Option<Hit> {
        if self.landmarks.is_empty() || self.random.one_in(RUNS_TO_A_FRESH_START) {
            return self.run_afresh(origin, coverage);
        }
        let trial = self.landmarks.pick(&mut self.random)?.sequel(&mut self.random);
        self.finish(
            trial,
            Length { episodes: EPISODES_IN_A_SEQUEL, is_sequel: true },
            origin,
            coverage,
        )
    }

    fn run_afresh(&mut self, origin: &Origin, coverage: &mut Coverage) -> Option<Hit> {
        let is_chaotic = self.extras.chaos && self.random.one_in(RUNS_TO_CHAOS);
        let world = match origin {
            Origin::Own(_) if !self.setups.is_empty() => {
                origin.world(self.random.pick(self.setups.iter())?)?
            }
            Origin::Own(rules) => {
                origin.world(&Rc::new(draw_setup(*rules, is_chaotic, &mut self.random)))?
            }
            Origin::Given(prefix) => prefix.world.clone(),
        };
        let mut trial = Trial::new(world, origin.names(), &mut self.random);
        if is_chaotic {
            trial.chaos();
        }
        let episodes = 6 << self.random.below(2);
        self.finish(trial, Length { episodes, is_sequel: false }, origin, coverage)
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
        opening.actions.into_iter().for_each(|action| trial.run.act(action));
        self.finish(
            trial,
            Length { episodes: EPISODES_AFTER_AN_OPENING, is_sequel: false },
            origin,
            coverage,
        )
    }

    fn finish(
        &mut self,
        mut trial: Trial,
        Length { episodes, is_sequel }: Length,
        origin: &Origin,
        coverage: &mut Coverage,
    ) -> Option<Hit> {
        let mut before = situations(&trial.run.world);
        for _ in 0..episodes {
            trial.episode();
            if trial.run.is_over() {
                break;
            }
            let after = situations(&trial.run.world);
            for &situation in after.iter().filter(|situation| !before.contains(situation)) {
                self.landmarks.note(situation, &trial, trial.run.actions());
            }
            // A sequel that has left its situation for none is no better than a fresh run.
            if after.is_empty() && is_sequel {
                break;
            }
            before = after;
        }
        let probes = self.extras.stall_probes && self.random.one_in(RUNS_TO_A_STALL_PROBE);
        if probes {
            trial.end_in_lasting_faults();
        }
        coverage.runs += 1;
        // Even a run in which nothing can happen must use up some of its slice.
        coverage.steps += u64::from(trial.steps()).max(1);
        let world = &trial.run.world;
        let symptom = match trial.run.latest {
            Played::Done => Symptom::gravest_violation(world).or_else(|| {
                let is_owed = probes && owes_progress(world);
                coverage.stall_probes += u64::from(is_owed);
                let is_suspect = is_owed && world.is_stalled();
                (is_suspect && stalls(&trial.run.schedule(origin)?, world, origin))
                    .then_some(Symptom::Stall)
            })?,
            // With a rule off, a flood would only hide the harm that the rule is there to prevent.
            Played::Endless if world.setup().rules.all_on() && world.observer().all_hold() => {
                Symptom::Endless
            }
            _ => return None,
        };
        Some(Hit { schedule: trial.run.schedule(origin)?, symptom })
    }
}
