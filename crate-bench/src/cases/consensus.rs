//! A settled leader decides 8-byte commands among nodes in one process. Every node stores its
//! records in memory, and adds up the commands that it is given.

use stopsign_core::{
    Batch, ConfigurationId, Effects, Entry, Envelope, LogEntry, Membership, Node, NodeId, Record,
    Settings, effects_capacity,
};
use stopsign_sim::random::Random;

use super::Case;
use super::peer::OmniPaxosCluster;

const VALUES: u64 = 64_000;
/// How many values are decided between two clearings of the storage.
const VALUES_TO_A_TRIM: u64 = 128;
const MEMBERS: usize = 7;
const CHUNK: usize = 64;
const CAPACITY: usize = effects_capacity(MEMBERS, 4096, CHUNK);

pub(super) trait Cluster {
    fn with_leader(nodes: u16) -> Self;
    fn propose(&mut self, command: u64);
    /// Delivers until nothing is in flight.
    fn settle(&mut self);
    /// Drops what has been decided from storage.
    fn trim(&mut self);
    /// Decides a stop sign, and returns whether every node knows. Without this the compiler could
    /// leave the stop-sign layer out.
    fn seal(&mut self) -> bool;
    /// Of the commands that each node has been given, as of the last trim.
    fn sums(&self) -> Vec<u64>;
}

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
        let peer = case::<OmniPaxosCluster>(name("omnipaxos"), nodes, in_flight, VALUES);
        let own = [
            case::<Hosts<Small, 256>>(name("small entry"), nodes, in_flight, VALUES),
            case::<Hosts<Entry<u64>, 256>>(name("default entry"), nodes, in_flight, VALUES),
        ];
        let own = own.map(|it| it.against(&peer, "omnipaxos"));
        cases.push(peer);
        cases.extend(own);
    }
    cases
}

pub(super) fn at_other_sizes() -> Vec<Case> {
    let first = case::<Hosts<Small, 128>>("window 128, 1 in flight".into(), 3, 1, VALUES);
    let others = [
        case::<Hosts<Small, 128>>("window 128, 128 in flight".into(), 3, 128, VALUES),
        case::<Hosts<Small, 4096>>("window 4,096, 1 in flight".into(), 3, 1, VALUES),
        case::<Hosts<Small, 128>>("window 128, ten times the log".into(), 3, 1, 10 * VALUES),
    ];
    let others = others.map(|it| it.against(&first, "the first"));
    [first].into_iter().chain(others).collect()
}

/// Its stop signs name a configuration, and leave the members and metadata to the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Small {
    Noop,
    Command(u64),
    Stop(ConfigurationId),
}

impl LogEntry for Small {
    type Command = u64;

    fn noop() -> Self {
        Self::Noop
    }

    fn command(command: u64) -> Self {
        Self::Command(command)
    }

    fn next_configuration(&self) -> Option<ConfigurationId> {
        if let Self::Stop(next) = *self { Some(next) } else { None }
    }
}

trait Line: LogEntry<Command = u64> {
    fn amount(&self) -> u64;
    fn stop_sign(next: ConfigurationId, members: &[NodeId]) -> Self;

    fn copy_record(record: &Record<Self>) -> Record<Self> {
        record.clone()
    }

    fn copy_envelope(envelope: &Envelope<Self>) -> Envelope<Self> {
        envelope.clone()
    }
}

impl Line for Small {
    fn amount(&self) -> u64 {
        if let Self::Command(amount) = *self { amount } else { 0 }
    }

    fn stop_sign(next: ConfigurationId, _: &[NodeId]) -> Self {
        Self::Stop(next)
    }

    fn copy_record(record: &Record<Self>) -> Record<Self> {
        *record
    }

    fn copy_envelope(envelope: &Envelope<Self>) -> Envelope<Self> {
        *envelope
    }
}

impl Line for Entry<u64> {
    fn amount(&self) -> u64 {
        if let Self::Command(amount) = *self { amount } else { 0 }
    }

    fn stop_sign(configuration: ConfigurationId, members: &[NodeId]) -> Self {
        let (members, metadata) = (members.try_into().unwrap(), Default::default());
        Self::Stop(stopsign_core::StopSign { configuration, members, metadata })
    }
}

struct Host<E, const WINDOW: usize> {
    node: Node<E, MEMBERS, WINDOW, CHUNK>,
    journal: Vec<Record<E>>,
    sum: u64,
}

impl<E: Line, const WINDOW: usize> Host<E, WINDOW> {
    #[inline(always)]
    fn finish<T>(&mut self, batch: Batch<'_, E, T>, network: &mut Vec<Envelope<E>>) {
        batch.writes().iter().for_each(|record| self.journal.push(E::copy_record(record)));
        let output = batch.confirm_durable();
        output.messages.iter().for_each(|envelope| network.push(E::copy_envelope(envelope)));
        output.released.iter().for_each(|it| self.sum += it.value.amount());
        output.outcome.unwrap();
    }
}

struct Hosts<E, const WINDOW: usize> {
    hosts: Vec<Host<E, WINDOW>>,
    effects: Box<Effects<E, CAPACITY>>,
    sent: Vec<Envelope<E>>,
    arriving: Vec<Envelope<E>>,
}

impl<E: Line, const WINDOW: usize> Cluster for Hosts<E, WINDOW> {
    fn with_leader(nodes: u16) -> Self {
        let ids: Vec<_> = (1..=nodes).map(NodeId).collect();
        let host = |&id| {
            let settings = Settings::voter(id, ConfigurationId(1), Membership::new(&ids).unwrap());
            Host { node: Node::new(settings.unwrap()), journal: Vec::new(), sum: 0 }
        };
        let (effects, sent, arriving) = Default::default();
        let mut cluster = Self { hosts: ids.iter().map(host).collect(), effects, sent, arriving };
        let batch = cluster.hosts[0].node.campaign(&mut cluster.effects);
        cluster.hosts[0].finish(batch, &mut cluster.sent);
        cluster.settle();
        cluster
    }

    fn propose(&mut self, command: u64) {
        let leader = &mut self.hosts[0];
        let batch = leader.node.propose(command, &mut self.effects);
        leader.finish(batch, &mut self.sent);
    }

    fn settle(&mut self) {
        while !self.sent.is_empty() {
            std::mem::swap(&mut self.sent, &mut self.arriving);
            for envelope in &self.arriving {
                let host = &mut self.hosts[usize::from(envelope.to.0) - 1];
                let batch = host.node.step(envelope, &mut self.effects);
                host.finish(batch, &mut self.sent);
            }
            self.arriving.clear();
        }
    }

    fn trim(&mut self) {
        for host in &mut self.hosts {
            host.node.advance_memory_floor(host.node.decided_through()).unwrap();
            host.journal.clear();
        }
    }

    fn seal(&mut self) -> bool {
        let (leader, next) = (&mut self.hosts[0], ConfigurationId(2));
        let members = leader.node.membership().ids().to_vec();
        let stop_sign = || Ok(E::stop_sign(next, &members));
        let batch = leader.node.reconfigure_with(next, &members, b"", stop_sign, &mut self.effects);
        leader.finish(batch, &mut self.sent);
        self.settle();
        self.hosts.iter().all(|host| host.node.released_stop_sign().is_some())
    }

    fn sums(&self) -> Vec<u64> {
        self.hosts.iter().map(|host| host.sum).collect()
    }
}
