//! For a host that decides for itself when phase one begins and when leading ends, say to ask the
//! other voters first. Safety depends on none of it (*Paxos Made Simple*, §2.4).

use super::repair::OnTimeout;
use super::{Node, Role};
use crate::{Ballot, Batch, Effects, LogEntry, NodeId, Slot};

impl<E: LogEntry, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    /// Like [`Node::tick`], but where that would begin phase one, this only reports
    /// [`Reaction::TimedOut`](crate::Reaction::TimedOut). An owner's wait begins again whenever its
    /// prefix moves.
    pub fn tick_passively<'a, const CAPACITY: usize>(
        &mut self,
        effects: &'a mut Effects<E, CAPACITY>,
    ) -> Batch<'a, E> {
        self.call(effects, |node, out| {
            if node.rotates() && node.prefix != node.ticks.stalled_prefix {
                (node.ticks.stalled_prefix, node.ticks.stall) = (node.prefix, 0);
                // Others have settled what it set out to revoke, and only a follower skips.
                if node.prefix >= node.gathering.last {
                    node.role = Role::Follower;
                }
            }
            node.pass_tick(OnTimeout::Report, out)
        })
    }

    /// Does what a timeout would have: a campaign, or under rotating ownership the revocation of any
    /// slots that hold up the prefix.
    pub fn begin_phase_one<'a, const CAPACITY: usize>(
        &mut self,
        effects: &'a mut Effects<E, CAPACITY>,
    ) -> Batch<'a, E> {
        if !self.rotates() {
            return self.campaign(effects);
        }
        self.call(effects, |node, out| {
            node.require_voter()?;
            if node.is_held_up() { node.revoke(out) } else { Ok(()) }
        })
    }

    /// Stops leading, so that the followers' timers run out.
    pub fn step_down(&mut self) {
        if self.role == Role::Leader {
            (self.role, self.leader_hint, self.ticks.election) = (Role::Follower, None, 0);
        }
    }

    /// Replaces [`Options::election_timeout_ticks`](crate::Options::election_timeout_ticks).
    pub fn set_election_timeout(&mut self, ticks: u32) {
        self.settings.options.election_timeout_ticks = ticks.max(1);
    }

    /// Takes the host's word that `peer` has decided every slot through `prefix`, so that those are
    /// not repeated to it. That corrects any guess that the peer is ahead, and so ends the asking.
    pub fn note_progress(&mut self, peer: NodeId, prefix: Slot) {
        if let Ok(member) = self.member_index(peer) {
            let progress = &mut self.peers[member].progress;
            *progress = if *progress > self.prefix { prefix } else { prefix.max(*progress) };
        }
    }

    /// Takes the host's word that a peer has promised `ballot`, so that its next is higher.
    pub fn note_ballot(&mut self, ballot: Ballot) {
        self.note_round(ballot);
    }
}
