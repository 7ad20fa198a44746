//! Stopsign's side of the consensus cases.

use std::borrow::Borrow;
use std::sync::Arc;

use stopsign_core::{
    Batch, ConfigurationId, Effects, Envelope, LogEntry, Membership, Node, NodeId, Record,
    Settings, SlimEntry, StopSign, effects_capacity,
};

use super::cluster::Cluster;

const MEMBERS: usize = 7;
const CHUNK: usize = 64;
const CAPACITY: usize = effects_capacity(MEMBERS, 4096, CHUNK);

pub(super) type Borrowed = SlimEntry<u64, &'static StopSign>;

trait Line: LogEntry<Command = u64> {
    fn amount(&self) -> u64;
    fn stop_sign(sign: StopSign) -> Self;

    fn copy_record(record: &Record<Self>) -> Record<Self> {
        record.clone()
    }

    fn copy_envelope(envelope: &Envelope<Self>) -> Envelope<Self> {
        envelope.clone()
    }
}

impl Line for Borrowed {
    fn amount(&self) -> u64 {
        amount_of(self)
    }

    fn stop_sign(sign: StopSign) -> Self {
        Self::Stop(Box::leak(sign.into()))
    }

    fn copy_record(record: &Record<Self>) -> Record<Self> {
        *record
    }

    fn copy_envelope(envelope: &Envelope<Self>) -> Envelope<Self> {
        *envelope
    }
}

/// The ways to own a stop sign.
trait Owner: Borrow<StopSign> + From<StopSign> + Clone + Eq {}
impl Owner for StopSign {}
impl Owner for Arc<StopSign> {}

impl<P: Owner> Line for SlimEntry<u64, P> {
    fn amount(&self) -> u64 {
        amount_of(self)
    }

    fn stop_sign(sign: StopSign) -> Self {
        Self::Stop(sign.into())
    }
}

fn amount_of<P>(entry: &SlimEntry<u64, P>) -> u64 {
    if let SlimEntry::Command(amount) = *entry { amount } else { 0 }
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
        output.released.iter().for_each(|entry| self.sum += entry.value.amount());
        output.outcome.unwrap();
    }
}

pub(super) struct Hosts<E, const WINDOW: usize> {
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
        let sign = StopSign {
            configuration: next,
            members: members[..].try_into().unwrap(),
            metadata: Default::default(),
        };
        let stop_sign = || Ok(E::stop_sign(sign));
        let batch = leader.node.reconfigure_with(next, &members, b"", stop_sign, &mut self.effects);
        leader.finish(batch, &mut self.sent);
        self.settle();
        self.hosts.iter().all(|host| host.node.released_stop_sign().is_some())
    }

    fn sums(&self) -> Vec<u64> {
        self.hosts.iter().map(|host| host.sum).collect()
    }
}
