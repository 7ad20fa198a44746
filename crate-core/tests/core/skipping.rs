//! What owners save by leaving the slots above a chosen stop sign alone.

use stopsign_core::{Entry::*, *};

use crate::cluster::{Cluster, SplitMix64};
use crate::host::{Host, rotating};
use crate::messages::*;

const SEEDS: u64 = 2000;
/// How long the old configuration runs on while a host would be handing over.
const HANDOVER_ROUNDS: usize = 20;

#[derive(Clone, Copy, Debug)]
enum Faults {
    None,
    Loss,
    Crash,
    LossAndCrash,
}

impl Faults {
    fn lose_envelopes(self) -> bool {
        matches!(self, Self::Loss | Self::LossAndCrash)
    }
}

#[derive(Debug, Default)]
struct Cost {
    messages: usize,
    /// Until every running node has released the stop sign.
    rounds: usize,
}

/// Four owners: one proposes a stop sign while another has commands in flight above it.
fn cost_of_sealing(seed: u64, faults: Faults, fill_above_stop_sign: bool) -> Cost {
    let mut cluster = Cluster::new(seed, 1, &[1, 2, 3, 4], rotating());
    cluster.consuming = true;
    for (&id, host) in &mut cluster.hosts {
        // Revokers with equal timeouts duel.
        let election_timeout_ticks = 7 + 3 * u32::from(id);
        let options = Options { election_timeout_ticks, fill_above_stop_sign, ..rotating() };
        *host = Host::new(host.settings.clone().with_options(options));
    }
    let mut random = SplitMix64(!seed);
    let mut idle = vec![1, 2, 3, 4];
    let [sealer, busy, victim] = [4, 3, 2].map(|left| idle.remove(random.below(left)));
    if matches!(faults, Faults::Crash | Faults::LossAndCrash) {
        cluster.hosts.remove(&victim);
    }
    if faults.lose_envelopes() {
        cluster.link = Box::new(move |_| [0, 2, 1, 1, 1, 1, 1, 1, 1, 1][random.below(10)]);
    }
    cluster.reconfigure(sealer, 2, &[1, 2, 3]).unwrap();
    cluster.propose(busy, 7).unwrap();
    cluster.propose(busy, 8).unwrap();

    let rounds = cluster.run_until(|host| host.node.released_stop_sign().is_some());
    (0..HANDOVER_ROUNDS).for_each(|_| cluster.round());
    let (stop_slot, _) = cluster.stop_sign(sealer);
    assert!(cluster.hosts.values().all(|host| host.node.decided_through() == stop_slot));
    Cost { messages: cluster.sent, rounds }
}

fn total_cost(faults: Faults, fill_above_stop_sign: bool) -> Cost {
    let costs = (1..=SEEDS).map(|seed| cost_of_sealing(seed, faults, fill_above_stop_sign));
    costs.fold(Cost::default(), |total, cost| Cost {
        messages: total.messages + cost.messages,
        rounds: total.rounds + cost.rounds,
    })
}

#[test]
fn not_filling_saves_messages_and_costs_no_progress() {
    for faults in [Faults::None, Faults::Loss, Faults::Crash, Faults::LossAndCrash] {
        let (filling, sparing) = (total_cost(faults, true), total_cost(faults, false));
        println!("{faults:?}: filling {filling:?}, not filling {sparing:?}");
        assert!(sparing.messages < filling.messages * 9 / 10);
        // Once the two runs send different envelopes they lose different ones, which adds noise.
        let noise = if faults.lose_envelopes() { filling.rounds / 20 } else { 0 };
        assert!(sparing.rounds <= filling.rounds + noise);
    }
}

#[test]
fn an_owner_skips_below_a_chosen_stop_sign_and_above_one_that_is_only_voted() {
    for (news, skipped) in
        [(commit(2, stop(2, &[1])), &[1][..]), (accept(ballot(0, 2), 2, stop(2, &[1])), &[1, 4])]
    {
        let mut host = Host::voter(1, rotating());
        host.hear(2, news);
        host.hear(3, accept(ballot(0, 3), 6, Command(7)));
        let skips: Vec<_> = skipped.iter().map(|&slot| accept(ballot(0, 1), slot, Noop)).collect();
        assert_eq!(host.tick().to(2), skips);
    }
}
