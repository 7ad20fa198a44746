//! One node of Multi-Paxos with stop-sign reconfiguration.
//!
//! Three nodes choose a command and a stop sign, and hand over from {1, 2, 3} to {2, 3, 4}:
//!
//! ```
//! use std::collections::VecDeque;
//! use stopsign_core::*;
//!
//! type Line = Entry<&'static str>;
//!
//! #[derive(Default)]
//! struct Host {
//!     journal: Vec<Record<Line>>,
//!     network: VecDeque<Envelope<Line>>,
//! }
//!
//! impl Host {
//!     fn finish<T>(&mut self, batch: Batch<'_, Line, T>) -> Result<T, Error> {
//!         batch.copy_writes(|record| self.journal.push(record)); // A real host syncs here.
//!         let output = batch.confirm_durable();
//!         output.copy_messages(|envelope| self.network.push_back(envelope));
//!         output.outcome
//!     }
//!
//!     fn settle(&mut self, nodes: &mut [Node<Line>], effects: &mut Effects<Line>) -> Result<(), Error> {
//!         while let Some(envelope) = self.network.pop_front() {
//!             let node = nodes.iter_mut().find(|node| node.id() == envelope.to).unwrap();
//!             self.finish(node.step(&envelope, effects))?;
//!         }
//!         Ok(())
//!     }
//! }
//!
//! let (mut host, mut effects) = (Host::default(), Effects::new());
//! let (old, new) = ([1, 2, 3].map(NodeId), [2, 3, 4].map(NodeId));
//! let members = Membership::new(&old)?;
//! let mut nodes = Vec::new();
//! for id in old {
//!     nodes.push(Node::new(Settings::voter(id, ConfigurationId(1), members.clone())?));
//! }
//!
//! host.finish(nodes[0].campaign(&mut effects))?;
//! host.settle(&mut nodes, &mut effects)?;
//! host.finish(nodes[0].propose("hello", &mut effects))?;
//! let late = host.network[0].clone();
//! host.finish(nodes[0].reconfigure(ConfigurationId(2), &new, b"", &mut effects))?;
//! host.settle(&mut nodes, &mut effects)?;
//! assert_eq!(host.finish(nodes[0].propose("too late", &mut effects)), Err(Error::LogSealed));
//!
//! // Hand over only on a released stop sign, and save that fact before the new node speaks.
//! let (slot, Entry::Stop(stop)) = nodes[1].released_stop_sign().unwrap() else { unreachable!() };
//! let mut next = Vec::new();
//! for id in new {
//!     next.push(Node::from_stop_sign(id, stop, slot, Anchor::at(slot), Options::default())?);
//! }
//!
//! host.finish(next[2].campaign(&mut effects))?;
//! host.settle(&mut next, &mut effects)?;
//! assert_eq!(host.finish(next[2].propose("again", &mut effects)), Ok(slot + 1));
//! assert_eq!(host.finish(next[0].step(&late, &mut effects)), Err(Error::ConfigurationMismatch));
//! # Ok::<(), Error>(())
//! ```
//!
//! A [`Node`] is a plain value: it does no I/O, reads no clock, draws no random numbers and never
//! allocates. Each call fills an [`Effects`] buffer and returns a [`Batch`], whose messages are out
//! of reach until its writes are confirmed. The host
//!
//! - delivers every envelope, a node's envelopes to itself included;
//! - calls [`Node::tick`] at a steady pace, with a different election timeout on each node;
//! - calls [`Node::advance_memory_floor`] as it durably consumes released entries;
//! - keeps one journal for each configuration, and rebuilds a node with [`Node::restore`];
//! - carries the stop sign and the state up to it to joiners and stragglers.
//!
//! A default [`Entry`] has room for a stop sign. [`Batch::copy_writes`] and [`Output::copy_messages`]
//! leave that room alone, where `clone` would copy it with every command.
//!
//! There are two quicker ways to make the calls that every command takes, and a cluster may mix all
//! three. [`Node::propose_into`] and [`Node::step_into`] fill the host's own lists, a [`Sink`], so
//! that nothing is copied twice. With many commands in flight, [`Node::propose_range`] and
//! [`Node::step_range`] need one envelope and one record for a whole row of slots.
//!
//! The design is that of paxos-odin 0.2.0 (MIT, Vikrant Rathore and Ronak Rathore). Comments
//! cite these papers:
//!
//! - Lamport, *Paxos Made Simple*, 2001.
//! - Lamport, Malkhi and Zhou, *Stoppable Paxos*, 2008, and *Reconfiguring a State Machine*, 2010.
//! - Mao, Junqueira and Marzullo, *Mencius: Building Efficient Replicated State Machines for WANs*,
//!   2008.
//! - Howard, Malkhi and Spiegelman, *Flexible Paxos: Quorum Intersection Revisited*, 2016.

#![no_std]
#![warn(missing_docs)]

mod effects;
mod entry;
mod error;
mod ids;
mod learner;
mod membership;
mod message;
mod node;
mod range_effects;
mod ranged;
mod reaction;
mod record;
mod rules;
mod settings;
mod sink;
mod window;

pub use effects::{Batch, Effects, Output, effects_capacity};
pub use entry::{Entry, LogEntry, SlimEntry, StopSign};
pub use error::Error;
pub use ids::{Anchor, Ballot, ConfigurationId, NodeId, Slot};
pub use learner::{Learned, Learner};
pub use membership::{Membership, Quorums};
pub use message::{Envelope, Message, Scope};
pub use node::{Node, Role, Seal};
pub use range_effects::{RangeBatch, RangeEffects, RangeOutput, Ranges};
pub use ranged::{Head, Ranged, Tail};
pub use reaction::Reaction;
pub use record::Record;
#[cfg(feature = "breakable")]
pub use rules::{Rule, Rules};
pub use settings::{Options, Settings};
pub use sink::{Released, ServeRange, Sink};
pub use window::{SlotState, Tenant};
