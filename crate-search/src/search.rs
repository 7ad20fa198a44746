//! Sharing the work between the exhaustive search and random runs, a slice at a time.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use stopsign_scenario::{Problem, Scenario};
use stopsign_world::random::Random;
use stopsign_world::rule::Rules;

use crate::coverage::Coverage;
use crate::exhaustive::{Exhaustive, Quotas, Reductions};
use crate::finding::{Finding, Symptom};
use crate::origin::Origin;
use crate::random::{Extras, Swarm};
use crate::schedule::{Hit, Schedule};
use crate::shrink::{Generator, Refinement, shrink};
use crate::write_up::write_up;

/// About how many events a slice of work has: a few milliseconds' worth.
const SLICE_STEPS: u64 = 10_000;
/// A move of the exhaustive search copies and hashes a machine, and costs several events.
const SLICE_MOVES: u32 = 600;

const SLICES_IN_A_RANDOM_TURN: usize = 16;
const SLICES_IN_AN_EXHAUSTIVE_TURN: usize = 3;
/// Short runs shrink best, so the long ones wait until those have had their chance.
const FIRST_ROUND_WITH_CHAOS: u64 = 8;

/// A search in progress.
///
/// Its work is a fixed sequence of *turns*. Each round has one turn for the exhaustive search and
/// one of random runs for each seed. The first turn with a hit decides the finding.
pub struct Search {
    origin: Origin,
    first_seed: u64,
    seed_count: u64,
    share: (u64, u64),
    turn: u64,
    /// How many slices the turn has had.
    slices: usize,
    swarm: Option<Swarm>,
    exhaustive: [Exhaustive; Quotas::SEARCHED.len()],
    refinement: Option<Refinement>,
    finding: Option<Finding>,
    coverage: Coverage,
}

impl Search {
    /// Searches from set-ups of its own.
    pub fn with_rules(rules: Rules, seeds: RangeInclusive<u64>) -> Self {
        Self::new(Origin::Own(rules), seeds)
    }

    /// Searches from the end of `scenario`, whose set-up and statements begin the finding.
    /// If it has `chaos`, `loss` or `clients`, the finding is shrunk as a whole, in one long slice.
    /// Expectations that do not hold are left out: show [`Self::failed_expectations`] to the user.
    pub fn from_scenario(scenario: &Scenario, seeds: RangeInclusive<u64>) -> Result<Self, Problem> {
        Ok(Self::new(Origin::after(scenario)?, seeds))
    }

    fn new(origin: Origin, seeds: RangeInclusive<u64>) -> Self {
        let (first_seed, last_seed) = seeds.into_inner();
        Self {
            exhaustive: Quotas::SEARCHED.map(|quotas| {
                Exhaustive::new(origin.roots(), quotas, Reductions::ALL).named(origin.names())
            }),
            origin,
            first_seed,
            // No search gets through more seeds than this.
            seed_count: last_seed.saturating_sub(first_seed).min(u32::MAX.into()) + 1,
            share: (0, 1),
            turn: 0,
            slices: 0,
            swarm: None,
            refinement: None,
            finding: None,
            coverage: Coverage::default(),
        }
    }

    /// What was wrong with each expectation that [`Self::from_scenario`] left out.
    pub fn failed_expectations(&self) -> &[Problem] {
        match &self.origin {
            Origin::Own(_) => &[],
            Origin::Given(prefix) => &prefix.failed_expectations,
        }
    }

    /// Takes only the turns of worker `index` among `count`. Of the workers' findings, the one from
    /// the lowest [`Self::turn`] is what a single search finds.
    #[must_use]
    pub fn share(mut self, index: usize, count: NonZeroUsize) -> Self {
        self.share = (index as u64, count.get() as u64);
        self.skip_others_turns();
        self
    }

    /// The turn to be taken next, or else the one that had the hit.
    pub fn turn(&self) -> u64 {
        self.turn
    }

    /// Once there is a hit, how many actions it has been shrunk to so far.
    pub fn shrinking(&self) -> Option<usize> {
        self.refinement.as_ref().map(Refinement::actions)
    }

    /// What has been searched, not counting the work on a hit.
    pub fn coverage(&self) -> Coverage {
        self.coverage
    }

    /// Does a slice of work. Once the finding is ready, every call returns it.
    pub fn work(&mut self) -> Option<Finding> {
        if let Some(refinement) = &mut self.refinement {
            let seed = refinement.seed();
            if self.finding.is_none() {
                let hit = refinement.work(&self.origin, SLICE_STEPS);
                self.finding =
                    hit.map(|hit| in_plain_statements(write_up(hit, &self.origin, seed)));
            }
            return self.finding.clone();
        }
        let (round, lane) = self.round_and_lane();
        let seed = self.first_seed + lane.saturating_sub(1);
        let (hit, slices) = match lane {
            0 => (self.explore(), SLICES_IN_AN_EXHAUSTIVE_TURN),
            _ => (self.run_at_random(seed, round), SLICES_IN_A_RANDOM_TURN),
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

    fn explore(&mut self) -> Option<Hit> {
        let index = self.slices % self.exhaustive.len();
        let found = (0..SLICE_MOVES).find_map(|_| self.exhaustive[index].advance());
        self.coverage.states = self.exhaustive.iter().map(Exhaustive::states).sum();
        self.coverage.depths = self.exhaustive.each_ref().map(Exhaustive::depth_covered);
        let (world, actions) = found?;
        let schedule = Schedule { setup: world.setup().clone(), actions };
        Some(Hit { schedule, symptom: Symptom::gravest_violation(&world)? })
    }

    fn run_at_random(&mut self, seed: u64, round: u64) -> Option<Hit> {
        let swarm = self.swarm.get_or_insert_with(|| {
            let extras = Extras { chaos: round >= FIRST_ROUND_WITH_CHAOS, stall_probes: true };
            Swarm::new(Random::new(seed, ("search", round)), extras)
        });
        let until = self.coverage.steps + SLICE_STEPS;
        while self.coverage.steps < until {
            let hit = swarm.run(&self.origin, &mut self.coverage);
            if hit.is_some() {
                return hit;
            }
        }
        None
    }
}

/// A reader learns nothing from `chaos 120s`, so a finding that has such a line is shrunk as a whole.
fn in_plain_statements(finding: Finding) -> Finding {
    let is_generated = finding.scenario.actions().any(|action| Generator::of(action).is_some());
    match is_generated.then(|| shrink(&finding.scenario, |_| {})) {
        Some(Ok(shrunk)) => Finding { seed: finding.seed, ..shrunk.finding },
        _ => finding,
    }
}
