//! Whom a voter takes for the leader, and when it last heard from that one.

use stopsign_core::{Ballot, NodeId};

use crate::time::Millis;

#[derive(Clone, Copy, Debug, Default, Hash)]
pub(super) struct Following {
    /// The highest ballot that it has promised, voted in or had a heartbeat of, since it started.
    highest: Ballot,
    /// One that it knows of only from a `nack`. Its owner may never have led, so a heartbeat of a
    /// lower ballot outweighs it.
    rumoured: Ballot,
    /// The leader, candidate or revoker that it last went along with.
    heard: Option<(NodeId, Millis)>,
}

impl Following {
    pub fn ballot(&self) -> Ballot {
        self.highest.max(self.rumoured)
    }

    pub fn heard_since(&self, since: Millis) -> Option<NodeId> {
        self.heard.filter(|&(_, at)| at > since || since == 0).map(|(id, _)| id)
    }

    /// Returns whether the ballot is new.
    pub fn hear(&mut self, ballot: Ballot, now: Millis) -> bool {
        let is_new = ballot > self.highest;
        (self.highest, self.rumoured) = (self.highest.max(ballot), Ballot::NONE);
        self.heard = Some((ballot.node(), now));
        is_new
    }

    pub fn hear_of(&mut self, ballot: Ballot) {
        self.rumoured = self.rumoured.max(ballot);
    }
}
