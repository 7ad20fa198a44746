//! Improving on the first hit: shrink it, look nearby for a graver or shorter one, polish.

use std::cmp::Ordering;

use stopsign_world::action::Action;
use stopsign_world::check::Check;
use stopsign_world::configuration::Mode;
use stopsign_world::random::Random;
use stopsign_world::setup::Setup;

use super::aim::Aim;
use super::rewrites::Rewrite;
use super::shrinker::Shrinker;
use crate::coverage::Coverage;
use crate::finding::{Gravity, Symptom};
use crate::origin::Origin;
use crate::random::{Extras, Swarm};
use crate::schedule::{Hit, Schedule};

/// How many events are spent on looking for harm, and then for a plainer way to it.
const STEPS_FOR_HARM: u64 = 600_000;
const STEPS_FOR_PLAINNESS: u64 = 90_000;
/// Some warnings lead nowhere, so after this many runs from one, the next to turn up takes over.
const RUNS_FROM_AN_OPENING: u32 = 100;

/// A longer one costs more to shrink than it is likely to gain, unless its set-up is plainer.
const MOST_ACTIONS_IN_A_RIVAL: usize = 80;
/// Harm that takes more actions than this teaches less than a short way to a warning.
const MOST_ACTIONS_TO_HARM: usize = 22;
const ATTEMPTS_AT_HARM: u32 = 4;

pub(crate) struct Refinement {
    seed: u64,
    attempt: u32,
    random: Random,
    swarm: Swarm,
    best: Hit,
    /// The best warning, in case the way to harm proves too long.
    warning: Option<Hit>,
    /// The latest hit to have been shrunk, and how many runs have begun with some of it.
    opening: (Schedule, u32),
    /// At work on a rival, or at last on the best.
    shrinker: Option<Shrinker>,
    is_polishing: bool,
    /// Events spent since the best got to its gravity.
    spent: u64,
}

impl Refinement {
    pub fn new(hit: Hit, seed: u64) -> Self {
        Self::in_attempt(0, hit, seed)
    }

    fn in_attempt(attempt: u32, hit: Hit, seed: u64) -> Self {
        let is_stall = hit.symptom == Symptom::Stall;
        let rough = if is_stall { Rewrite::ROUGH_FOR_A_STALL } else { Rewrite::ROUGH };
        Self {
            seed,
            attempt,
            random: Random::new(seed, ("refinement", attempt)),
            swarm: Swarm::new(Random::new(seed, ("rivals", attempt)), Extras::default()),
            shrinker: Some(Shrinker::new(hit.clone(), rough, Aim::AsGrave)),
            opening: (hit.schedule.clone(), 0),
            best: hit,
            warning: None,
            is_polishing: false,
            spent: 0,
        }
    }

    pub fn actions(&self) -> usize {
        self.best.schedule.actions.len()
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Works for about `most_steps` events, and returns the best hit once nothing improves it.
    pub fn work(&mut self, origin: &Origin, most_steps: u64) -> Option<&Hit> {
        let mut steps = 0;
        while steps < most_steps {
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
                None if self.is_polishing && self.is_too_long() => {
                    self.go_back_to_warning();
                    0
                }
                None if self.is_polishing => return Some(&self.best),
                None => self.seek_rival(origin),
            };
            steps += step;
            self.spent += step;
        }
        None
    }

    fn is_too_long(&self) -> bool {
        let warning = self.warning.as_ref().map(|warning| warning.schedule.actions.len());
        warning.is_some_and(|warning| self.actions() > warning.max(MOST_ACTIONS_TO_HARM))
    }

    /// Looks for harm by another way, or after the last attempt settles for the warning.
    fn go_back_to_warning(&mut self) {
        let Some(warning) = self.warning.take() else { return };
        *self = Self::in_attempt(self.attempt + 1, warning, self.seed);
    }

    fn consider(&mut self, rival: Hit) {
        let graver = rival.symptom.gravity() > self.best.symptom.gravity();
        if graver && !self.is_polishing && self.attempt < ATTEMPTS_AT_HARM {
            self.spent = 0;
            self.warning =
                Some(self.best.clone()).filter(|best| best.symptom.gravity() == Gravity::Warning);
        }
        self.opening = (rival.schedule.clone(), 0);
        if graver || self.is_polishing || burden(&rival) <= burden(&self.best) {
            self.best = rival;
        }
    }

    /// Makes one run, afresh or from some way into the opening, and returns its events.
    fn seek_rival(&mut self, origin: &Origin) -> u64 {
        let gravity = self.best.symptom.gravity();
        let is_harm = gravity == Gravity::Harm;
        if self.attempt >= ATTEMPTS_AT_HARM
            || self.spent >= if is_harm { STEPS_FOR_PLAINNESS } else { STEPS_FOR_HARM }
        {
            self.is_polishing = true;
            self.shrinker = Some(Shrinker::new(self.best.clone(), Rewrite::FINE, Aim::AsGrave));
            return 0;
        }
        let mut coverage = Coverage::default();
        let (Schedule { setup, actions }, runs) = &mut self.opening;
        let is_worn = *runs >= RUNS_FROM_AN_OPENING;
        let afresh = (is_harm || is_worn) && !self.random.one_in(4);
        let rival = if afresh {
            self.swarm.run(origin, &mut coverage)
        } else {
            *runs += 1;
            let most = if is_harm { actions.len() } else { 4 * actions.len() };
            let kept = self.random.below(most).min(actions.len());
            let opening = Schedule { setup: setup.clone(), actions: actions[..kept].to_vec() };
            self.swarm.run_after(opening, origin, &mut coverage)
        };
        let is_worthy = |rival: &Hit| match rival.symptom.gravity().cmp(&gravity) {
            Ordering::Greater => true,
            Ordering::Equal if is_harm => {
                let is_long = rival.schedule.actions.len() > MOST_ACTIONS_IN_A_RIVAL;
                oddness(&rival.schedule.setup) + usize::from(is_long)
                    <= oddness(&self.best.schedule.setup)
            }
            Ordering::Equal => afresh,
            Ordering::Less => false,
        };
        self.shrinker =
            rival.filter(is_worthy).map(|rival| Shrinker::new(rival, Rewrite::ROUGH, Aim::AsGrave));
        coverage.steps
    }
}

/// How hard a roughly shrunk hit will be to learn from. Most of its deliveries will become `settle`.
fn burden(Hit { schedule, symptom }: &Hit) -> usize {
    let actions = schedule.actions.iter().map(|action| match action {
        Action::Deliver(_) => 1,
        Action::Tick { .. } | Action::Run(_) => 8,
        Action::Reconfigure { next, .. } if next.voters.len() < 2 || next.quorums.is_some() => 16,
        _ => 4,
    });
    // Wrong answers follow from most other harm, and show less of its cause.
    let is_remote = *symptom == Symptom::Violation(Check::Linearizable);
    actions.sum::<usize>() + oddness(&schedule.setup) + 16 * usize::from(is_remote)
}

/// An odd set-up leaves a reader wondering whether the plain one has the trouble too.
fn oddness(setup: &Setup) -> usize {
    4 * (setup.voters.len() + setup.learners.len() + setup.proposers.len())
        + 24 * usize::from(setup.mode != Mode::default())
        + 48 * usize::from(setup.quorums.is_some())
}
