//! What a node is given, and what it answers.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub type NodeId = u64;

/// One life of one node. After a crash there is a new one, with nothing but its [`Disk`].
///
/// It must be a function of its calls: no clock, threads, `HashMap` order or randomness but `seed`.
pub trait Node: Sized {
    /// It must serialize as an object with a `type`, as with `#[serde(tag = "type")]`. Fields named
    /// `slot` and `value` label it in the pictures.
    type Message: Serialize + DeserializeOwned;

    /// Whether envelopes between two nodes may be lost, but must not be copied or overtaken.
    const ORDERED_LINKS: bool = false;

    /// An error says why it cannot run with these members.
    fn start(start: Start, answer: &mut Answer<Self::Message>) -> Result<Self, String>;

    /// 50 ms have passed.
    fn tick(&mut self, _answer: &mut Answer<Self::Message>) {}

    /// The user wants this node to try to lead now.
    fn campaign(&mut self, _answer: &mut Answer<Self::Message>) {}

    /// Get `value` into the log, or [refuse](Answer::refuse).
    fn propose(&mut self, value: String, answer: &mut Answer<Self::Message>);

    fn message(&mut self, from: NodeId, message: Self::Message, answer: &mut Answer<Self::Message>);

    fn show(&self) -> Show {
        Show::default()
    }
}

#[derive(Deserialize)]
pub struct Start {
    pub node: NodeId,
    /// Every node's id, this one's included.
    pub members: Vec<NodeId>,
    pub seed: u32,
    pub disk: Disk,
}

/// All that this node has saved.
#[derive(Deserialize)]
pub struct Disk(Map<String, Value>);

impl Disk {
    /// # Panics
    /// If what was saved under `key` is no `T`.
    #[track_caller]
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        Some(T::deserialize(self.0.get(key)?).expect("what was saved has this type"))
    }
}

/// What to draw.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Show {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub role: String,
    /// Where calls should go. Its own id, if it leads.
    pub leader: Option<NodeId>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub ballot: String,
    /// What it holds undecided.
    pub votes: Vec<Slot>,
    /// For the inspector.
    #[serde(flatten)]
    pub details: Map<String, Value>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Slot {
    /// Counted from 1.
    pub slot: u64,
    /// `None` is a no-op.
    pub value: Option<String>,
}

#[derive(Serialize)]
struct Envelope<M> {
    to: NodeId,
    body: M,
}

/// All that one call does. What it saves lasts before anything else happens.
#[derive(Serialize)]
pub struct Answer<M> {
    #[serde(skip_serializing_if = "Map::is_empty")]
    save: Map<String, Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    send: Vec<Envelope<M>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    decided: Vec<Slot>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refused: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) links: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) show: Option<Show>,
}

impl<M> Answer<M> {
    pub(crate) fn new() -> Self {
        let (save, send, decided) = Default::default();
        Self { save, send, decided, refused: None, links: None, show: None }
    }

    /// Sets `key` on the disk. A value that serializes as null, such as `None`, removes it.
    #[track_caller]
    pub fn save(&mut self, key: impl Into<String>, value: impl Serialize) {
        self.save.insert(key.into(), serde_json::to_value(value).expect("a saved value is JSON"));
    }

    pub fn remove(&mut self, key: impl Into<String>) {
        self.save.insert(key.into(), Value::Null);
    }

    /// An envelope to this node itself arrives at once, and is never lost.
    pub fn send(&mut self, to: NodeId, body: M) {
        self.send.push(Envelope { to, body });
    }

    /// Reports that `slot`, counted from 1, holds `value` for ever. `None` is a no-op.
    pub fn decide(&mut self, slot: u64, value: Option<String>) {
        self.decided.push(Slot { slot, value });
    }

    /// Turns down a proposal or a campaign.
    pub fn refuse(&mut self, reason: impl ToString) {
        self.refused = Some(reason.to_string());
    }
}
