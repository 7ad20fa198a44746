//! If some running voter can exchange messages with a quorum, at any finite latency, one leader
//! settles and serves, and so do owners.

use std::ops::RangeInclusive;

use stopsign_core::NodeId;
use stopsign_scenario::parse_action;
use stopsign_world::action::Action;
use stopsign_world::catalog::CallState;
use stopsign_world::event::Fact;
use stopsign_world::host::Standing;
use stopsign_world::random::Random;
use stopsign_world::reach::{can_exchange, owes_progress, well_connected_voters};
use stopsign_world::world::World;

use crate::{act, play};

/// Applies actions, one a line, and counts the elections that are won.
fn elections_in(world: &mut World, lines: &str) -> usize {
    let mut elections = 0;
    for line in lines.lines() {
        let count = |world: &World| {
            elections +=
                world.event().facts.iter().filter(|fact| matches!(fact, Fact::Elected(_))).count();
        };
        world.apply_watching(&parse_action(line).unwrap(), count).unwrap();
    }
    elections
}

fn is_answered(world: &World, client: &str) -> bool {
    let call = world.catalog().call(world.catalog().latest_call_of(client).unwrap());
    matches!(call.state, CallState::Ok(_))
}

/// A cluster that has been at work, with one-way cuts that leave some voter a quorum.
struct Outage {
    text: String,
    voters: Vec<u16>,
    latency: u32,
}

impl Outage {
    fn new(seed: u64, mode: &str) -> Self {
        let mut random = Random::new(seed, "outage");
        let voters: Vec<_> = (1..=[3, 3, 4, 5, 5, 7][random.below(6)]).collect();
        let latency = [1, 10, 10, 10, 60, 150, 400, 1500][random.below(8)];
        let least = if random.one_in(2) { latency } else { latency / 4 };
        let ids: String = voters.iter().map(|id| format!(" {id}")).collect();
        let past =
            ["", "run 2s\n", "chaos 2s\n", "run 2s\npropose 2 x\nrun 15ms\n"][random.below(4)];
        let past = if past.starts_with("chaos") {
            format!("block from 1 to 1\n{past}heal\n")
        } else {
            past.into()
        };
        let text = format!(
            "nodes{ids}\nmode {mode}\nseed {seed}\nlatency {least}ms..{latency}ms\ndeadline {}ms\n{past}",
            3000 + 30 * latency
        );
        loop {
            let links = voters.iter().flat_map(|from| voters.iter().map(move |to| (from, to)));
            let odds = random.between(2, 5) as usize;
            let cuts: String = links
                .filter(|(from, to)| from != to && random.one_in(odds))
                .map(|(from, to)| format!("block from {from} to {to}\n"))
                .collect();
            if !cuts.is_empty() && owes_progress(&play(&format!("nodes{ids}\n{cuts}"))) {
                return Self { text: text + &cuts, voters, latency };
            }
        }
    }

    /// What is wrong with the cluster once it has had time to settle.
    fn fault(&self, has_leader: bool) -> Option<String> {
        let (settling, wait) = (15_000 + 40 * self.latency, 3000 + 30 * self.latency);
        let mut world = play(&format!("{}run {settling}ms", self.text));
        let leaders: Vec<NodeId> = world
            .machines()
            .filter(|machine| machine.standing() == Standing::Leader)
            .map(|machine| machine.id)
            .collect();
        let exchange = |one, other| can_exchange(&world, NodeId(one), NodeId(other));
        let gateways: Vec<_> = match leaders[..] {
            _ if !has_leader => well_connected_voters(&world).map(|id| id.0).collect(),
            [NodeId(leader)] => {
                let is_served = |&gateway: &u16| {
                    self.voters
                        .iter()
                        .any(|&peer| exchange(gateway, peer) && exchange(peer, leader))
                };
                self.voters.iter().copied().filter(is_served).collect()
            }
            _ => return Some(format!("the leaders are {leaders:?}")),
        };
        for gateway in gateways {
            let lines = format!("call c{gateway} at {gateway} add k 1\nrun {wait}ms");
            if elections_in(&mut world, &lines) > 0 || !is_answered(&world, &format!("c{gateway}"))
            {
                return Some(format!(
                    "run {settling}ms; n{gateway} is not served, or there is another election"
                ));
            }
        }
        (!world.observer().all_hold()).then(|| "a check does not hold".into())
    }
}

fn assert_outages_are_survived(seeds: RangeInclusive<u64>) {
    let mut faults = Vec::new();
    for (seed, mode) in seeds.flat_map(|seed| [(seed, "leader"), (seed, "rotating")]) {
        let outage = Outage::new(seed, mode);
        faults.extend(
            outage.fault(mode == "leader").map(|fault| format!("{}# {fault}\n", outage.text)),
        );
    }
    faults.sort_by_key(String::len);
    assert!(
        faults.is_empty(),
        "{} fail, such as\n{}",
        faults.len(),
        faults[..faults.len().min(6)].join("\n")
    );
}

#[test]
fn one_way_cuts_that_leave_a_quorum_are_survived() {
    assert_outages_are_survived(1..=200);
}

#[test]
#[ignore = "takes minutes"]
fn many_more_cuts_are_survived() {
    assert_outages_are_survived(201..=5000);
}

#[test]
fn a_leader_settles_however_slow_the_links() {
    for (latency, seed) in
        [400, 2000, 15_000].into_iter().flat_map(|latency| (1..=8).map(move |seed| (latency, seed)))
    {
        let text = format!("seed {seed}\nlatency {latency}ms\ndeadline 1h\nrun {}ms", 20 * latency);
        let mut world = play(&text);
        let elections =
            elections_in(&mut world, &format!("call a at 2 add k 1\nrun {}ms", 10 * latency));
        assert!(elections == 0 && is_answered(&world, "a"), "{elections} after\n{text}");
    }
}

#[test]
fn a_voter_that_was_quick_and_is_now_deaf_keeps_no_timeout_short() {
    let chaos = "mode rotating\nseed 8561\nlatency 0ms..5ms\nchaos 8s";
    assert!(play(&format!("{chaos}\nblock to 1\nlatency 1s now\nrun 2214ms")).makes_progress());
}

#[test]
fn a_leader_stops_asking_a_peer_that_only_seemed_to_be_ahead() {
    let chaos = "quorums read 1 write 3\nseed 141806\nchaos 6s\nblock from 3\nrun 1328ms\nheal";
    let calls = "call n1 at 1 add α 1\ncall n2 at 2 add α 1\ncall n3 at 3 add α 1";
    let mut world = play(&format!("{chaos}\n{calls}\nrun 750ms\nsettle\nrun 20s"));
    let mut happened = world.begin(&Action::Run(2000)).unwrap();
    while happened {
        assert!(world.event().is_quiet(), "{:?}", world.event());
        happened = world.resume().unwrap();
    }
}

#[test]
fn a_write_waits_at_most_100_ms_across_a_handover_whoever_stays() {
    let mut longest = (0, String::new());
    for (old, leader) in [("1 2 3", 1), ("1 2 3", 3), ("1 2 3 4 5", 2)] {
        for new in
            ["1 2 3", "1 2 6", "2 3 6", "3 6 7", "6 7 8", "1 6 7 8 9", "6 7 8 9 10", "2", "6"]
        {
            let start =
                format!("nodes {old}\ncampaign {leader}\nrun 1s\nreconfigure {leader} to {new}");
            let proposed = play(&start);
            for (machine, after) in proposed
                .machines()
                .flat_map(|machine| (0..=130).step_by(5).map(move |after| (machine, after)))
            {
                let (mut world, mut wait) = (proposed.clone(), 0);
                let call = format!("run {after}ms\ncall a at {} add k 1", machine.id.0);
                act(&mut world, &call);
                while !is_answered(&world, "a") && wait < 3000 {
                    act(&mut world, "run 5ms");
                    wait += 5;
                }
                longest = longest.max((wait, format!("{start}\n{call}")));
            }
        }
    }
    assert!(longest.0 <= 100, "{} ms after\n{}", longest.0, longest.1);
}

#[test]
fn an_idle_cluster_has_only_quiet_steps() {
    for start in ["campaign 1", "mode rotating", "learners 4\ncampaign 1"] {
        let mut world =
            play(&format!("{start}\nsettle\npropose 1 x\nrun 1s\ncrash 2\nrestart 2\nrun 3s"));
        let check =
            |world: &World| assert!(world.event().is_quiet(), "{start}: {:?}", world.event());
        world.apply_watching(&parse_action("run 20s").unwrap(), check).unwrap();
    }
}
