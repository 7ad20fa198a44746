//! What a guest is asked.

use std::collections::BTreeMap;

use stopsign_core::NodeId;

use super::answer::Body;
use super::json::{joined, quoted};

pub(crate) enum Request<'a> {
    Start { node: NodeId, members: &'a [NodeId], seed: u32, disk: &'a BTreeMap<&'a str, &'a str> },
    Tick,
    Campaign,
    Propose(&'a str),
    Message(NodeId, &'a Body),
}

impl Request<'_> {
    /// As JSON, without the instance. Recordings are looked up by this text, so it must never change.
    pub(super) fn text(&self) -> String {
        match self {
            Self::Start { node, members, seed, disk } => {
                let members = joined(members.iter().map(|id| id.0.to_string()));
                let disk = joined(disk.iter().map(|(key, value)| quoted(key) + ":" + value));
                format!(
                    r#"{{"type":"start","node":{},"members":[{members}],"seed":{seed},"disk":{{{disk}}}}}"#,
                    node.0
                )
            }
            Self::Tick => r#"{"type":"tick"}"#.into(),
            Self::Campaign => r#"{"type":"campaign"}"#.into(),
            Self::Propose(value) => format!(r#"{{"type":"propose","value":{}}}"#, quoted(value)),
            Self::Message(from, body) => {
                format!(r#"{{"type":"message","from":{},"body":{}}}"#, from.0, body.json)
            }
        }
    }
}
