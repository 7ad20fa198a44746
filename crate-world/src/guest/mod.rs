//! Somebody else's node, which runs as a guest in place of the core. `docs/node-protocol.md` has the wire.
//!
//! An instance is a function of its requests, so all that a world keeps of one is the latest
//! [`Exchange`], which leads back to its start. A [`Guest`] remembers exchanges for all the worlds
//! over it, and asks its [`Program`] only for those that it lacks.

mod answer;
mod exchange;
mod instances;
mod json;
mod memory;
mod program;
mod recording;
mod request;

pub use answer::{Answer, Body, Show};
pub use exchange::Exchange;
pub use memory::Guest;
pub use program::{Breakdown, Program, Trouble};
pub use recording::RECORDING_MARK;
pub(crate) use request::Request;
