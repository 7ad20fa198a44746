//! omnipaxos assumes connections such as TCP's: nothing is lost within one, nothing from an old one
//! arrives on a new one, and it is told of each new one. Envelopes have no connections, so they are
//! numbered, and a gap or a restart makes a new connection at both ends.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Stamp {
    connection: u64,
    number: u64,
}

/// One end of the link to one peer.
#[derive(Default)]
pub struct Session {
    pub connection: u64,
    sent: u64,
    received: u64,
}

impl Session {
    pub fn on(connection: u64) -> Self {
        Self { connection, ..Self::default() }
    }

    pub fn stamp(&mut self) -> Stamp {
        self.sent += 1;
        Stamp { connection: self.connection, number: self.sent }
    }

    /// Whether the envelope may be handed on. Either way, the connection may now be another.
    pub fn admits(&mut self, stamp: Stamp) -> bool {
        if stamp.connection < self.connection {
            return false;
        }
        if stamp.connection > self.connection {
            *self = Self::on(stamp.connection);
        }
        self.received += 1;
        let is_next = stamp.number == self.received;
        if !is_next {
            *self = Self::on(self.connection + 1);
        }
        is_next
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loss_ends_the_connection_at_both_ends() {
        let (mut near, mut far) = (Session::default(), Session::default());
        assert!(far.admits(near.stamp()));
        near.stamp();
        assert!(!far.admits(near.stamp()) && !far.admits(near.stamp()));
        assert!(near.admits(far.stamp()) && far.admits(near.stamp()));
        assert_eq!((near.connection, far.connection), (1, 1));
    }
}
