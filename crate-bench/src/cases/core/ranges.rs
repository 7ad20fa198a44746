//! Stopsign's side of the consensus cases, with hosts that deal in ranges. Like the peer's, they
//! gather commands until it is time to send, and keep each message's in a `Vec`.

use stopsign_core::{
    ConfigurationId, Entry, Envelope, Membership, Node, NodeId, RangeBatch, RangeEffects, Ranged,
    Record, Settings,
};

use super::cluster::Cluster;

type Line = Entry<u64>;
type Network = Vec<Ranged<Envelope<Line>, Vec<u64>>>;

struct Host {
    node: Node<Line>,
    journal: Vec<Ranged<Record<Line>, Vec<u64>>>,
    sum: u64,
}

impl Host {
    #[inline(always)]
    fn finish<T>(&mut self, batch: RangeBatch<'_, Line, T>, network: &mut Network) {
        for range in batch.writes() {
            range.with_clone(|range| self.journal.push(range));
        }
        let output = batch.confirm_durable();
        for range in output.messages {
            range.with_clone(|range| network.push(range));
        }
        for Ranged { head, tail } in output.released {
            if let Entry::Command(amount) = head.value {
                self.sum += amount;
            }
            self.sum += tail.commands().iter().sum::<u64>();
        }
        output.outcome.unwrap();
    }
}

pub(super) struct RangeHosts {
    hosts: Vec<Host>,
    effects: Box<RangeEffects<Line>>,
    waiting: Vec<u64>,
    sent: Network,
    arriving: Network,
}

impl Cluster for RangeHosts {
    fn with_leader(nodes: u16) -> Self {
        let ids: Vec<_> = (1..=nodes).map(NodeId).collect();
        let host = |&id| {
            let settings = Settings::voter(id, ConfigurationId(1), Membership::new(&ids).unwrap());
            Host { node: Node::new(settings.unwrap()), journal: Vec::new(), sum: 0 }
        };
        let (hosts, (effects, waiting, sent, arriving)) =
            (ids.iter().map(host).collect(), Default::default());
        let mut cluster = Self { hosts, effects, waiting, sent, arriving };
        let leader = &mut cluster.hosts[0];
        let batch = leader.node.campaign(&mut cluster.effects);
        leader.finish(batch.into(), &mut cluster.sent);
        cluster.settle();
        cluster
    }

    fn propose(&mut self, command: u64) {
        self.waiting.push(command);
    }

    fn settle(&mut self) {
        if !self.waiting.is_empty() {
            let leader = &mut self.hosts[0];
            let batch = leader.node.propose_range(&self.waiting, &mut self.effects);
            leader.finish(batch, &mut self.sent);
            self.waiting.clear();
        }
        while !self.sent.is_empty() {
            std::mem::swap(&mut self.sent, &mut self.arriving);
            for range in &self.arriving {
                let host = &mut self.hosts[usize::from(range.head.to.0) - 1];
                let batch = host.node.step_range(range, &mut self.effects);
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
        let leader = &mut self.hosts[0];
        let members = leader.node.membership().ids().to_vec();
        let batch = leader.node.reconfigure(ConfigurationId(2), &members, b"", &mut self.effects);
        leader.finish(batch.into(), &mut self.sent);
        self.settle();
        self.hosts.iter().all(|host| host.node.released_stop_sign().is_some())
    }

    fn sums(&self) -> Vec<u64> {
        self.hosts.iter().map(|host| host.sum).collect()
    }
}
