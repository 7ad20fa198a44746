//! Stopsign's side of the consensus cases.

use std::sync::Arc;

use stopsign_core::{
    Batch, ConfigurationId, Effects, Entry, Envelope, Error, LogEntry, Membership, Node, NodeId,
    Record, Released, ServeRange, Settings, Sink, SlimEntry, StopSign, effects_capacity,
};

use super::cluster::Cluster;

const MEMBERS: usize = 7;
const CHUNK: usize = 64;
const CAPACITY: usize = effects_capacity(MEMBERS, 4096, CHUNK);

pub(super) type Borrowed = SlimEntry<u64, &'static StopSign>;
pub(super) type Shared = SlimEntry<u64, Arc<StopSign>>;

trait Line: LogEntry<Command = u64> {
    fn stop_sign(sign: StopSign) -> Self;
}

impl Line for Borrowed {
    fn stop_sign(sign: StopSign) -> Self {
        Self::Stop(Box::leak(sign.into()))
    }
}

impl Line for Entry<u64> {
    fn stop_sign(sign: StopSign) -> Self {
        Self::Stop(sign)
    }
}

impl Line for Shared {
    fn stop_sign(sign: StopSign) -> Self {
        Self::Stop(sign.into())
    }
}

struct Host<E, const WINDOW: usize> {
    node: Node<E, MEMBERS, WINDOW, CHUNK>,
    journal: Vec<Record<E>>,
    sum: u64,
}

/// Where one call's effects go.
struct Outlets<'a, E> {
    journal: &'a mut Vec<Record<E>>,
    network: &'a mut Vec<Envelope<E>>,
    sum: &'a mut u64,
}

impl<E: Line> Outlets<'_, E> {
    #[inline]
    fn finish<T, const WAY: u8>(&mut self, batch: Batch<'_, E, T>) -> Result<T, Error> {
        match WAY {
            way::CLONES => self.journal.extend_from_slice(batch.writes()),
            _ => batch.copy_writes(|record| self.journal.push(record)),
        }
        let output = batch.confirm_durable();
        match WAY {
            way::CLONES => self.network.extend_from_slice(output.messages),
            _ => output.copy_messages(|envelope| self.network.push(envelope)),
        }
        for amount in output.released.iter().filter_map(|entry| entry.value.as_command()) {
            *self.sum += amount;
        }
        output.outcome
    }
}

impl<E: Line> Sink<E> for Outlets<'_, E> {
    #[inline]
    fn write(&mut self, record: Record<E>) {
        self.journal.push(record);
    }

    #[inline]
    fn send(&mut self, envelope: Envelope<E>) {
        self.network.push(envelope);
    }

    #[inline]
    fn release(&mut self, entry: Released<E>) {
        *self.sum += entry.value.as_command().unwrap_or(&0);
    }

    fn serve(&mut self, _: ServeRange) {
        unreachable!("no node falls behind");
    }
}

impl<E: Line, const WINDOW: usize> Host<E, WINDOW> {
    fn parts<'a>(
        &'a mut self,
        network: &'a mut Vec<Envelope<E>>,
    ) -> (&'a mut Node<E, MEMBERS, WINDOW, CHUNK>, Outlets<'a, E>) {
        (&mut self.node, Outlets { journal: &mut self.journal, network, sum: &mut self.sum })
    }
}

/// The ways for a host to take the effects of a call.
pub(super) mod way {
    /// From a `Batch`, as the crate's documentation begins by showing.
    pub const BATCH: u8 = 0;
    /// The same with `clone`.
    pub const CLONES: u8 = 1;
    pub const SINK: u8 = 2;
}

pub(super) struct Hosts<E, const WINDOW: usize, const WAY: u8 = { way::BATCH }> {
    hosts: Vec<Host<E, WINDOW>>,
    effects: Box<Effects<E, CAPACITY>>,
    sent: Vec<Envelope<E>>,
    arriving: Vec<Envelope<E>>,
}

impl<E: Line, const WINDOW: usize, const WAY: u8> Cluster for Hosts<E, WINDOW, WAY> {
    fn with_leader(nodes: u16) -> Self {
        let ids: Vec<_> = (1..=nodes).map(NodeId).collect();
        let host = |&id| {
            let settings = Settings::voter(id, ConfigurationId(1), Membership::new(&ids).unwrap());
            Host { node: Node::new(settings.unwrap()), journal: Vec::new(), sum: 0 }
        };
        let (effects, sent, arriving) = Default::default();
        let mut cluster = Self { hosts: ids.iter().map(host).collect(), effects, sent, arriving };
        let (leader, mut outlets) = cluster.hosts[0].parts(&mut cluster.sent);
        leader.campaign(&mut cluster.effects).pour_into(&mut outlets).unwrap();
        cluster.settle();
        cluster
    }

    fn propose(&mut self, command: u64) {
        let (leader, mut outlets) = self.hosts[0].parts(&mut self.sent);
        let outcome = match WAY {
            way::SINK => leader.propose_into(command, &mut outlets),
            _ => outlets.finish::<_, WAY>(leader.propose(command, &mut self.effects)),
        };
        outcome.unwrap();
    }

    fn settle(&mut self) {
        while !self.sent.is_empty() {
            std::mem::swap(&mut self.sent, &mut self.arriving);
            for envelope in &self.arriving {
                let host = &mut self.hosts[usize::from(envelope.to.0) - 1];
                let (node, mut outlets) = host.parts(&mut self.sent);
                let outcome = match WAY {
                    way::SINK => node.step_into(envelope, &mut outlets),
                    _ => outlets.finish::<_, WAY>(node.step(envelope, &mut self.effects)),
                };
                outcome.unwrap();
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
        let (leader, mut outlets) = self.hosts[0].parts(&mut self.sent);
        let next = ConfigurationId(2);
        let members = leader.membership().ids().to_vec();
        let sign = StopSign {
            configuration: next,
            members: members[..].try_into().unwrap(),
            metadata: Default::default(),
        };
        let stop_sign = || Ok(E::stop_sign(sign));
        let batch = leader.reconfigure_with(next, &members, b"", stop_sign, &mut self.effects);
        batch.pour_into(&mut outlets).unwrap();
        self.settle();
        self.hosts.iter().all(|host| host.node.released_stop_sign().is_some())
    }

    fn sums(&self) -> Vec<u64> {
        self.hosts.iter().map(|host| host.sum).collect()
    }
}
