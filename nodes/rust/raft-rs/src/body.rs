//! raft-rs's messages and entries as JSON, so that the inspector can show their fields.

use protobuf::ProtobufEnum;
use raft::prelude::{Entry, Message, MessageType};
use serde::{Deserialize, Serialize};
use stopsign_node::NodeId;

/// There are no snapshots, reads or changes of membership, so this is all of an entry.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub slot: u64,
    term: u64,
    pub value: Option<String>,
}

impl From<&Entry> for Record {
    fn from(entry: &Entry) -> Self {
        let value = (!entry.data.is_empty()).then(|| String::from_utf8_lossy(&entry.data).into());
        Self { slot: entry.index, term: entry.term, value }
    }
}

impl From<Record> for Entry {
    fn from(Record { slot, term, value }: Record) -> Self {
        Self { index: slot, term, data: value.unwrap_or_default().into(), ..Self::default() }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Body {
    r#type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    slot: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    term: u64,
    log_term: u64,
    index: u64,
    entries: Vec<Record>,
    commit: u64,
    commit_term: u64,
    reject: bool,
    reject_hint: u64,
}

/// `MsgRequestVote` is `request_vote`.
fn name(kind: MessageType) -> String {
    let words = format!("{kind:?}");
    let letters = words.chars().flat_map(|letter| {
        letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase())
    });
    letters.skip("_msg_".len()).collect()
}

impl Body {
    pub fn of(message: &Message) -> Self {
        let entries: Vec<Record> = message.entries.iter().map(Record::from).collect();
        Self {
            r#type: name(message.msg_type),
            // A forwarded proposal has no slot yet.
            slot: entries.first().map(|first| first.slot).filter(|&slot| slot > 0),
            value: entries.first().and_then(|first| first.value.clone()),
            term: message.term,
            log_term: message.log_term,
            index: message.index,
            entries,
            commit: message.commit,
            commit_term: message.commit_term,
            reject: message.reject,
            reject_hint: message.reject_hint,
        }
    }

    pub fn into_message(self, from: NodeId, to: NodeId) -> Message {
        let kind = MessageType::values().iter().find(|&&kind| name(kind) == self.r#type);
        Message {
            msg_type: *kind.expect("it was named here"),
            from,
            to,
            term: self.term,
            log_term: self.log_term,
            index: self.index,
            entries: self.entries.into_iter().map(Entry::from).collect(),
            commit: self.commit,
            commit_term: self.commit_term,
            reject: self.reject,
            reject_hint: self.reject_hint,
            ..Message::default()
        }
    }
}
