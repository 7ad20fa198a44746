//! Ranges and sinks, held against calls made one at a time.

use std::collections::{BTreeMap, BTreeSet};

use stopsign_core::*;

use crate::cluster::SplitMix64;
use crate::host::{Value, ids};
use crate::messages::{accepted, ballot, commit, heartbeat};

const WINDOW: usize = 16;
const CHUNK: usize = 8;
const CAPACITY: usize = effects_capacity(4, WINDOW, CHUNK);

type TestNode = Node<Value, 4, WINDOW, CHUNK>;
type Range<T> = Ranged<T, Vec<u64>>;

/// All that some calls gave, one slot at a time.
#[derive(Debug, Default, PartialEq)]
struct Singles {
    writes: Vec<Record<Value>>,
    messages: Vec<Envelope<Value>>,
    released: Vec<Released<Value>>,
    announced: Vec<Released<Value>>,
    requests: Vec<ServeRange>,
}

impl Sink<Value> for Singles {
    fn write(&mut self, record: Record<Value>) {
        self.writes.push(record);
    }

    fn send(&mut self, envelope: Envelope<Value>) {
        self.messages.push(envelope);
    }

    fn release(&mut self, entry: Released<Value>) {
        self.released.push(entry);
    }

    fn announce(&mut self, decision: Released<Value>) {
        self.announced.push(decision);
    }

    fn serve(&mut self, request: ServeRange) {
        self.requests.push(request);
    }
}

impl Singles {
    /// A range groups what concerns different slots or peers, and keeps the order within each.
    fn grouped(mut self) -> Self {
        self.writes.sort_by_key(Record::slot);
        self.messages.sort_by_key(|envelope| envelope.to);
        self
    }
}

/// A node that takes ranges, and its twin that takes their singles.
struct Twins {
    settings: Settings<4>,
    ranged: TestNode,
    single: TestNode,
    journal: Vec<Range<Record<Value>>>,
    effects: RangeEffects<Value, CAPACITY>,
    single_effects: Effects<Value, CAPACITY>,
}

/// What a call gave, once both twins have agreed on it.
struct Answer<T> {
    outcome: Result<T, Error>,
    sent: Vec<Range<Envelope<Value>>>,
    singles: Singles,
}

impl Twins {
    fn new(settings: Settings<4>) -> Self {
        let (ranged, single) = (Node::new(settings.clone()), Node::new(settings.clone()));
        let (journal, effects, single_effects) = Default::default();
        Self { settings, ranged, single, journal, effects, single_effects }
    }

    fn call<T: PartialEq + std::fmt::Debug>(
        &mut self,
        ranged: impl for<'a> FnOnce(
            &mut TestNode,
            &'a mut RangeEffects<Value, CAPACITY>,
        ) -> RangeBatch<'a, Value, T>,
        single: impl FnOnce(
            &mut TestNode,
            &mut Effects<Value, CAPACITY>,
            &mut Singles,
        ) -> Result<T, Error>,
    ) -> Answer<T> {
        let mut singles = Singles::default();
        let expected = single(&mut self.single, &mut self.single_effects, &mut singles);
        let batch = ranged(&mut self.ranged, &mut self.effects);
        let writes: Vec<Range<_>> = batch.writes().map(|range| range.cloned()).collect();
        let output = batch.confirm_durable();
        let sent: Vec<Range<_>> = output.messages.map(|range| range.cloned()).collect();
        let found = Singles {
            writes: writes.iter().flat_map(Ranged::singles).collect(),
            messages: sent.iter().flat_map(Ranged::singles).collect(),
            released: output.released.flat_map(|range| Vec::from_iter(range.singles())).collect(),
            announced: output.announced.flat_map(|range| Vec::from_iter(range.singles())).collect(),
            requests: output.request.into_iter().collect(),
        };
        let singles = singles.grouped();
        assert_eq!((&output.outcome, &found.grouped()), (&expected, &singles));
        assert_eq!(self.ranged, self.single);
        self.journal.extend(writes);
        Answer { outcome: expected, sent, singles }
    }

    fn call_alike<T: PartialEq + std::fmt::Debug>(
        &mut self,
        call: impl for<'a> Fn(&mut TestNode, &'a mut Effects<Value, CAPACITY>) -> Batch<'a, Value, T>,
    ) -> Answer<T> {
        self.call(
            |node, effects| call(node, effects).into(),
            |node, effects, sink| call(node, effects).pour_into(sink),
        )
    }

    fn propose(&mut self, commands: &[u64]) -> Answer<heapless::Vec<Slot, CHUNK>> {
        self.call(
            |node, effects| node.propose_range(commands, effects),
            |node, effects, sink| match *commands {
                [command] => node.propose_into(command, sink).map(|slot| [slot].into()),
                _ => node.propose_batch(commands, effects).pour_into(sink),
            },
        )
    }

    fn step(&mut self, range: &Range<Envelope<Value>>, uses_sink: bool) -> Answer<()> {
        self.call(
            |node, effects| node.step_range(range, effects),
            |node, effects, sink| {
                let outcomes = range.singles().map(|envelope| match uses_sink {
                    true => node.step_into(&envelope, sink),
                    false => node.step(&envelope, effects).pour_into(sink),
                });
                Vec::from_iter(outcomes).into_iter().collect()
            },
        )
    }

    fn restart(&mut self) -> Result<(), Error> {
        let records = Vec::from_iter(self.journal.iter().flat_map(Ranged::singles));
        let floor = self.ranged.memory_floor();
        let restored = Node::restore_ranges(self.settings.clone(), floor, &self.journal);
        assert_eq!(restored, Node::restore(self.settings.clone(), floor, &records));
        self.ranged = restored?;
        self.single = self.ranged.clone();
        Ok(())
    }
}

struct Cluster {
    random: SplitMix64,
    hosts: Vec<Twins>,
    network: Vec<Range<Envelope<Value>>>,
    log: BTreeMap<Slot, Value>,
    last_command: u64,
    /// The network alters ranges, so that the twins must still agree but nothing is safe.
    lies: bool,
    met: BTreeSet<&'static str>,
}

impl Cluster {
    fn new(seed: u64, lies: bool) -> Self {
        let mut random = SplitMix64(seed);
        let voters = [1, 2, 3, 3, 3, 4][random.below(6)];
        let write = [voters / 2 + 1, random.below(voters) + 1][random.below(2)] as u16;
        let quorums = Quorums { read: voters as u16 + 1 - write, write };
        let members = Membership::with_quorums(&ids(&[1, 2, 3, 4][..voters]), quorums).unwrap();
        let options = Options { rotating_ownership: random.below(8) == 0, ..Options::default() };
        let has_proposer = random.below(4) == 0 && !options.rotating_ownership;
        let proposers = Vec::from_iter(has_proposer.then_some(NodeId(voters as u16 + 1)));
        let host = |&id: &NodeId| {
            let make = if members.contains(id) { Settings::voter } else { Settings::learner };
            let settings = make(id, ConfigurationId(1), members.clone()).unwrap();
            Twins::new(settings.with_proposers(&proposers).unwrap().with_options(options))
        };
        let hosts = members.ids().iter().chain(&proposers).map(host).collect();
        let (network, log, met) = Default::default();
        Self { random, hosts, network, log, last_command: 0, lies, met }
    }

    fn meet(&mut self, situation: &'static str, is_met: bool) {
        self.met.extend(is_met.then_some(situation));
    }

    fn finish<T>(&mut self, answer: Answer<T>) {
        self.meet("a full window", matches!(answer.outcome, Err(Error::WindowFull)));
        for Released { slot, value } in answer.singles.released {
            self.meet("a stop sign", matches!(value, Entry::Stop(_)));
            let first = self.log.entry(slot).or_insert(value.clone());
            assert!(self.lies || *first == value, "slot {slot} has {first:?} and {value:?}");
        }
        for range in answer.sent.iter().filter(|range| range.tail != Tail::None) {
            let first = range.head.subject().unwrap().0;
            let last = first + range.singles().count() as u64 - 1;
            let laps = [first, last].map(|slot| (slot - 1) / WINDOW as u64);
            self.meet("a range round the ring's end", laps[0] != laps[1]);
            self.met.insert(match range.head.message {
                Message::Accept { ballot, .. } if ballot.round() > 2 => "a later leader's accepts",
                Message::Accept { .. } => "accepts",
                Message::Accepted { .. } => "votes",
                _ => "commits",
            });
        }
        self.network.extend(answer.sent);
        for ServeRange { peer, first, count } in answer.singles.requests {
            let history = self.log.range(first..first + count);
            let commits = history.map(|(&slot, value)| commit(slot, value.clone()));
            self.network.extend(commits.map(|message| envelope(1, peer.0, message).into()));
        }
    }

    fn act(&mut self) {
        let index = self.random.below(self.hosts.len());
        let leader = self.hosts.iter().position(|host| host.ranged.role() == Role::Leader);
        match self.random.below(1000) {
            0..700 => self.deliver(),
            700..810 => {
                let commands = Vec::from_iter((0..=self.random.below(CHUNK)).map(|_| {
                    self.last_command += 1;
                    self.last_command
                }));
                let proposer = leader.filter(|_| self.random.below(4) > 0).unwrap_or(index);
                let answer = self.hosts[proposer].propose(&commands);
                self.finish(answer);
            }
            810..900 => {
                let host = &mut self.hosts[index];
                let floor =
                    host.ranged.decided_through().saturating_sub(self.random.below(3) as u64);
                host.ranged.advance_memory_floor(floor).unwrap();
                host.single.advance_memory_floor(floor).unwrap();
            }
            900..980 => {
                let answer = self.hosts[index].call_alike(Node::tick);
                self.finish(answer);
            }
            980..990 => {
                let answer = self.hosts[index].call_alike(Node::campaign);
                self.finish(answer);
            }
            990..998 => self.restart(index),
            _ => {
                let answer = self.hosts[leader.unwrap_or(index)].call_alike(|node, effects| {
                    node.reconfigure(ConfigurationId(2), &[NodeId(1)], b"", effects)
                });
                self.finish(answer);
            }
        }
    }

    fn restart(&mut self, index: usize) {
        let outcome = self.hosts[index].restart();
        assert!(self.lies || outcome.is_ok(), "{outcome:?}");
    }

    fn deliver(&mut self) {
        if self.network.is_empty() {
            return;
        }
        let reach = [1, 2, self.network.len()][self.random.below(3)].min(self.network.len());
        let mut range = self.network.remove(self.random.below(reach));
        match self.random.below(20) {
            0 => return,
            1 | 2 => self.network.push(range.clone()),
            3..8 if self.lies => self.alter(&mut range),
            _ => {}
        }
        let index = usize::from(range.head.to.0) - 1;
        let journalled = self.hosts[index].journal.len();
        let answer = self.hosts[index].step(&range, self.random.below(2) == 0);
        assert!(self.lies || answer.outcome.is_ok(), "{:?}", answer.outcome);
        if self.random.below(100) > 0 {
            return self.finish(answer);
        }
        // A crash during the sync keeps some of the records, and nothing leaves.
        let journal = &mut self.hosts[index].journal;
        let unsynced = journal.split_off(journalled);
        let records = Vec::from_iter(unsynced.iter().flat_map(Ranged::singles));
        let kept = self.random.below(records.len() + 1);
        journal.extend(records.iter().take(kept).cloned().map(Ranged::from));
        self.meet("a torn range", unsynced.len() == 1 && 0 < kept && kept < records.len());
        self.restart(index);
    }

    fn alter(&mut self, range: &mut Range<Envelope<Value>>) {
        let (Message::Accept { slot, .. }
        | Message::Commit { slot, .. }
        | Message::Accepted { slot, .. }) = &mut range.head.message
        else {
            return;
        };
        let more = self.random.below(CHUNK);
        match (self.random.below(3), &mut range.tail) {
            (0, _) => *slot = slot.saturating_add_signed(self.random.below(2 * WINDOW) as i64 - 8),
            (1, Tail::Commands(commands)) => {
                commands.iter_mut().skip(more).take(1).for_each(|command| *command = 0)
            }
            _ => {
                range.tail = match range.head.subject() {
                    Some((_, Some(&Entry::Command(first)))) => {
                        Tail::Commands((first + 1..).take(more).collect())
                    }
                    Some((_, Some(_))) => Tail::Commands(vec![0; more]),
                    _ => Tail::Slots(more as u32),
                }
            }
        }
    }
}

fn envelope(from: u16, to: u16, message: Message<Value>) -> Envelope<Value> {
    Envelope { configuration_id: ConfigurationId(1), from: NodeId(from), to: NodeId(to), message }
}

fn follower() -> Twins {
    Twins::new(Settings::voter(NodeId(1), ConfigurationId(1), crate::host::three()).unwrap())
}

fn situations_met(lies: bool) -> Vec<&'static str> {
    let run = |seed| {
        let mut cluster = Cluster::new(seed, lies);
        let answer = cluster.hosts.last_mut().unwrap().call_alike(Node::campaign);
        cluster.finish(answer);
        (0..600).for_each(|_| cluster.act());
        cluster.met
    };
    BTreeSet::from_iter((0..300).flat_map(run)).into_iter().collect()
}

const SITUATIONS: [&str; 8] = [
    "a full window",
    "a later leader's accepts",
    "a range round the ring's end",
    "a stop sign",
    "a torn range",
    "accepts",
    "commits",
    "votes",
];

#[test]
fn under_faults_ranges_do_what_their_singles_do_and_keep_one_log() {
    assert_eq!(situations_met(false), SITUATIONS);
}

#[test]
fn so_do_ranges_that_no_node_would_send() {
    assert_eq!(situations_met(true), SITUATIONS);
}

#[test]
fn a_chunk_of_commands_takes_one_envelope_a_peer_and_one_record_a_phase() {
    let voter = |id| Settings::voter(NodeId(id), ConfigurationId(1), crate::host::three()).unwrap();
    let mut hosts = [1, 2, 3].map(|id| Twins::new(voter(id)));
    let settle = |hosts: &mut [Twins], mut queue: Vec<Range<Envelope<Value>>>| {
        let mut delivered = 0;
        while let Some(range) = queue.get(delivered).cloned() {
            queue.extend(hosts[usize::from(range.head.to.0) - 1].step(&range, false).sent);
            delivered += 1;
        }
        delivered
    };
    let prepares = hosts[0].call_alike(Node::campaign).sent;
    settle(&mut hosts, prepares);
    let accepts = hosts[0].propose(&[7; CHUNK]).sent;
    assert_eq!(settle(&mut hosts, accepts), 6);
    for host in hosts {
        assert_eq!((host.ranged.decided_through(), host.journal.len()), (CHUNK as Slot, 3));
    }
}

#[test]
fn a_malformed_range_is_refused_and_changes_nothing() {
    let decision = |slot| commit(slot, Entry::Command(1));
    let malformed = [
        (decision(1), Tail::Commands(vec![1; CHUNK])),
        (decision(1), Tail::Slots(1)),
        (decision(Slot::MAX), Tail::Commands(vec![1])),
        (accepted(ballot(1, 1), 1), Tail::Commands(vec![1])),
        (accepted(ballot(1, 1), 1), Tail::Slots(u32::MAX)),
        (heartbeat(ballot(1, 2)), Tail::Slots(1)),
    ];
    let mut host = follower();
    for (message, tail) in malformed {
        let range = Ranged { head: envelope(2, 1, message), tail };
        let batch = host.ranged.step_range(&range, &mut host.effects);
        assert_eq!(batch.writes().count(), 0);
        assert_eq!(batch.confirm_durable().outcome, Err(Error::InvalidSlot));
        assert_eq!(host.ranged, host.single);
    }
    let promise = Range { head: Record::Promise { ballot: ballot(1, 2) }, tail: Tail::Slots(1) };
    assert_eq!(TestNode::restore_ranges(host.settings, 0, [&promise]), Err(Error::InvalidSlot));
}

#[test]
fn a_range_of_another_configuration_changes_nothing() {
    let mut head = envelope(2, 1, commit(1, Entry::Command(1)));
    head.configuration_id = ConfigurationId(2);
    let mut host = follower();
    let answer = host.step(&Ranged { head, tail: Tail::Commands(vec![2, 3]) }, false);
    assert_eq!(answer.outcome, Err(Error::ConfigurationMismatch));
    assert_eq!(host.ranged, follower().ranged);
}
