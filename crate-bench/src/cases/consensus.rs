//! A settled leader decides 8-byte commands among nodes in one process. Every node stores its
//! records in memory, and adds up the commands that it is given.

use stopsign_core::Entry;
use stopsign_world::random::Random;

use super::cluster::Cluster;
use super::own::{Borrowed, Hosts, Shared};
use super::peer::OmniPaxosCluster;
use super::ranges::RangeHosts;
use crate::case::Case;

const VALUES: u64 = 64_000;
/// How many values are decided between two clearings of the storage.
const VALUES_TO_A_TRIM: u64 = 128;

/// `in_flight` is a power of two, so that the loop needs no division.
fn case<C: Cluster>(name: String, nodes: u16, in_flight: u64, values: u64) -> Case {
    Case::new(name, "values", move |inputs, meter| {
        let first = Random::new(inputs.seed, "commands").next_u64() >> 32;
        let mut cluster = C::with_leader(nodes);
        let decide = || {
            for count in 1..=values {
                cluster.propose(first + count);
                if count & (in_flight - 1) == 0 {
                    cluster.settle();
                }
                if count.is_multiple_of(VALUES_TO_A_TRIM) {
                    cluster.trim();
                }
            }
            assert!(cluster.seal());
            cluster.sums()
        };
        meter.whole(decide, |sums| {
            assert_eq!(sums, vec![(first + 1..=first + values).sum::<u64>(); nodes.into()]);
            values
        });
    })
}

pub(super) fn beside_the_peer() -> Vec<Case> {
    let mut cases = Vec::new();
    for (nodes, in_flight) in [(3, 1), (5, 1), (3, 64), (5, 64)] {
        let name = |who| format!("{nodes} nodes, {in_flight} in flight, {who}");
        let peer = case::<OmniPaxosCluster<1>>(name("omnipaxos"), nodes, in_flight, VALUES);
        let mut own = vec![
            case::<Hosts<Entry<u64>, 256>>(name("default entry"), nodes, in_flight, VALUES),
            case::<Hosts<Entry<u64>, 256, true>>(
                name("default entry, buffered"),
                nodes,
                in_flight,
                VALUES,
            ),
            case::<Hosts<Borrowed, 256>>(name("borrowed entry"), nodes, in_flight, VALUES),
            case::<Hosts<Shared, 256>>(name("shared entry"), nodes, in_flight, VALUES),
        ];
        if in_flight > 1 {
            own.push(case::<RangeHosts>(name("default entry, ranges"), nodes, in_flight, VALUES));
            own.push(case::<OmniPaxosCluster<64>>(
                name("omnipaxos, batch_size 64"),
                nodes,
                in_flight,
                VALUES,
            ));
        }
        let own = Vec::from_iter(own.into_iter().map(|case| case.against(&peer, "omnipaxos")));
        cases.push(peer);
        cases.extend(own);
    }
    cases
}

pub(super) fn at_other_sizes() -> Vec<Case> {
    let first = case::<Hosts<Borrowed, 128>>("window 128, 1 in flight".into(), 3, 1, VALUES);
    let others = [
        case::<Hosts<Borrowed, 128>>("window 128, 128 in flight".into(), 3, 128, VALUES),
        case::<Hosts<Borrowed, 4096>>("window 4,096, 1 in flight".into(), 3, 1, VALUES),
        case::<Hosts<Borrowed, 128>>("window 128, ten times the log".into(), 3, 1, 10 * VALUES),
    ];
    let others = others.map(|case| case.against(&first, "the first"));
    [first].into_iter().chain(others).collect()
}
