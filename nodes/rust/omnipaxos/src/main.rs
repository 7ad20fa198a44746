//! omnipaxos as a Stopsign node. Its own stop signs are not used: the host's are ordinary entries.

mod session;
mod storage;

use std::collections::BTreeMap;

use omnipaxos::messages::Message;
use omnipaxos::messages::ballot_leader_election::HeartbeatMsg;
use omnipaxos::messages::sequence_paxos::PaxosMsg;
use omnipaxos::util::LogEntry;
use omnipaxos::{ClusterConfig, OmniPaxos, ServerConfig};
use serde::{Deserialize, Serialize};
use stopsign_node::{Answer, Node, NodeId, Show, Slot, Start};

use crate::session::{Session, Stamp};
use crate::storage::{Command, SharedStorage};

#[derive(Serialize, Deserialize)]
struct Body {
    r#type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    stamp: Stamp,
    message: Message<Command>,
}

struct Server {
    paxos: OmniPaxos<Command, SharedStorage>,
    storage: SharedStorage,
    sessions: BTreeMap<NodeId, Session>,
    reported: usize,
}

impl Node for Server {
    type Message = Body;
    const ORDERED_LINKS: bool = true;

    fn start(start: Start, answer: &mut Answer<Body>) -> Result<Self, String> {
        let mut sessions = BTreeMap::new();
        for &peer in start.members.iter().filter(|&&member| member != start.node) {
            let connection = start.disk.get(&connection_key(peer)).map_or(0, |last: u64| last + 1);
            answer.save(connection_key(peer), connection);
            sessions.insert(peer, Session::on(connection));
        }
        let cluster =
            ClusterConfig { configuration_id: 1, nodes: start.members, flexible_quorum: None };
        let own = ServerConfig {
            pid: start.node,
            // A round of heartbeats must get there and back within this time.
            election_tick_timeout: 5,
            resend_message_tick_timeout: 10,
            buffer_size: 16,
            ..ServerConfig::default()
        };
        let storage = SharedStorage::recover(&start.disk);
        let paxos =
            cluster.build_for_server(own, storage.clone()).map_err(|error| error.to_string())?;
        let mut server = Self { paxos, storage, sessions, reported: 0 };
        server.flush(answer);
        Ok(server)
    }

    fn tick(&mut self, answer: &mut Answer<Body>) {
        self.paxos.tick();
        self.flush(answer);
    }

    fn campaign(&mut self, answer: &mut Answer<Body>) {
        self.paxos.try_become_leader();
        self.flush(answer);
    }

    fn propose(&mut self, value: String, answer: &mut Answer<Body>) {
        self.paxos.append(Command(value)).expect("only its own stop sign makes it refuse");
        self.flush(answer);
    }

    fn message(&mut self, from: NodeId, body: Body, answer: &mut Answer<Body>) {
        let session = self.sessions.entry(from).or_default();
        let (before, is_admitted) = (session.connection, session.admits(body.stamp));
        if session.connection != before {
            answer.save(connection_key(from), session.connection);
            self.paxos.reconnected(from);
        }
        if is_admitted {
            self.paxos.handle_incoming(body.message);
        }
        self.flush(answer);
    }

    fn show(&self) -> Show {
        let leader = self.paxos.get_current_leader();
        let role = match leader {
            Some((leader, true)) if leader == self.paxos.get_pid() => "leader",
            Some((leader, false)) if leader == self.paxos.get_pid() => "candidate",
            _ => "follower",
        };
        let promise = self.paxos.get_promise();
        let votes = (self.reported as u64 + 1..).zip(self.storage.suffix(self.reported));
        Show {
            role: role.into(),
            leader: leader.map(|(leader, _)| leader),
            ballot: format!("{}.{}", promise.n, promise.pid),
            votes: votes.map(|(slot, Command(value))| Slot { slot, value: Some(value) }).collect(),
            ..Show::default()
        }
    }
}

impl Server {
    fn flush(&mut self, answer: &mut Answer<Body>) {
        self.storage.save_changes(answer);
        let mut outgoing = Vec::new();
        self.paxos.take_outgoing_messages(&mut outgoing);
        for message in outgoing {
            let to = message.get_receiver();
            let stamp = self.sessions.entry(to).or_default().stamp();
            let (kind, command) = label(&message);
            let value = command.map(|Command(value)| value.clone());
            answer.send(to, Body { r#type: kind.into(), value, stamp, message });
        }
        for entry in self.paxos.read_decided_suffix(self.reported).unwrap_or_default() {
            let LogEntry::Decided(Command(value)) = entry else { panic!("decided {entry:?}") };
            self.reported += 1;
            answer.decide(self.reported as u64, Some(value));
        }
    }
}

fn connection_key(peer: NodeId) -> String {
    format!("connection/{peer}")
}

fn label(message: &Message<Command>) -> (&'static str, Option<&Command>) {
    match message {
        Message::BLE(election) => match election.msg {
            HeartbeatMsg::Request(_) => ("heartbeat", None),
            HeartbeatMsg::Reply(_) => ("heartbeat_reply", None),
        },
        Message::SequencePaxos(paxos) => match &paxos.msg {
            PaxosMsg::PrepareReq(_) => ("prepare_request", None),
            PaxosMsg::Prepare(_) => ("prepare", None),
            PaxosMsg::Promise(_) => ("promise", None),
            PaxosMsg::AcceptSync(sync) => ("accept_sync", sync.log_sync.suffix.first()),
            PaxosMsg::AcceptDecide(accept) => ("accept", accept.entries.first()),
            PaxosMsg::Accepted(_) => ("accepted", None),
            PaxosMsg::NotAccepted(_) => ("not_accepted", None),
            PaxosMsg::Decide(_) => ("decide", None),
            PaxosMsg::ProposalForward(commands) => ("forward", commands.first()),
            other => unreachable!("nothing asks for {other:?}"),
        },
    }
}

fn main() -> std::io::Result<()> {
    stopsign_node::serve::<Server>()
}
