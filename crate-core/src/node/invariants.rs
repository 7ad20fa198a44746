//! What holds between any two calls, whatever the node was told and whichever rules are off.

use super::{Node, Role};
use crate::LogEntry;

impl<E: LogEntry, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    /// Runs after every restart, and with debug assertions after every call too. It scans nothing.
    pub(super) fn assert_invariants(&self) {
        assert!(self.anchor.slot <= self.floor, "a trimmed slot has been consumed");
        assert!(self.floor <= self.prefix, "a consumed slot has been released");
        assert!(self.leader_base <= self.frontier, "a leader never proposes in an inherited slot");
        if self.role != Role::Follower {
            assert!(self.require_proposing().is_ok(), "a learner only follows");
            assert!(self.ballot.node() == self.id(), "no two nodes share a ballot");
            assert!(self.ballot.round() > 0, "round 0 has no phase one");
        }
        if self.rotates() {
            assert!(self.role != Role::Leader, "owners have no leader");
        } else {
            assert!(self.ballot <= self.promised, "a ballot is journalled, so it is never reused");
        }
        if let Some(seal) = &self.decided_seal {
            assert!(
                self.chosen_stop_slot.is_some_and(|lowest| lowest <= seal.slot),
                "the stop sign behind a decided seal is known to be chosen"
            );
        }
    }
}
