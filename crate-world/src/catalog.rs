//! Log entries are small handles, so that nodes and envelopes copy cheaply. The catalog says what
//! they stand for.

use std::borrow::Borrow;
use std::rc::Rc;

use stopsign_core::{ConfigurationId, LogEntry, NodeId};

use crate::configuration::Configuration;
use crate::names::Names;
use crate::shared_vec::SharedVec;
use crate::time::Millis;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    Noop,
    /// Proposed with no client; it leaves the store alone.
    Value(Word),
    Call(CallId),
    Stop(ConfigurationKey),
}

impl LogEntry for Entry {
    type Command = Self;

    fn noop() -> Self {
        Self::Noop
    }

    fn command(command: Self) -> Self {
        command
    }

    fn next_configuration(&self) -> Option<ConfigurationId> {
        match self {
            Self::Stop(next) => Some(next.core_id()),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word(pub(crate) u32);

impl Word {
    /// Words are numbered from 0 in order of first use.
    pub fn number(self) -> u32 {
        self.0
    }
}

/// A key of the store. Keys are numbered from 0 in order of first use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Client(pub u32);

/// A request id. It never changes on a retry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallId(pub u32);

/// One proposed configuration. Rival stop signs can name the same id, and get different keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConfigurationKey {
    pub id: u32,
    pub(crate) index: u32,
}

impl ConfigurationKey {
    pub fn core_id(self) -> ConfigurationId {
        ConfigurationId(self.id.into())
    }
}

/// What a key holds and a call returns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Datum {
    #[default]
    Nothing,
    Number(i64),
    /// Any other text, with the number that `add` reads in it: 7 for `007`, 0 for `blue`.
    Text(Word, i64),
}

impl Datum {
    pub fn number(self) -> i64 {
        match self {
            Self::Nothing => 0,
            Self::Number(number) | Self::Text(_, number) => number,
        }
    }
}

/// An operation as it is written, before its text is in the catalog.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Request {
    Put(Rc<str>),
    Get,
    Add(i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Put(Datum),
    Get,
    Add(i64),
}

impl Operation {
    pub fn writes(self) -> bool {
        self != Self::Get
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CallState {
    Pending,
    Ok(Datum),
    /// A write that may or may not take effect, now or later.
    Unknown,
    /// It took no effect, and never will.
    Unavailable,
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub client: Client,
    /// Counts this client's calls from 1.
    pub number: u32,
    pub key: Key,
    pub operation: Operation,
    pub gateway: NodeId,
    pub state: CallState,
    pub opened_at: Millis,
    /// `None` while it is pending.
    pub ended_at: Option<Millis>,
}

impl Call {
    /// How long it took to end, with a result or without.
    pub fn took(&self) -> Option<Millis> {
        self.ended_at.map(|ended_at| ended_at - self.opened_at)
    }

    /// The same, or for a pending call how long it has taken by `now`.
    pub fn waited(&self, now: Millis) -> Millis {
        self.ended_at.unwrap_or(now) - self.opened_at
    }
}

#[derive(Debug)]
struct Interner<T: ?Sized + Ord> {
    items: SharedVec<Rc<T>>,
    indexes: rpds::RedBlackTreeMap<Rc<T>, u32>,
}

impl<T: ?Sized + Ord> Default for Interner<T> {
    fn default() -> Self {
        Self { items: SharedVec::default(), indexes: rpds::RedBlackTreeMap::new() }
    }
}

impl<T: ?Sized + Ord> Clone for Interner<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), indexes: self.indexes.clone() }
    }
}

impl<T: ?Sized + Ord> Interner<T> {
    fn find(&self, item: &T) -> Option<u32>
    where
        Rc<T>: Borrow<T>,
    {
        self.indexes.get(item).copied()
    }

    fn intern(&mut self, item: &Rc<T>) -> u32 {
        self.find(item).unwrap_or_else(|| {
            let index = self.items.push(item.clone()) as u32;
            self.indexes.insert_mut(item.clone(), index);
            index
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    words: Interner<str>,
    keys: Interner<str>,
    clients: Interner<str>,
    configurations: Interner<Configuration>,
    calls: SharedVec<Call>,
    latest_calls: SharedVec<Option<CallId>>,
    answered_calls: usize,
    /// The strings under which entries were proposed to guests, and those entries.
    wire_values: Interner<str>,
    wire_entries: SharedVec<Entry>,
    names: Names,
}

impl Catalog {
    pub(crate) fn with_names(names: Names) -> Self {
        Self { names, ..Self::default() }
    }

    /// A user's text from this catalog, fit to stand among words about the run.
    pub fn shown(&self, text: &str) -> String {
        self.names.quoting_ids(text)
    }

    pub fn word(&self, word: Word) -> &str {
        &self.words.items[word.0 as usize]
    }

    pub fn key_name(&self, key: Key) -> &str {
        &self.keys.items[key.0 as usize]
    }

    pub fn client_name(&self, client: Client) -> &str {
        &self.clients.items[client.0 as usize]
    }

    pub fn configuration(&self, key: ConfigurationKey) -> &Rc<Configuration> {
        &self.configurations.items[key.index as usize]
    }

    /// The first, and every one that a stop sign has named.
    pub fn configurations(&self) -> impl Iterator<Item = &Rc<Configuration>> {
        self.configurations.items.iter()
    }

    pub fn call(&self, id: CallId) -> &Call {
        &self.calls[id.0 as usize]
    }

    /// Every call so far, oldest first.
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = (CallId, &Call)> + ExactSizeIterator {
        (0..self.calls.len()).map(|index| (CallId(index as u32), &self.calls[index]))
    }

    /// How many calls are open, or ended without a result.
    pub fn unanswered_calls(&self) -> usize {
        self.calls.len() - self.answered_calls
    }

    pub fn find_key(&self, name: &str) -> Option<Key> {
        self.keys.find(name).map(Key)
    }

    pub(crate) fn find_client(&self, name: &str) -> Option<Client> {
        self.clients.find(name).map(Client)
    }

    pub fn latest_call_of(&self, client: &str) -> Option<CallId> {
        *self.latest_calls.get(self.find_client(client)?.0 as usize)?
    }

    pub(crate) fn has_open_call(&self, client: &str) -> bool {
        self.find_client(client).is_some_and(|client| self.is_waiting(client))
    }

    pub(crate) fn is_waiting(&self, client: Client) -> bool {
        let latest = self.latest_calls.get(client.0 as usize).copied().flatten();
        latest.is_some_and(|id| self.call(id).state == CallState::Pending)
    }

    /// `None` for a key that is unset.
    pub fn text_of(&self, datum: Datum) -> Option<String> {
        match datum {
            Datum::Nothing => None,
            Datum::Number(number) => Some(number.to_string()),
            Datum::Text(word, _) => Some(self.word(word).into()),
        }
    }

    pub fn add_word(&mut self, text: &Rc<str>) -> Word {
        Word(self.words.intern(text))
    }

    /// What a guest's value stands for, if anybody has proposed it.
    pub fn entry_on_wire(&self, value: &str) -> Option<Entry> {
        Some(self.wire_entries[self.wire_values.find(value)? as usize])
    }

    /// The string for proposing `entry` to a guest. It reads as the entry's label, and no other has it.
    pub(crate) fn put_on_wire(&mut self, entry: Entry) -> Rc<str> {
        let mut value = match entry {
            Entry::Noop => String::new(),
            Entry::Value(word) => self.word(word).into(),
            Entry::Call(id) => {
                format!("{}#{}", self.client_name(self.call(id).client), self.call(id).number)
            }
            Entry::Stop(next) => format!("stop-C{}", next.id),
        };
        while value.is_empty() || self.entry_on_wire(&value).is_some_and(|other| other != entry) {
            value.push('\'');
        }
        let value = Rc::from(value);
        if self.wire_values.intern(&value) as usize == self.wire_entries.len() {
            self.wire_entries.push(entry);
        }
        value
    }

    /// A guest's value as an entry. One that nobody proposed becomes a plain value, for the checks to find.
    pub(crate) fn take_off_wire(&mut self, value: Option<&str>) -> Entry {
        let Some(value) = value else { return Entry::Noop };
        self.entry_on_wire(value).unwrap_or_else(|| Entry::Value(self.add_word(&value.into())))
    }

    pub(crate) fn was_proposed(&self, entry: Entry) -> bool {
        let Entry::Value(word) = entry else { return true };
        self.entry_on_wire(self.word(word)) == Some(entry)
            || self.wire_entries.iter().any(|&proposed| proposed == entry)
    }

    pub fn add_configuration(&mut self, configuration: Configuration) -> ConfigurationKey {
        let id = configuration.id;
        ConfigurationKey { id, index: self.configurations.intern(&Rc::new(configuration)) }
    }

    pub(crate) fn add_call(
        &mut self,
        client: &Rc<str>,
        gateway: NodeId,
        key: &Rc<str>,
        request: &Request,
        opened_at: Millis,
    ) -> CallId {
        let operation = match request {
            Request::Get => Operation::Get,
            Request::Add(amount) => Operation::Add(*amount),
            Request::Put(text) => Operation::Put(match text.parse::<i64>() {
                Ok(number) if *number.to_string() == **text => Datum::Number(number),
                number => Datum::Text(self.add_word(text), number.unwrap_or(0)),
            }),
        };
        let (client, key) = (Client(self.clients.intern(client)), Key(self.keys.intern(key)));
        let id = CallId(self.calls.len() as u32);
        let previous = self.latest_calls.reach(client.0 as usize).replace(id);
        let number = previous.map_or(1, |previous| self.call(previous).number + 1);
        let (state, ended_at) = (CallState::Pending, None);
        self.calls.push(Call {
            client,
            number,
            key,
            operation,
            gateway,
            state,
            opened_at,
            ended_at,
        });
        id
    }

    pub(crate) fn end_call(&mut self, id: CallId, state: CallState, now: Millis) {
        let call = &mut self.calls[id.0 as usize];
        (call.state, call.ended_at) = (state, Some(now));
        self.answered_calls += usize::from(matches!(state, CallState::Ok(_)));
    }
}
