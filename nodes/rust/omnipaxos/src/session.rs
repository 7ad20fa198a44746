//! omnipaxos assumes connections such as TCP's, and must be told when one has been made anew.
//! Envelopes have no connections, so they are numbered, and a gap counts as a break at both ends.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Stamp {
    connection: u64,
    number: u64,
}

/// One end of the link to one peer.
#[derive(Default)]
pub struct Session {
    connection: u64,
    sent: u64,
    received: u64,
}

impl Session {
    pub fn stamp(&mut self) -> Stamp {
        self.sent += 1;
        Stamp { connection: self.connection, number: self.sent }
    }

    /// Whether an envelope was lost in either direction, or either end has restarted.
    pub fn was_broken_before(&mut self, stamp: Stamp) -> bool {
        let known = self.connection;
        let gap = stamp.number != self.received + 1;
        self.received = stamp.number;
        self.connection = known.max(stamp.connection) + u64::from(gap);
        self.connection != known
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_end_hears_once_of_a_loss() {
        let (mut near, mut far) = (Session::default(), Session::default());
        assert!(!far.was_broken_before(near.stamp()));
        near.stamp();
        for broken in [true, false] {
            assert_eq!(far.was_broken_before(near.stamp()), broken);
            assert_eq!(near.was_broken_before(far.stamp()), broken);
        }
    }
}
