//! The inputs of the simulator.

use stopsign_scenario::history::History;
use stopsign_world::random::Random;
use stopsign_world::time::Step;
use stopsign_world::world::World;

/// Makes a scenario from a seed.
pub(super) type Text = fn(u64) -> String;

pub(super) const TOUR: &str = include_str!("../../../../www/stories/tour.scenario");
const ELECTED: &str = "nodes 1 2 3 4 5\ncampaign 1\nsettle\n";

pub(super) fn minute_of_chaos(seed: u64) -> String {
    format!("nodes 1 2 3 4 5\nseed {seed}\nchaos 60s\n")
}

/// One leader, and a call and a slot that wait from the start because no `accept` arrives. Whatever
/// explains them lies a million events back.
pub(super) fn standstill(seed: u64) -> String {
    let waiting = "call ann at 2 add k 1\nsettle\nblock accept\ncall bob at 2 add k 1\n";
    format!("seed {seed}\n{ELECTED}{waiting}step 1000000\n")
}

/// A run that has `size` of one thing.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub unit: &'static str,
    /// The smaller of the two sizes that are compared.
    pub size: u32,
    pub text: fn(seed: u64, size: u32) -> String,
    pub count: fn(&World) -> usize,
}

pub(super) const EVENTS: Shape = Shape {
    unit: "events",
    size: 100_000,
    text: |seed, size| format!("nodes 1 2 3 4 5\nseed {seed}\nchaos 21600s for {size} steps\n"),
    count: |world| world.steps() as usize,
};

pub(super) const SLOTS: Shape = Shape {
    unit: "slots",
    size: 5_000,
    text: |seed, size| repeated(size, |index| format!("propose 1 v{seed}x{index}\nsettle\n")),
    count: |world| world.observer().log.highest_slot() as usize,
};

/// Each has a client and a key of its own, so that the store grows too.
pub(super) const CALLS: Shape = Shape {
    unit: "calls",
    size: 5_000,
    text: |seed, size| {
        let gateway = |index| Random::new(seed, index).between(1, 5);
        repeated(size, |index| {
            format!("call c{index} at {} add k{index} 1\nsettle\n", gateway(index))
        })
    },
    count: |world| world.observer().log.highest_slot() as usize,
};

pub(super) const HANDOVERS: Shape = Shape {
    unit: "handovers",
    size: 1_000,
    text: |seed, size| {
        let leader = |index| Random::new(seed, index).between(1, 5);
        repeated(size, |index| {
            format!("campaign {0}\nsettle\nreconfigure {0} to 1 2 3 4 5\nsettle\n", leader(index))
        })
    },
    count: |world| world.observer().log.epochs().len() - 1,
};

fn repeated(times: u32, lines: impl Fn(u32) -> String) -> String {
    [ELECTED.into()].into_iter().chain((0..times).map(lines)).collect()
}

pub(super) fn record(text: &str) -> History {
    let history = History::of(text).unwrap();
    assert_eq!(history.failure(), None);
    history
}

/// `count` steps from 1 to `last`.
pub(super) fn some_steps(last: Step, seed: u64, count: usize) -> Vec<Step> {
    let mut random = Random::new(seed, "steps");
    (0..count).map(|_| random.between(1, last)).collect()
}
