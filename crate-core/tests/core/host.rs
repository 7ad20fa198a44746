//! One node with a journal, for tests that script its every input.

use stopsign_core::*;

pub const WINDOW: usize = 8;
pub const CHUNK: usize = 2;
pub const METADATA: &[u8] = b"img1";
const CAPACITY: usize = effects_capacity(4, WINDOW, CHUNK);

pub type Value<const M: usize = 4> = Entry<u64, M, 32>;
pub type TestNode<const M: usize = 4> = Node<Value<M>, M, WINDOW, CHUNK>;
pub type TestEffects<const M: usize = 4> = Effects<Value<M>, CAPACITY>;
pub type Host = HostOf<4>;

pub fn ids(ids: &[u16]) -> Vec<NodeId> {
    ids.iter().copied().map(NodeId).collect()
}

pub fn three() -> Membership<4> {
    Membership::new(&ids(&[1, 2, 3])).unwrap()
}

pub fn rotating() -> Options {
    Options { rotating_ownership: true, ..Options::default() }
}

/// Everything that one call gave.
#[derive(Debug)]
pub struct Answer<T, const M: usize = 4> {
    pub outcome: Result<T, Error>,
    pub reaction: Reaction,
    pub writes: Vec<Record<Value<M>>>,
    pub envelopes: Vec<Envelope<Value<M>>>,
    pub released: Vec<(Slot, Value<M>)>,
    pub announced: Vec<Released<Value<M>>>,
    pub request: Option<ServeRange>,
}

impl<T, const M: usize> Answer<T, M> {
    pub fn to(&self, id: u16) -> Vec<Message<Value<M>>> {
        let addressed = self.envelopes.iter().filter(|envelope| envelope.to == NodeId(id));
        addressed.map(|envelope| envelope.message.clone()).collect()
    }

    pub fn has_no_effects(&self) -> bool {
        self.writes.is_empty() && self.envelopes.is_empty() && self.released.is_empty()
    }
}

pub struct HostOf<const M: usize> {
    pub node: TestNode<M>,
    pub settings: Settings<M>,
    pub journal: Vec<Record<Value<M>>>,
    effects: TestEffects<M>,
}

impl Host {
    /// A voter among 1, 2 and 3 in configuration 1.
    pub fn voter(id: u16, options: Options) -> Self {
        let settings = Settings::voter(NodeId(id), ConfigurationId(1), three()).unwrap();
        Self::new(settings.with_options(options))
    }

    /// Node 1, new.
    pub fn follower() -> Self {
        Self::voter(1, Options::default())
    }

    /// Node 1, elected with nothing to recover.
    pub fn leader() -> Self {
        let mut host = Self::follower();
        host.campaign().outcome.unwrap();
        host.answer_chunk(1, 0, 0);
        host.answer_chunk(2, 0, 0);
        assert_eq!(host.node.role(), Role::Leader);
        host
    }

    /// Ends `from`'s answer about the chunk that follows this node's prefix.
    pub fn answer_chunk(&mut self, from: u16, reported: u64, prefix: Slot) -> Answer<()> {
        let first = self.node.prefix() + 1;
        self.hear(from, crate::messages::range(self.node.ballot(), first, reported, prefix))
    }

    /// Hears that each slot's own number was chosen there.
    pub fn learn_slots(&mut self, slots: impl IntoIterator<Item = Slot>) {
        for slot in slots {
            self.hear(2, crate::messages::commit(slot, Entry::Command(slot))).outcome.unwrap();
        }
    }
}

impl<const M: usize> HostOf<M> {
    pub fn new(settings: Settings<M>) -> Self {
        let node = Node::new(settings.clone());
        Self { node, settings, journal: Vec::new(), effects: Effects::new() }
    }

    pub fn call<T>(
        &mut self,
        call: impl for<'a> FnOnce(&mut TestNode<M>, &'a mut TestEffects<M>) -> Batch<'a, Value<M>, T>,
    ) -> Answer<T, M> {
        let batch = call(&mut self.node, &mut self.effects);
        let writes = batch.writes().to_vec();
        self.journal.extend_from_slice(&writes);
        let output = batch.confirm_durable();
        Answer {
            outcome: output.outcome,
            reaction: output.reaction,
            writes,
            envelopes: output.messages.to_vec(),
            released: output.released.iter().map(|at| (at.slot, at.value.clone())).collect(),
            announced: output.announced.to_vec(),
            request: output.request,
        }
    }

    pub fn step(&mut self, envelope: &Envelope<Value<M>>) -> Answer<(), M> {
        self.call(|node, effects| node.step(envelope, effects))
    }

    pub fn hear(&mut self, from: u16, message: Message<Value<M>>) -> Answer<(), M> {
        let (configuration_id, to) = (self.node.configuration(), self.node.id());
        self.step(&Envelope { configuration_id, from: NodeId(from), to, message })
    }

    pub fn tick(&mut self) -> Answer<(), M> {
        self.call(Node::tick)
    }

    /// Ticks until a tick has this reaction.
    pub fn tick_until(&mut self, reaction: Reaction) -> Answer<(), M> {
        let found = (0..64).map(|_| self.tick()).find(|answer| answer.reaction == reaction);
        found.unwrap_or_else(|| panic!("no tick gave {reaction:?}"))
    }

    pub fn campaign(&mut self) -> Answer<(), M> {
        self.call(Node::campaign)
    }

    pub fn propose(&mut self, command: u64) -> Answer<Slot, M> {
        self.call(|node, effects| node.propose(command, effects))
    }

    pub fn propose_batch(&mut self, commands: &[u64]) -> Result<Vec<Slot>, Error> {
        let answer = self.call(|node, effects| node.propose_batch(commands, effects));
        answer.outcome.map(|slots| slots.to_vec())
    }

    pub fn reconfigure(&mut self, next: u64, members: &[u16], metadata: &[u8]) -> Answer<Slot, M> {
        let (next, members) = (ConfigurationId(next), ids(members));
        self.call(|node, effects| node.reconfigure(next, &members, metadata, effects))
    }

    pub fn trim(&mut self, id: u64, slot: Slot) -> Answer<(), M> {
        self.call(|node, effects| node.install_chosen_trim(Anchor { id, slot }, effects))
    }

    pub fn serve(&self, range: &ServeRange) -> impl Iterator<Item = Envelope<Value<M>>> {
        let (configuration_id, from) = (self.node.configuration(), self.node.id());
        let (to, slots) = (range.peer, range.first..range.first + range.count);
        self.journal.iter().filter_map(move |record| match record.clone() {
            Record::Chosen { slot, value } if slots.contains(&slot) => Some(Envelope {
                configuration_id,
                from,
                to,
                message: Message::Commit { slot, value },
            }),
            _ => None,
        })
    }

    pub fn restored(&self, floor: Slot) -> Result<TestNode<M>, Error> {
        Node::restore(self.settings.clone(), floor, &self.journal)
    }

    pub fn restart(&mut self, floor: Slot) {
        self.node = self.restored(floor).unwrap();
    }

    pub fn log(&self) -> Vec<Value<M>> {
        self.node.read_log(1).unwrap().cloned().collect()
    }
}
