//! A settled leader decides 8-byte commands among nodes in one process. Every node stores its
//! records in memory, and adds up the commands that it is given.

mod cluster;
mod own;
mod peer;
mod ranges;

use stopsign_core::Entry;

use self::cluster::Cluster;
use self::own::{Borrowed, Hosts, Shared, way};
use self::peer::OmniPaxosCluster;
use self::ranges::RangeHosts;
use crate::case::Case;

const VALUES: u64 = 64_000;
/// How many values are decided between two clearings of the storage.
const VALUES_TO_A_TRIM: u64 = 128;

pub(super) fn tables() -> [(&'static str, Vec<Case>); 2] {
    let title = if cfg!(feature = "bench") { "Core, with `breakable`" } else { "Core" };
    [(title, beside_the_peer()), ("Core at other sizes", at_other_sizes())]
}

type Maker = fn(String, u16, u64, u64) -> Case;

/// `in_flight` is a power of two, so that the loop needs no division.
fn case<C: Cluster>(name: String, nodes: u16, in_flight: u64, values: u64) -> Case {
    Case::new(name, "values", move |inputs, meter| {
        let first = inputs.seed;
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

fn beside_the_peer() -> Vec<Case> {
    let mut cases = Vec::new();
    for (nodes, in_flight) in [(3, 1), (5, 1), (3, 64), (5, 64)] {
        let name = |who| format!("{nodes} nodes, {in_flight} in flight, {who}");
        let peer = case::<OmniPaxosCluster<1>>(name("omnipaxos"), nodes, in_flight, VALUES);
        let one_at_a_time: [(_, Maker); 5] = [
            ("default entry", case::<Hosts<Entry<u64>, 256>>),
            ("default entry, sink", case::<Hosts<Entry<u64>, 256, { way::SINK }>>),
            ("default entry, clones", case::<Hosts<Entry<u64>, 256, { way::CLONES }>>),
            ("borrowed entry", case::<Hosts<Borrowed, 256>>),
            ("shared entry", case::<Hosts<Shared, 256>>),
        ];
        let make = |(who, case): (_, Maker)| case(name(who), nodes, in_flight, VALUES);
        let mut own = Vec::from(one_at_a_time.map(|own| make(own).against(&peer, "omnipaxos")));
        if in_flight > 1 {
            // A host of ranges gathers commands, and the peer does that only if it is told to.
            let batching = make(("omnipaxos, batch_size 64", case::<OmniPaxosCluster<64>>));
            let ranges = make(("default entry, ranges", case::<RangeHosts>))
                .against(&peer, "omnipaxos")
                .against(&batching, "it with batches");
            own.extend([batching, ranges]);
        }
        cases.push(peer);
        cases.extend(own);
    }
    cases
}

fn at_other_sizes() -> Vec<Case> {
    let first = case::<Hosts<Borrowed, 128>>("window 128, 1 in flight".into(), 3, 1, VALUES);
    let others = [
        case::<Hosts<Borrowed, 128>>("window 128, 128 in flight".into(), 3, 128, VALUES),
        case::<Hosts<Borrowed, 4096>>("window 4,096, 1 in flight".into(), 3, 1, VALUES),
        case::<Hosts<Borrowed, 128>>("window 128, ten times the log".into(), 3, 1, 10 * VALUES),
    ];
    let others = others.map(|case| case.against(&first, "the first"));
    [first].into_iter().chain(others).collect()
}
