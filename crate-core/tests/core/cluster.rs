//! Hosts joined by a queue that a seed shuffles.

use std::collections::BTreeMap;

use stopsign_core::*;

use crate::host::{Answer, HostOf, Value, ids};

pub type Cluster = ClusterOf<4>;

/// How many copies of an envelope are queued.
type Link<const M: usize> = Box<dyn FnMut(&Envelope<Value<M>>) -> usize>;

pub struct SplitMix64(pub u64);

impl SplitMix64 {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }
}

pub struct ClusterOf<const M: usize> {
    /// Envelopes for a node that is not here are lost.
    pub hosts: BTreeMap<u16, HostOf<M>>,
    pub queue: Vec<Envelope<Value<M>>>,
    pub link: Link<M>,
    /// With none, delivery is first in, first out.
    pub shuffle: Option<SplitMix64>,
    /// Hosts move their floors up to what is released, and serve older slots from the journal.
    pub consuming: bool,
    pub sent: usize,
}

impl<const M: usize> ClusterOf<M> {
    pub fn new(seed: u64, configuration: u64, members: &[u16], options: Options) -> Self {
        Self::of(seed, configuration, Membership::new(&ids(members)).unwrap(), options)
    }

    pub fn of(seed: u64, configuration: u64, membership: Membership<M>, options: Options) -> Self {
        let hosts = membership.ids().iter().map(|&id| {
            let settings = Settings::voter(id, ConfigurationId(configuration), membership.clone());
            (id.0, HostOf::new(settings.unwrap().with_options(options)))
        });
        let (link, shuffle) = (Box::new(|_: &Envelope<_>| 1), Some(SplitMix64(seed)));
        Self { hosts: hosts.collect(), queue: Vec::new(), link, shuffle, consuming: false, sent: 0 }
    }

    pub fn host(&mut self, id: u16) -> &mut HostOf<M> {
        self.hosts.get_mut(&id).unwrap()
    }

    /// Makes a call on one node and queues what it sends.
    pub fn on<T>(
        &mut self,
        id: u16,
        call: impl FnOnce(&mut HostOf<M>) -> Answer<T, M>,
    ) -> Result<T, Error> {
        let host = self.hosts.get_mut(&id).unwrap();
        let mut answer = call(host);
        if self.consuming {
            host.node.advance_memory_floor(host.node.decided_through()).unwrap();
            answer.envelopes.extend(answer.request.iter().flat_map(|range| host.serve(range)));
        }
        if host.node.seal() == Seal::Decided {
            let (stop_slot, _) = host.node.stop_sign().unwrap();
            assert!(answer.released.iter().all(|(slot, _)| *slot <= stop_slot));
        }
        self.sent += answer.envelopes.len();
        for envelope in answer.envelopes {
            let copies = (self.link)(&envelope);
            self.queue.extend(std::iter::repeat_n(envelope, copies));
        }
        answer.outcome
    }

    pub fn propose(&mut self, id: u16, command: u64) -> Result<Slot, Error> {
        self.on(id, |host| host.propose(command))
    }

    pub fn reconfigure(&mut self, id: u16, next: u64, members: &[u16]) -> Result<Slot, Error> {
        self.on(id, |host| host.reconfigure(next, members, crate::host::METADATA))
    }

    pub fn drain(&mut self) {
        for _ in 0..10_000 {
            let envelope = match &mut self.shuffle {
                _ if self.queue.is_empty() => return,
                Some(random) => self.queue.swap_remove(random.below(self.queue.len())),
                None => self.queue.remove(0),
            };
            if self.hosts.contains_key(&envelope.to.0) {
                let outcome = self.on(envelope.to.0, |host| host.step(&envelope));
                assert!(
                    matches!(outcome, Ok(()) | Err(Error::ConfigurationMismatch)),
                    "{outcome:?}"
                );
            }
        }
        panic!("the queue never empties");
    }

    /// Empties the queue, then ticks every node.
    pub fn round(&mut self) {
        self.drain();
        for id in self.hosts.keys().copied().collect::<Vec<_>>() {
            self.on(id, HostOf::tick).unwrap();
        }
    }

    /// Runs rounds until one would begin with an empty queue.
    pub fn settle(&mut self) {
        for _ in 0..64 {
            if !self.queue.is_empty() {
                self.round();
            }
        }
    }

    /// Runs rounds until every node is `done`, and returns how many that took.
    pub fn run_until(&mut self, done: impl Fn(&HostOf<M>) -> bool) -> usize {
        for rounds in 0..1000 {
            self.drain();
            if self.hosts.values().all(&done) {
                return rounds;
            }
            self.round();
        }
        panic!("the cluster has stalled");
    }

    pub fn elect(&mut self, id: u16) {
        self.on(id, HostOf::campaign).unwrap();
        self.settle();
        assert_eq!(self.host(id).node.role(), Role::Leader);
    }

    /// The stop sign that node `id` has released, and its slot.
    pub fn stop_sign(&mut self, id: u16) -> (Slot, StopSign<M, 32>) {
        match self.host(id).node.released_stop_sign() {
            Some((slot, Entry::Stop(stop))) => (slot, stop.clone()),
            other => panic!("n{id} has released {other:?}"),
        }
    }

    /// Starts the members that `stop` names on empty journals. Removed members run on.
    pub fn hand_over(&mut self, slot: Slot, stop: &StopSign<M, 32>, options: Options) {
        for &id in &stop.members {
            let node =
                Node::from_stop_sign(id, stop, slot, Anchor { id: 1, slot }, options).unwrap();
            let settings = Settings::voter(id, node.configuration(), node.membership().clone());
            let mut host = HostOf::new(settings.unwrap().with_options(options));
            host.node = node;
            self.hosts.insert(id.0, host);
        }
    }
}
