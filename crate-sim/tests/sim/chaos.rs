//! Seeded faults on seeded clusters: nothing is violated, and the cluster recovers.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use stopsign_core::{NodeId, Quorums};
use stopsign_sim::scenario::{Expectation, Run, Scenario, Statement};
use stopsign_world::action::Action;
use stopsign_world::catalog::{CallState, Request};
use stopsign_world::check::Check;
use stopsign_world::configuration::Mode;
use stopsign_world::observer::Violation;
use stopsign_world::random::Random;
use stopsign_world::rule::Rule;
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

fn scenario_for(seed: u64) -> Scenario {
    let chaos = Action::Chaos(Random::new(seed, "length").between(2, 8) * 1000, Default::default());
    let statements = [Statement::Act(chaos), Statement::Expect(Expectation::Progress(true))];
    Scenario::new(Rc::new(setup_for(seed)), statements)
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
    world.machines().filter(|it| it.state().is_some()).filter_map(|it| call(it.id)).collect()
}

#[derive(Debug, Default)]
struct Sweep {
    events: u64,
    /// How many runs reached each.
    reached: BTreeMap<Rarity, u64>,
    /// The longest time from the end of chaos to full recovery, and its seed.
    slowest_recovery: (Millis, u64),
    failed_seeds: Vec<u64>,
}

impl Sweep {
    fn over(seeds: RangeInclusive<u64>) -> Self {
        let mut sweep = Self::default();
        for seed in seeds {
            let outcome = catch_unwind(AssertUnwindSafe(|| sweep.play(scenario_for(seed))));
            if let Err(message) = outcome.unwrap_or(Err("a panic".into())) {
                println!("# {message}\n{}", scenario_for(seed));
                sweep.failed_seeds.push(seed);
            }
        }
        sweep
    }

    fn play(&mut self, scenario: Scenario) -> Result<(), String> {
        let mut spotter = Spotter::default();
        let mut run = Run::new(scenario).unwrap();
        run.finish(|world| spotter.watch(world)).map_err(|problem| problem.message)?;
        let mut world = run.world().clone();
        let recovered = (0..120).any(|_| {
            for action in calls_still_to_succeed(&world).into_iter().chain([Action::Run(250)]) {
                // A client whose call is still open makes no other.
                world.apply_watching(&action, |world| spotter.watch(world)).ok();
            }
            calls_still_to_succeed(&world).is_empty() && has_converged(&world)
        });
        let recovery = (world.now() - run.world().now(), world.setup().seed);
        self.slowest_recovery = self.slowest_recovery.max(recovery);
        self.events += u64::from(world.steps());
        for rarity in spotter.finish(&world) {
            *self.reached.entry(rarity).or_default() += 1;
        }
        match world.observer().violations() {
            [] if recovered => Ok(()),
            [] => Err("after 30 s, a member is behind or a gateway has served no call".into()),
            [violation, ..] => Err(format!("`{}` is violated after the end", violation.check())),
        }
    }

    fn judge(self) {
        println!("{self:#?}");
        assert_eq!(self.failed_seeds, [0; 0]);
        for rarity in Rarity::VARIANTS {
            assert!(self.reached.contains_key(rarity), "no run reached {rarity:?}");
        }
    }
}

#[test]
fn chaos_violates_nothing_and_the_cluster_recovers() {
    Sweep::over(1..=900).judge();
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
    assert_eq!(Vec::from_iter(violated), Check::VARIANTS);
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
