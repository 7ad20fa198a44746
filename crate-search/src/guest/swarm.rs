//! Random runs over a guest, which build on each other.

use std::rc::Rc;

use stopsign_world::guest::Guest;
use stopsign_world::random::Random;
use stopsign_world::setup::Setup;

use super::endgame::play_out;
use super::mix::Troubles;
use super::situation::{Situation, situations};
use super::trial::Trial;
use crate::coverage::Coverage;
use crate::finding::Symptom;
use crate::landmarks::Landmarks;
use crate::origin::Origin;
use crate::recorder::Recorder;
use crate::schedule::{Hit, Played};
use crate::stall::{is_a_suspect_guest, stalls};

const RUNS_TO_A_FRESH_START: usize = 2;
/// Runs of one seed have their beginnings in common, and those are asked only once.
const RUNS_TO_ANOTHER_SEED: usize = 8;
/// A fault that shows with few voters is easier to follow with few, so they get the first runs.
const RUNS_OF_THE_SMALLEST: u64 = 64;
/// How long these take depends on the node, so each is held to one request in so many.
const SHARE_OF_CHAOS: u64 = 12;
const SHARE_OF_STALL_PROBES: u64 = 5;

pub(super) struct Swarm {
    guest: Guest,
    random: Random,
    troubles: Troubles,
    landmarks: Landmarks<Situation, Trial>,
    spent: Spent,
}

/// Requests.
#[derive(Default)]
struct Spent {
    in_all: u64,
    on_chaos: u64,
    on_probes: u64,
}

impl Swarm {
    pub fn new(guest: Guest, random: Random, troubles: Troubles) -> Self {
        Self { guest, random, troubles, landmarks: Landmarks::default(), spent: Spent::default() }
    }

    /// One run, from a landmark, or from the origin with one of `setups`, which has the smallest first.
    pub fn run(
        &mut self,
        origin: &Origin,
        setups: &[Rc<Setup>],
        coverage: &mut Coverage,
    ) -> Option<Hit> {
        let before = self.guest.requests();
        let setups = if coverage.runs < RUNS_OF_THE_SMALLEST { setups.get(..1)? } else { setups };
        coverage.runs += 1;
        let hit = self.play(origin, setups, coverage);
        self.spent.in_all += self.guest.requests() - before;
        hit
    }

    fn play(
        &mut self,
        origin: &Origin,
        setups: &[Rc<Setup>],
        coverage: &mut Coverage,
    ) -> Option<Hit> {
        let is_fresh = self.landmarks.is_empty() || self.random.one_in(RUNS_TO_A_FRESH_START);
        let (mut trial, episodes) = match is_fresh {
            true => (self.fresh_trial(origin, setups)?, self.random.between(2, 7)),
            false => (
                self.landmarks.pick(&mut self.random)?.sequel(&mut self.random),
                self.random.between(0, 3),
            ),
        };
        let (first_step, before) = (trial.player.world().steps(), self.guest.requests());
        // One costs as much as many other runs, so it waits until they have had that.
        let has_chaos = is_fresh
            && self.troubles.chaos
            && (self.spent.on_chaos + 500) * SHARE_OF_CHAOS < self.spent.in_all;
        if has_chaos {
            trial.chaos();
        }
        let has_gap = self.play_episodes(&mut trial, episodes).contains(&Situation::Gap);
        let probes = self.troubles.stalls
            && self.spent.on_probes * SHARE_OF_STALL_PROBES <= self.spent.in_all
            && (has_gap || self.random.one_in(4));
        if probes {
            trial.heal();
        } else {
            play_out(&mut trial.player);
        }
        self.spent.on_chaos += if has_chaos { self.guest.requests() - before } else { 0 };
        let run = &trial.player.run;
        coverage.steps += u64::from(run.world.steps() - first_step);
        let symptom = match Symptom::gravest_violation(&run.world) {
            _ if run.latest != Played::Done => return None,
            None if probes => {
                coverage.stall_probes += 1;
                self.stalls(run, origin).then_some(Symptom::Stall)?
            }
            violation => violation?,
        };
        Some(Hit { schedule: run.schedule(origin)?, symptom })
    }

    fn fresh_trial(&mut self, origin: &Origin, setups: &[Rc<Setup>]) -> Option<Trial> {
        let mut setup = Setup::clone(self.random.pick(setups.iter())?);
        if self.random.one_in(RUNS_TO_ANOTHER_SEED) {
            setup.seed = self.random.between(2, 1000).into();
        }
        let run = Recorder::new(origin.world(&Rc::new(setup))?);
        Some(Trial::new(run, origin.names(), self.troubles, &mut self.random))
    }

    /// Returns the situations that it ends in.
    fn play_episodes(&mut self, trial: &mut Trial, episodes: u32) -> Vec<Situation> {
        let mut before = situations(trial.player.world());
        for _ in 0..episodes {
            trial.episode();
            if trial.player.run.is_over() {
                break;
            }
            let after = situations(trial.player.world());
            for &situation in after.iter().filter(|situation| !before.contains(situation)) {
                self.landmarks.note(situation, trial, trial.player.run.actions());
            }
            before = after;
        }
        before
    }

    fn stalls(&mut self, run: &Recorder, origin: &Origin) -> bool {
        let before = self.guest.requests();
        let is_stalled = is_a_suspect_guest(&run.world)
            && run.schedule(origin).is_some_and(|schedule| stalls(&schedule, &run.world, origin));
        self.spent.on_probes += self.guest.requests() - before;
        is_stalled
    }
}
