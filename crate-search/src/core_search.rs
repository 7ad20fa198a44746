//! A search over the core: sharing the work between the exhaustive search and random runs, a slice at a time.

use std::ops::RangeInclusive;

use stopsign_world::random::Random;

use crate::coverage::Coverage;
use crate::exhaustive::{Exhaustive, Quotas, Reductions};
use crate::finding::Symptom;
use crate::origin::Origin;
use crate::random::{Extras, Swarm};
use crate::schedule::{Hit, Schedule};
use crate::shrink::Refinement;

/// About how many events a slice of work has: a few milliseconds' worth.
const SLICE_STEPS: u64 = 10_000;
/// The exhaustive search begins with so many moves a slice. They get cheaper as it recalls more of
/// them, so each round adds as many, up to a limit.
const SLICE_MOVES: u64 = 600;
const MOST_SLICE_MOVES: u64 = 6 * SLICE_MOVES;

const SLICES_IN_A_RANDOM_TURN: usize = 16;
const SLICES_IN_AN_EXHAUSTIVE_TURN: usize = 3;
/// Short runs shrink best, so the long ones wait until those have had their chance.
const FIRST_ROUND_WITH_CHAOS: u64 = 8;

/// Its work is a fixed sequence of *turns*. Each round has one turn for the exhaustive search and
/// one of random runs for each seed.
pub(crate) struct CoreSearch {
    first_seed: u64,
    seed_count: u64,
    share: (u64, u64),
    pub turn: u64,
    /// How many slices the turn has had.
    slices: usize,
    swarm: Option<Swarm>,
    exhaustive: [Exhaustive; Quotas::SEARCHED.len()],
    refinement: Option<Refinement>,
    pub coverage: Coverage,
}

impl CoreSearch {
    pub fn new(origin: &Origin, seeds: RangeInclusive<u64>) -> Self {
        let (first_seed, last_seed) = seeds.into_inner();
        Self {
            exhaustive: Quotas::SEARCHED.map(|quotas| {
                Exhaustive::new(origin.roots(), quotas, Reductions::ALL).named(origin.names())
            }),
            first_seed,
            // No search gets through more seeds than this.
            seed_count: last_seed.saturating_sub(first_seed).min(u32::MAX.into()) + 1,
            share: (0, 1),
            turn: 0,
            slices: 0,
            swarm: None,
            refinement: None,
            coverage: Coverage::default(),
        }
    }

    pub fn share(&mut self, index: u64, count: u64) {
        self.share = (index, count);
        self.skip_others_turns();
    }

    pub fn shrinking(&self) -> Option<usize> {
        self.refinement.as_ref().map(Refinement::actions)
    }

    /// Does a slice of work, and returns the hit and its seed once that is shrunk.
    pub fn work(&mut self, origin: &Origin) -> Option<(Hit, u64)> {
        if let Some(refinement) = &mut self.refinement {
            let seed = refinement.seed();
            return Some((refinement.work(origin, SLICE_STEPS)?.clone(), seed));
        }
        let (round, lane) = self.round_and_lane();
        let seed = self.first_seed + lane.saturating_sub(1);
        let (hit, slices) = match lane {
            0 => (self.explore(round), SLICES_IN_AN_EXHAUSTIVE_TURN),
            _ => (self.run_at_random(origin, seed, round), SLICES_IN_A_RANDOM_TURN),
        };
        self.slices += 1;
        if let Some(hit) = hit {
            self.refinement = Some(Refinement::new(hit, seed));
        } else if self.slices == slices {
            (self.turn, self.slices, self.swarm) = (self.turn + 1, 0, None);
            self.skip_others_turns();
        }
        None
    }

    /// Lane 0 is the exhaustive search's.
    fn round_and_lane(&self) -> (u64, u64) {
        (self.turn / (self.seed_count + 1), self.turn % (self.seed_count + 1))
    }

    fn skip_others_turns(&mut self) {
        let (index, count) = self.share;
        loop {
            let (round, lane) = self.round_and_lane();
            // The exhaustive search remembers its states, so it stays with one worker.
            let worker = if lane == 0 { 0 } else { (self.turn - round) % count };
            if worker == index % count {
                return;
            }
            self.turn += 1;
        }
    }

    fn explore(&mut self, round: u64) -> Option<Hit> {
        let index = self.slices % self.exhaustive.len();
        let moves = MOST_SLICE_MOVES.min((round + 1) * SLICE_MOVES);
        let found = (0..moves).find_map(|_| self.exhaustive[index].advance());
        self.coverage.states = self.exhaustive.iter().map(Exhaustive::states).sum();
        self.coverage.depths = self.exhaustive.each_ref().map(Exhaustive::depth_covered);
        let (world, actions) = found?;
        let schedule = Schedule { setup: world.setup().clone(), actions };
        Some(Hit { schedule, symptom: Symptom::gravest_violation(&world)? })
    }

    fn run_at_random(&mut self, origin: &Origin, seed: u64, round: u64) -> Option<Hit> {
        let swarm = self.swarm.get_or_insert_with(|| {
            let extras = Extras { chaos: round >= FIRST_ROUND_WITH_CHAOS, stall_probes: true };
            Swarm::new(Random::new(seed, ("search", round)), extras)
        });
        let until = self.coverage.steps + SLICE_STEPS;
        while self.coverage.steps < until {
            let hit = swarm.run(origin, &mut self.coverage);
            if hit.is_some() {
                return hit;
            }
        }
        None
    }
}
