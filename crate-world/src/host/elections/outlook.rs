//! What can be seen of a voter's part in elections.

use stopsign_core::{Ballot, NodeId};

use crate::time::Millis;

#[derive(Clone, Debug)]
pub struct Outlook {
    /// The highest ballot that it has seen.
    pub followed: Ballot,
    /// The leader, candidate or revoker that it has heard from too recently to doubt.
    pub hears: Option<NodeId>,
    /// Whether it has sent `pre_vote`s, and still wants a phase one.
    pub is_asking: bool,
    /// The voters whose recent answer was a yes.
    pub consenting: Vec<NodeId>,
    /// What its timeouts are drawn from.
    pub range: (Millis, Millis),
    /// How often failed attempts have doubled its timeout.
    pub doublings: u32,
    /// The measured round trip that its timeout allows for, twice over; or 0.
    pub round_trip: Millis,
}
