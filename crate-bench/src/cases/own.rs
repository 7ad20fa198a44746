//! Stopsign's side of the consensus cases.

use stopsign_core::{
    Batch, ConfigurationId, Effects, Entry, Envelope, LogEntry, Membership, Node, NodeId, Record,
    Settings, effects_capacity,
};

use super::consensus::Cluster;

const MEMBERS: usize = 7;
const CHUNK: usize = 64;
const CAPACITY: usize = effects_capacity(MEMBERS, 4096, CHUNK);

/// Its stop signs name a configuration, and leave the members and metadata to the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Small {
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
