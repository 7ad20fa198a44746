//! omnipaxos with its own memory storage, no logging and no ticks. Decided values are read in bulk
//! at each trim, which costs it less than reading each as it comes.

use omnipaxos::messages::Message;
use omnipaxos::storage::{Entry, NoSnapshot};
use omnipaxos::util::LogEntry;
use omnipaxos::{ClusterConfig, OmniPaxos, ServerConfig};
use omnipaxos_storage::memory_storage::MemoryStorage;

use super::cluster::Cluster;

#[derive(Clone, Debug)]
struct Command(u64);

impl Entry for Command {
    type Snapshot = NoSnapshot;
}

struct Server {
    node: OmniPaxos<Command, MemoryStorage<Command>>,
    read: usize,
    sum: u64,
}

/// `BATCH` entries are gathered before any is stored or sent.
pub(super) struct OmniPaxosCluster<const BATCH: usize> {
    servers: Vec<Server>,
    in_flight: Vec<Message<Command>>,
}

fn configuration(configuration_id: u32, nodes: u64) -> ClusterConfig {
    ClusterConfig { configuration_id, nodes: (1..=nodes).collect(), flexible_quorum: None }
}

impl<const BATCH: usize> Cluster for OmniPaxosCluster<BATCH> {
    fn with_leader(nodes: u16) -> Self {
        let server = |pid| {
            let own = ServerConfig { pid, batch_size: BATCH, ..Default::default() };
            let storage = Default::default();
            let node = configuration(1, nodes.into()).build_for_server(own, storage).unwrap();
            Server { node, read: 0, sum: 0 }
        };
        let servers = (1..=nodes.into()).map(server).collect();
        let mut cluster = Self { servers, in_flight: Vec::new() };
        cluster.servers[0].node.try_become_leader();
        cluster.settle();
        assert!(
            cluster
                .servers
                .iter()
                .all(|server| server.node.get_current_leader() == Some((1, true)))
        );
        cluster
    }

    fn propose(&mut self, command: u64) {
        self.servers[0].node.append(Command(command)).unwrap();
    }

    /// All traffic is between the leader and its followers, so they take turns, and no node is
    /// asked for messages unless it has just been given some.
    fn settle(&mut self) {
        let (leader, followers) = self.servers.split_first_mut().unwrap();
        loop {
            leader.node.take_outgoing_messages(&mut self.in_flight);
            if self.in_flight.is_empty() {
                return;
            }
            for message in self.in_flight.drain(..) {
                followers[message.get_receiver() as usize - 2].node.handle_incoming(message);
            }
            for follower in &mut *followers {
                follower.node.take_outgoing_messages(&mut self.in_flight);
            }
            self.in_flight.drain(..).for_each(|message| leader.node.handle_incoming(message));
        }
    }

    fn trim(&mut self) {
        for server in &mut self.servers {
            for entry in server.node.read_decided_suffix(server.read).unwrap() {
                let LogEntry::Decided(Command(amount)) = entry else { panic!("{entry:?}") };
                server.read += 1;
                server.sum += amount;
            }
        }
        self.servers[0].node.trim(None).unwrap();
        self.settle();
    }

    fn seal(&mut self) -> bool {
        let next = configuration(2, self.servers.len() as u64);
        self.servers[0].node.reconfigure(next, None).unwrap();
        self.settle();
        self.servers.iter().all(|server| server.node.is_reconfigured().is_some())
    }

    fn sums(&self) -> Vec<u64> {
        self.servers.iter().map(|server| server.sum).collect()
    }
}
