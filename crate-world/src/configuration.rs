//! Who votes, who learns, and how they choose.

use std::rc::Rc;

use stopsign_core::{Membership, NodeId};

use crate::limits::MAX_VOTERS;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Mode {
    #[default]
    Leader,
    Rotating,
}

/// All that a stop sign fixes, so that members cannot disagree on any of it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Configuration {
    pub id: u32,
    pub membership: Membership<MAX_VOTERS>,
    pub learners: Vec<NodeId>,
    /// They campaign and propose, and do not vote.
    pub proposers: Vec<NodeId>,
    pub mode: Mode,
    pub metadata: Rc<str>,
}

impl Configuration {
    pub fn voters(&self) -> &[NodeId] {
        self.membership.ids()
    }

    /// How many voters it takes both to elect a leader and to choose a value.
    pub fn larger_quorum(&self) -> usize {
        let quorums = self.membership.quorums();
        quorums.read.max(quorums.write).into()
    }

    /// Voters, then learners, then proposers.
    pub fn members(&self) -> impl Iterator<Item = NodeId> + Clone {
        self.voters().iter().chain(&self.learners).chain(&self.proposers).copied()
    }

    pub fn names(&self, id: NodeId) -> bool {
        self.members().any(|member| member == id)
    }
}
