//! Seeded faults on seeded clusters: nothing is violated, writes succeed while cuts and slow links
//! stay, and afterwards the cluster recovers and goes quiet.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use stopsign_core::{NodeId, Quorums};
use stopsign_sim::scenario::{Expectation, Run, Scenario, Statement};
use stopsign_world::action::Action;
use stopsign_world::catalog::{CallState, Request};
use stopsign_world::check::Check;
use stopsign_world::condition::{Condition, Links};
use stopsign_world::configuration::Mode;
use stopsign_world::endless::FloodWatch;
use stopsign_world::faults::lasting_faults;
use stopsign_world::observer::Violation;
use stopsign_world::random::Random;
use stopsign_world::reach::owes_progress;
use stopsign_world::rule::{Rule, Rules};
use stopsign_world::setup::Setup;
use stopsign_world::time::Millis;
use stopsign_world::world::World;
use strum::VariantArray;

use crate::rarities::{Rarity, Spotter};

/// Any 18 seeds in a row cover both modes with 1 to 9 voters.
pub fn setup_for(seed: u64) -> Setup {
    let mut random = Random::new(seed, "cluster");
    let voters = (seed % 9 + 1) as u16;
    let learners = [0, 0, 1, 2][random.below(4)];
    let write = random.between(1, voters.into()) as u16;
    Setup {
        seed,
        voters: (1..=voters).map(NodeId).collect(),
        learners: (voters + 1..=voters + learners).map(NodeId).collect(),
        mode: Mode::VARIANTS[seed as usize % 2],
        quorums: random.one_in(4).then_some(Quorums { read: voters + 1 - write, write }),
        latency: [(10, 10), (0, 5), (1, 40), (20, 120)][random.below(4)],
        ..Setup::default()
    }
}

/// Whether every voter and learner of the latest configuration has applied the whole log.
pub fn has_converged(world: &World) -> bool {
    let log = &world.observer().log;
    let latest = log.latest_epoch().configuration;
    world.catalog().configuration(latest).members().all(|id| {
        let machine = world.machine(id).unwrap();
        (machine.configuration_id(), machine.applied()) == (latest.id, log.highest_slot())
    })
}

/// A write through each machine that has ever joined, removed ones too.
fn calls_still_to_succeed(world: &World) -> Vec<Action> {
    let call = |at: NodeId| {
        let client = at.to_string();
        let latest = world.catalog().latest_call_of(&client).map(|id| world.catalog().call(id));
        let served = latest.is_some_and(|call| matches!(call.state, CallState::Ok(_)));
        let request = Request::Add(1);
        (!served).then(|| Action::Call { client: client.into(), at, key: "α".into(), request })
    };
    world
        .machines()
        .filter(|machine| machine.state().is_some())
        .filter_map(|machine| call(machine.id))
        .collect()
}

/// One seed's run, with all that has been done to it.
struct Trial {
    scenario: Scenario,
    world: World,
    spotter: Spotter,
    /// When the last event that was not quiet happened.
    last_stir: Millis,
}

impl Trial {
    fn new(setup: Setup) -> Self {
        let setup = Rc::new(setup);
        let world = World::new(setup.clone()).unwrap();
        Self {
            scenario: Scenario::new(setup, []),
            world,
            spotter: Spotter::default(),
            last_stir: 0,
        }
    }

    fn act(&mut self, action: Action) -> Result<(), String> {
        let mut flood = FloodWatch::new(&self.world);
        // A client whose call is still open makes no other.
        let Ok(mut happened) = self.world.begin(&action) else { return Ok(()) };
        self.scenario.push(Statement::Act(action));
        while happened {
            self.spotter.watch(&self.world);
            if !self.world.event().is_quiet() {
                self.last_stir = self.world.now();
            }
            if flood.sees_flood(&self.world) {
                return Err("the last action does not end".into());
            }
            happened = self.world.resume().map_err(|error| error.to_string())?;
        }
        let observer = self.world.observer();
        match observer.violations() {
            [] if observer.all_hold() => Ok(()),
            [] => Err("a check gave up".into()),
            [violation, ..] => Err(format!("`{}` is violated", violation.check())),
        }
    }

    /// Cuts and slow links come and stay. Returns whether they left a voter well connected.
    fn endure(&mut self, random: &mut Random) -> Result<bool, String> {
        for fault in lasting_faults(&self.world, random) {
            self.act(fault)?;
        }
        self.act(Action::Run(random.between(0, 3000)))?;
        if self.world.stalls_for_good() {
            self.scenario.push(Statement::Expect(Expectation::Progress(true)));
            return Err("it stalls, though a voter can exchange messages with a quorum".into());
        }
        let was_owed = owes_progress(&self.world);
        let latency = Condition::Latency(Links::default(), self.world.setup().latency);
        self.act(Action::Heal)?;
        self.act(Action::Set(Rc::new(latency)))?;
        Ok(was_owed)
    }

    /// Returns how long it takes.
    fn recover(&mut self) -> Result<Millis, String> {
        let start = self.world.now();
        while !(calls_still_to_succeed(&self.world).is_empty() && has_converged(&self.world)) {
            if self.world.now() >= start + 30_000 {
                return Err("after 30 s, a member is behind or a gateway has served no call".into());
            }
            for action in calls_still_to_succeed(&self.world).into_iter().chain([Action::Run(250)])
            {
                self.act(action)?;
            }
        }
        Ok(self.world.now() - start)
    }

    fn go_quiet(&mut self) -> Result<(), String> {
        // Chaos can delay one envelope again and again.
        let last_arrival = self.world.network().moving().back().map(|last| last.arrives_at);
        let start = last_arrival.unwrap_or(0).max(self.world.now());
        self.act(Action::Settle)?;
        while self.world.now() < self.last_stir + 2000 {
            if self.world.now() >= start + 30_000 {
                return Err("after 30 s with nothing to do, it is not quiet".into());
            }
            self.act(Action::Run(2000))?;
        }
        Ok(())
    }
}

#[derive(Debug, Default)]
struct Sweep {
    events: u64,
    /// How many runs reached each.
    reached: BTreeMap<Rarity, u64>,
    /// How many runs had to make progress under lasting faults.
    endured: u64,
    /// The longest time from the end of the faults to full recovery, and its seed.
    slowest_recovery: (Millis, u64),
    failed_seeds: Vec<u64>,
}

impl Sweep {
    fn over(seeds: RangeInclusive<u64>) -> Self {
        let mut sweep = Self::default();
        for seed in seeds {
            let mut trial = Trial::new(setup_for(seed));
            let outcome = catch_unwind(AssertUnwindSafe(|| sweep.play(&mut trial, seed)));
            if let Err(message) = outcome.unwrap_or(Err("a panic".into())) {
                println!("# {message}\n{}", trial.scenario);
                sweep.failed_seeds.push(seed);
            }
            sweep.events += u64::from(trial.world.steps());
            for rarity in trial.spotter.finish(&trial.world) {
                *sweep.reached.entry(rarity).or_default() += 1;
            }
        }
        sweep
    }

    fn play(&mut self, trial: &mut Trial, seed: u64) -> Result<(), String> {
        let length = Random::new(seed, "length").between(2, 8) * 1000;
        trial.act(Action::Chaos(length, Default::default()))?;
        let mut random = Random::new(seed, "lasting");
        if !random.one_in(4) {
            self.endured += u64::from(trial.endure(&mut random)?);
        } else if !trial.world.makes_progress() {
            return Err("no write succeeds after the chaos".into());
        }
        self.slowest_recovery = self.slowest_recovery.max((trial.recover()?, seed));
        trial.go_quiet()
    }

    fn judge(self) {
        println!("{self:#?}");
        assert_eq!(self.failed_seeds, [0; 0]);
        assert!(self.endured > 0);
        for rarity in Rarity::VARIANTS {
            assert!(self.reached.contains_key(rarity), "no run reached {rarity:?}");
        }
    }
}

#[test]
fn chaos_violates_nothing_and_the_cluster_recovers() {
    Sweep::over(1..=900).judge();
}

#[test]
fn the_sweep_sees_a_stall_under_lasting_faults_and_a_cluster_that_never_goes_quiet() {
    let under = |rules| Trial::new(Setup { rules, ..Setup::default() });
    let stalls = |seed| {
        let mut trial = under(Rules::FORMAT_1);
        trial.act(Action::Run(2000)).unwrap();
        trial.endure(&mut Random::new(seed, "lasting")).is_err()
    };
    assert!((1..=40).any(stalls));

    let mut trial = under(Rules::default().without([Rule::GoQuiet]));
    trial.recover().unwrap();
    assert!(trial.go_quiet().is_err());
}

/// The checks that chaos violates with `rule` off. The world goes on after each.
fn violated_without(rule: Rule) -> BTreeSet<Check> {
    let violated = |seed| {
        let mut setup = setup_for(seed);
        setup.rules.set(rule, false);
        let mut world = World::new(Rc::new(setup)).unwrap();
        world.apply(&Action::Chaos(4000, Default::default())).unwrap();
        Vec::from_iter(world.observer().violations().iter().map(Violation::check))
    };
    (1..=36).flat_map(violated).collect()
}

#[test]
fn with_rules_off_chaos_violates_every_check_and_nothing_panics() {
    let harmless = [Rule::RefuseWhenSealed, Rule::HelpStragglers, Rule::RouteRetirement];
    let mut violated = BTreeSet::new();
    for &rule in Rule::VARIANTS {
        let checks = violated_without(rule);
        assert!(checks.is_empty() || !harmless.contains(&rule), "{rule}: {checks:?}");
        violated.extend(checks);
    }
    let of_the_core = Check::VARIANTS.iter().copied().filter(|check| !check.is_for_guests());
    assert_eq!(Vec::from_iter(violated), Vec::from_iter(of_the_core));
}

#[test]
#[ignore = "takes minutes; set SEEDS to a range such as 1..200000"]
fn wide_sweep() {
    let seeds = std::env::var("SEEDS").expect("SEEDS is a range such as 1..200000");
    let (first, last) = seeds.split_once("..").expect("SEEDS has `..` between its ends");
    Sweep::over(first.parse().unwrap()..=last.parse().unwrap()).judge();
}

/// The figure is that of the first release.
#[test]
fn chaos_makes_the_draws_that_stored_runs_rest_on() {
    let scenario = stopsign_sim::scenario::parse("format 1\nlatency 1ms..40ms\nchaos 5s").unwrap();
    let digests = (1..=32).map(|seed| {
        let mut run = Run::new(scenario.with_seed(seed)).unwrap();
        run.finish(|_| {}).unwrap();
        run.world().digest()
    });
    assert_eq!(digests.fold(0, |all, digest| all ^ digest), 0x7326_5c83_42f3_183a);
}
