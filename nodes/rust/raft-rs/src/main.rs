//! raft-rs as a Stopsign node. Its own membership changes are not used: a stop sign does that.

mod body;

use raft::prelude::{Config, Entry, HardState, Message, RawNode};
use raft::storage::MemStorage;
use raft::{GetEntriesContext, INVALID_ID, StateRole, Storage};
use stopsign_node::{Answer, Node, NodeId, Show, Slot, Start};

use crate::body::{Body, Record};

const ELECTION_TICKS: usize = 10;

struct Server {
    node: RawNode<MemStorage>,
    seed: u32,
}

fn key(slot: u64) -> String {
    format!("entry/{slot}")
}

impl Node for Server {
    type Message = Body;

    fn start(start: Start, answer: &mut Answer<Body>) -> Result<Self, String> {
        let Start { node: id, members, seed, disk } = start;
        let storage = MemStorage::new_with_conf_state((members, []));
        let log = (1..).map_while(|slot| disk.get::<Record>(&key(slot)));
        storage.wl().append(&log.map(Entry::from).collect::<Vec<_>>()).expect("the log has no gap");
        let [term, vote, commit] = ["term", "vote", "commit"].map(|key| disk.get(key).unwrap_or(0));
        storage.wl().set_hardstate(HardState { term, vote, commit, ..HardState::default() });

        let config =
            Config { id, election_tick: ELECTION_TICKS, heartbeat_tick: 2, ..Config::default() };
        let logger = slog::Logger::root(slog::Discard, slog::o!());
        let node = RawNode::new(&config, storage, &logger).map_err(|error| error.to_string())?;
        let mut server = Self { node, seed };
        server.flush(answer);
        Ok(server)
    }

    fn tick(&mut self, answer: &mut Answer<Body>) {
        // The library draws each term's timeout from the system, which no replay could repeat.
        let mut random = fastrand::Rng::with_seed(self.node.raft.term << 32 | u64::from(self.seed));
        let timeout = ELECTION_TICKS + random.u32(..ELECTION_TICKS as u32) as usize;
        self.node.raft.set_randomized_election_timeout(timeout);
        self.node.tick();
        self.flush(answer);
    }

    fn campaign(&mut self, answer: &mut Answer<Body>) {
        self.node.campaign().unwrap_or_else(|error| answer.refuse(error));
        self.flush(answer);
    }

    fn propose(&mut self, value: String, answer: &mut Answer<Body>) {
        self.node.propose(Vec::new(), value.into()).unwrap_or_else(|error| answer.refuse(error));
        self.flush(answer);
    }

    fn message(&mut self, from: NodeId, body: Body, answer: &mut Answer<Body>) {
        match self.node.step(body.into_message(from, self.node.raft.id)) {
            // A forwarded proposal may find no leader.
            Ok(()) | Err(raft::Error::ProposalDropped) => self.flush(answer),
            Err(error) => panic!("{error}"),
        }
    }

    fn show(&self) -> Show {
        let raft = &self.node.raft;
        let role = match raft.state {
            StateRole::Follower => "follower",
            StateRole::PreCandidate | StateRole::Candidate => "candidate",
            StateRole::Leader => "leader",
        };
        let log = &raft.raft_log;
        let held = log.entries(log.committed + 1, None, GetEntriesContext::empty(false));
        let held = held.expect("the log is never trimmed");
        let votes = held.iter().map(Record::from);
        Show {
            role: role.into(),
            leader: (raft.leader_id != INVALID_ID).then_some(raft.leader_id),
            ballot: raft.term.to_string(),
            votes: votes.map(|Record { slot, value, .. }| Slot { slot, value }).collect(),
            ..Show::default()
        }
    }
}

impl Server {
    /// The library's `Ready` loop. The host saves all of an answer before it sends any.
    fn flush(&mut self, answer: &mut Answer<Body>) {
        while self.node.has_ready() {
            let mut ready = self.node.ready();
            self.store(ready.entries(), answer);
            if let Some(state) = ready.hs() {
                answer.save("term", state.term);
                answer.save("vote", state.vote);
                answer.save("commit", state.commit);
                self.node.store().wl().set_hardstate(state.clone());
            }
            send(ready.take_messages(), answer);
            send(ready.take_persisted_messages(), answer);
            decide(ready.committed_entries(), answer);

            let mut light = self.node.advance(ready);
            if let Some(commit) = light.commit_index() {
                answer.save("commit", commit);
                self.node.store().wl().mut_hard_state().commit = commit;
            }
            send(light.take_messages(), answer);
            decide(light.committed_entries(), answer);
            self.node.advance_apply();
        }
    }

    /// New entries replace all from their first slot on.
    fn store(&self, entries: &[Entry], answer: &mut Answer<Body>) {
        let Some(last) = entries.last() else { return };
        let storage = self.node.store();
        let stored = storage.last_index().expect("memory does not fail");
        (last.index + 1..=stored).for_each(|slot| answer.remove(key(slot)));
        entries.iter().for_each(|entry| answer.save(key(entry.index), Record::from(entry)));
        storage.wl().append(entries).expect("memory does not fail");
    }
}

fn send(messages: Vec<Message>, answer: &mut Answer<Body>) {
    messages.iter().for_each(|message| answer.send(message.to, Body::of(message)));
}

fn decide(entries: &[Entry], answer: &mut Answer<Body>) {
    for Record { slot, value, .. } in entries.iter().map(Record::from) {
        answer.decide(slot, value);
    }
}

fn main() -> std::io::Result<()> {
    stopsign_node::serve::<Server>()
}
