//! Other ways to a run's failure, for when the run itself cannot be made short.

use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

use stopsign_world::action::{Action, Intervention};
use stopsign_world::random::Random;
use stopsign_world::setup::Setup;

use super::abridge::setup_like;
use crate::coverage::Coverage;
use crate::finding::Gravity;
use crate::origin::Origin;
use crate::random::{Extras, Swarm};
use crate::schedule::{Hit, Schedule};

/// A swarm keeps to the situations that it met first, so a new one takes over after this many events.
const STEPS_OF_A_SWARM: u64 = 160_000;

/// Random runs from the run's own set-ups, and from some way into its best form so far.
pub(super) struct Detours {
    random: Random,
    setups: Vec<Rc<Setup>>,
    extras: Extras,
    swarm: Option<(Swarm, u64)>,
    /// Those of the run, before it was shrunk.
    troubles: Vec<Discriminant<Action>>,
}

impl Detours {
    /// Only the rules that are off in `best` are off in a detour.
    pub fn new(run: &Schedule, best: &Hit, origin: &Origin) -> Self {
        let own = [Setup::clone(&best.schedule.setup), Setup::clone(&run.setup)];
        let last = origin.play(&best.schedule).map(|end| setup_like(&end));
        let mut setups = Vec::new();
        for setup in own.into_iter().chain(last) {
            let setup = Setup { rules: best.schedule.setup.rules, ..setup };
            for smaller in [3, 5, usize::MAX].map(|voters| Rc::new(with_at_most(voters, &setup))) {
                if !setups.contains(&smaller) {
                    setups.push(smaller);
                }
            }
        }
        Self {
            random: Random::new(run.setup.seed, "detours"),
            setups,
            extras: Extras { chaos: false, stall_probes: best.symptom.gravity() == Gravity::Stall },
            swarm: None,
            troubles: run.actions.iter().filter_map(trouble).collect(),
        }
    }

    /// Makes one run. Returns its events, and its schedule if anything went wrong in it.
    pub fn run(&mut self, best: &Schedule, origin: &Origin) -> (u64, Option<Schedule>) {
        self.swarm.take_if(|(_, steps)| *steps >= STEPS_OF_A_SWARM);
        let (swarm, steps) = self.swarm.get_or_insert_with(|| {
            let random = Random::new(self.random.next_u64(), "swarm");
            (Swarm::new(random, self.extras).among(self.setups.clone()), 0)
        });
        let mut coverage = Coverage::default();
        let hit = if self.random.one_in(32) {
            let kept = self.random.below(best.actions.len().min(32));
            let opening =
                Schedule { setup: best.setup.clone(), actions: best.actions[..kept].to_vec() };
            swarm.run_after(opening, origin, &mut coverage)
        } else {
            swarm.run(origin, &mut coverage)
        };
        *steps += coverage.steps;
        (coverage.steps, hit.map(|hit| hit.schedule))
    }

    /// Whether it has no kind of trouble that the run lacks.
    pub fn admits(&self, detour: &Schedule) -> bool {
        detour.actions.iter().filter_map(trouble).all(|kind| self.troubles.contains(&kind))
    }
}

/// `None` for what any cluster meets: requests, timeouts, and envelopes that are late or lost.
fn trouble(action: &Action) -> Option<Discriminant<Action>> {
    match *action {
        Action::ArmCrash(at, _) => Some(discriminant(&Action::Crash(at))),
        Action::Crash(_)
        | Action::Wipe(_)
        | Action::Reconfigure { .. }
        | Action::Handover { .. }
        | Action::Intervene(Intervention::Duplicate, _) => Some(discriminant(action)),
        _ => None,
    }
}

/// Quorum sizes belong to their number of voters, so a set-up that has them keeps all.
fn with_at_most(voters: usize, setup: &Setup) -> Setup {
    let mut smaller = setup.clone();
    if voters != usize::MAX {
        smaller.learners.clear();
        smaller.voters.truncate(if setup.quorums.is_some() { usize::MAX } else { voters });
    }
    smaller
}
