//! The node that a host runs: the seam through which the host drives it, and the view through which
//! everything else reads it.

mod guest;
mod paxos;
mod protocol;
mod seam;
mod view;

pub use guest::GuestNode;
pub(crate) use paxos::first_timeout;
pub use paxos::report_of;
pub(crate) use protocol::{Advice, Answer, Checkpoint, Input, NodeEnvelope, Start};
pub(crate) use seam::{AnswerBuffer, Node};
pub use view::{HeldSlot, NodeReport, NodeStatus, NodeView};
