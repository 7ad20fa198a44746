//! All that passes between a host and its node.
//!
//! The host starts a node from its disk and gives it one [`Input`] at a time. Of each [`Answer`] it
//! saves first, and only then sends and applies. The node has no disk, clock or network of its own.

use stopsign_core::{Ballot, Error, NodeId, Reaction, Released, Slot};

use crate::catalog::{ConfigurationKey, Entry};
use crate::configuration::Configuration;
use crate::event::Record;
use crate::rule::Rules;
use crate::time::Millis;

pub(crate) type NodeEnvelope = stopsign_core::Envelope<Entry>;

/// Begins one life of one node in one configuration.
pub(crate) struct Start<'a> {
    /// A voter, learner or proposer of `configuration`.
    pub id: NodeId,
    pub key: ConfigurationKey,
    pub configuration: &'a Configuration,
    pub seed: u64,
    pub rules: Rules,
    /// The least and the most election timeout.
    pub timeout: (Millis, Millis),
    /// The slot before the configuration's first.
    pub base: Slot,
    /// The last slot that the host's checkpoint covers.
    pub checkpoint: Slot,
    /// What the node has saved in this configuration, oldest first.
    pub saved: &'a [Record],
    /// Whether it is somebody else's node, which has a protocol of its own: see `guest`.
    pub is_guest: bool,
}

pub(crate) enum Input<'a> {
    /// Asks for the decisions above the checkpoint, after a start or a [`Checkpoint::Installed`].
    Resume,
    Tick,
    /// A tick on which a timeout is only reported, as [`Reaction::TimedOut`].
    PassiveTick,
    /// Does what that timeout would have.
    BeginPhaseOne,
    Campaign,
    CampaignInRound(u64),
    Propose(Entry),
    /// The node calls `entry` only for a stop sign that passes its own checks.
    ProposeStopSign {
        id: u32,
        voters: &'a [NodeId],
        metadata: &'a str,
        entry: &'a mut dyn FnMut() -> Result<Entry, Error>,
    },
    Message(&'a NodeEnvelope),
    /// The host has saved a checkpoint at this slot, and the node is to forget its log that far.
    Trim(Slot),
}

/// News of the host's checkpoint. The node saves and sends nothing in return.
#[derive(Clone, Copy)]
pub(crate) enum Checkpoint {
    /// The host has saved its own state at this slot.
    Saved(Slot),
    /// The host has taken a peer's state at this slot, which is ahead of the node's log.
    Installed(Slot),
}

/// What the host's elections have found. The node saves and sends nothing in return.
#[derive(Clone, Copy)]
pub(crate) enum Advice {
    StepDown,
    /// The election timeout from now on, in ticks.
    Timeout(u32),
    /// A peer has decided every slot up to this one.
    Progress(NodeId, Slot),
    /// A peer has promised this.
    Ballot(Ballot),
}

pub(crate) struct Answer<'a> {
    /// Must be on disk before any of the rest takes effect.
    pub save: &'a [Record],
    /// One to the node itself becomes its next input, within the same event.
    pub send: &'a [NodeEnvelope],
    /// In slot order, with no gaps.
    pub apply: &'a [Released<Entry>],
    /// Decisions for the host to pass on to the learners.
    pub announce: &'a [Released<Entry>],
    /// A peer that lacks slots which only the host's checkpoint still has.
    pub straggler: Option<NodeId>,
    /// The rule that dealt with the input.
    pub reaction: Reaction,
    /// The slot of a proposal and otherwise 0, or why the input was refused.
    pub outcome: Result<Slot, Error>,
}

impl Answer<'_> {
    /// Whether it leaves the host nothing to do or to note, but for its reaction.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.save.len() + self.send.len() + self.apply.len() + self.announce.len() == 0
            && self.straggler.is_none()
            && !matches!(self.reaction, Reaction::Elected)
    }
}
