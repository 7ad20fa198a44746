//! A search over a guest, a slice at a time.

use std::ops::RangeInclusive;
use std::rc::Rc;

use stopsign_core::NodeId;
use stopsign_world::guest::{Guest, Trouble};
use stopsign_world::random::Random;
use stopsign_world::setup::Setup;

use super::mix::Troubles;
use super::swarm::Swarm;
use crate::coverage::Coverage;
use crate::origin::Origin;
use crate::schedule::Hit;
use crate::shrink::GuestShrinker;

const RUNS_IN_A_TURN: u32 = 8;
/// A swarm keeps to the situations that it met first, so a new one takes over after this many turns.
const TURNS_OF_A_SWARM: u64 = 256;

pub(crate) struct GuestSearch {
    guest: Guest,
    troubles: Troubles,
    /// Those that the guest can run with.
    setups: Vec<Rc<Setup>>,
    /// Why it can run with none.
    refusal: Option<Trouble>,
    seeds: RangeInclusive<u64>,
    workers: u64,
    pub turn: u64,
    /// With its seed.
    swarm: Option<(Swarm, u64)>,
    shrinker: Option<(GuestShrinker, u64)>,
    pub coverage: Coverage,
}

impl GuestSearch {
    pub fn new(
        guest: Guest,
        origin: &Origin,
        troubles: Troubles,
        seeds: RangeInclusive<u64>,
    ) -> Self {
        let (mut setups, mut refusal) = (Vec::new(), None);
        for &size in troubles.sizes {
            let setup = match origin {
                Origin::Given(prefix) => prefix.world.setup().clone(),
                &Origin::Own(rules) => {
                    let (voters, guest) = ((1..=size).map(NodeId).collect(), Some(guest.clone()));
                    Rc::new(Setup { voters, rules, guest, ..Setup::default() })
                }
            };
            guest.take_trouble();
            origin.world(&setup);
            match guest.take_trouble() {
                Some(trouble) => refusal = refusal.or(Some(trouble)),
                None => setups.push(setup),
            }
        }
        let refusal = refusal.filter(|_| setups.is_empty());
        let (swarm, shrinker, coverage) = Default::default();
        Self {
            guest,
            troubles,
            setups,
            refusal,
            seeds,
            workers: 1,
            turn: 0,
            swarm,
            shrinker,
            coverage,
        }
    }

    pub fn share(&mut self, index: u64, count: u64) {
        (self.turn, self.workers) = (index, count);
    }

    pub fn shrinking(&self) -> Option<usize> {
        self.shrinker.as_ref().map(|(shrinker, _)| shrinker.best().schedule.actions.len())
    }

    pub fn trouble(&self) -> Option<Trouble> {
        self.guest.breakdown().or(self.refusal.clone())
    }

    /// Does a slice of work, and returns the hit and its seed once that is shrunk.
    pub fn work(&mut self, origin: &Origin) -> Option<(Hit, u64)> {
        if let Some((shrinker, seed)) = &mut self.shrinker {
            return shrinker.work(origin).then(|| (shrinker.best().clone(), *seed));
        }
        let (worker, own_turns) = (self.turn % self.workers, self.turn / self.workers);
        if own_turns.is_multiple_of(TURNS_OF_A_SWARM) {
            let number = own_turns / TURNS_OF_A_SWARM * self.workers + worker;
            let seed_count = (self.seeds.end() - self.seeds.start()).saturating_add(1);
            let seed = self.seeds.start() + number % seed_count;
            let random = Random::new(seed, ("guest", number / seed_count));
            self.swarm = Some((Swarm::new(self.guest.clone(), random, self.troubles), seed));
        }
        let (swarm, seed) = self.swarm.as_mut()?;
        let hit =
            (0..RUNS_IN_A_TURN).find_map(|_| swarm.run(origin, &self.setups, &mut self.coverage));
        self.coverage.requests = self.guest.requests();
        match hit {
            Some(hit) => self.shrinker = Some((GuestShrinker::new(hit, self.guest.clone()), *seed)),
            None => self.turn += self.workers,
        }
        None
    }
}
