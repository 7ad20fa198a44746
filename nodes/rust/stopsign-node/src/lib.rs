//! Speaks Stopsign's node protocol, so that a node is only its handlers.
//!
//! Implement [`Node`], and call [`serve`] from `main`. A panic becomes a finding, with its file and
//! line. Log with `eprintln!`, since standard output is the wire.
//!
//! ```no_run
//! use serde::{Deserialize, Serialize};
//! use stopsign_node::{Answer, Node, NodeId, Start};
//!
//! #[derive(Serialize, Deserialize)]
//! #[serde(tag = "type", rename_all = "snake_case")]
//! enum Message {
//!     Commit { slot: u64, value: String },
//! }
//!
//! /// Decides alone, which is wrong.
//! struct Rash {
//!     members: Vec<NodeId>,
//!     last_slot: u64,
//! }
//!
//! impl Node for Rash {
//!     type Message = Message;
//!
//!     fn start(start: Start, _: &mut Answer<Message>) -> Result<Self, String> {
//!         Ok(Self { members: start.members, last_slot: 0 })
//!     }
//!
//!     fn propose(&mut self, value: String, answer: &mut Answer<Message>) {
//!         for &to in &self.members {
//!             answer.send(to, Message::Commit { slot: self.last_slot + 1, value: value.clone() });
//!         }
//!     }
//!
//!     fn message(&mut self, _: NodeId, message: Message, answer: &mut Answer<Message>) {
//!         let Message::Commit { slot, value } = message;
//!         self.last_slot = self.last_slot.max(slot);
//!         answer.decide(slot, Some(value));
//!     }
//! }
//!
//! fn main() -> std::io::Result<()> {
//!     stopsign_node::serve::<Rash>()
//! }
//! ```

mod node;
mod wire;

pub use node::{Answer, Disk, Node, NodeId, Show, Slot, Start};
pub use wire::{serve, serve_on};
