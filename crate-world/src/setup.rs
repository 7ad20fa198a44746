//! What a run starts from.

use std::rc::Rc;

use stopsign_core::{Error, Membership, NodeId, Quorums};

use crate::configuration::{Configuration, Mode};
use crate::guest::Guest;
use crate::names::Names;
use crate::rule::Rules;
use crate::time::Millis;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub title: String,
    /// It is a students' copy, in which the page offers no search. The run is the same.
    pub is_homework: bool,
    /// What a lesson has yet to introduce. The run is the same.
    pub hidden: Vec<Topic>,
    /// What readers call the nodes. The run is the same.
    pub names: Names,
    pub voters: Vec<NodeId>,
    pub learners: Vec<NodeId>,
    /// Each serves every configuration that has a leader and gives it no other part.
    pub proposers: Vec<NodeId>,
    pub configuration: u32,
    pub mode: Mode,
    /// `None` means majorities.
    pub quorums: Option<Quorums>,
    pub seed: u64,
    /// The least and the most that an envelope takes.
    pub latency: (Millis, Millis),
    /// The least and the most that a voter waits for a leader.
    pub timeout: (Millis, Millis),
    pub grace: Millis,
    pub deadline: Millis,
    /// Hosts neither hand over nor send `status` or `checkpoint` by themselves.
    pub manual_handover: bool,
    pub rules: Rules,
    /// The node that the voters run, if it is not the core.
    pub guest: Option<Guest>,
}

/// Something that `hide` can keep out of sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Topic {
    Algorithm,
    Ballots,
    Slots,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            title: String::new(),
            is_homework: false,
            hidden: Vec::new(),
            names: Names::default(),
            voters: [1, 2, 3].map(NodeId).into(),
            learners: Vec::new(),
            proposers: Vec::new(),
            configuration: 1,
            mode: Mode::Leader,
            quorums: None,
            seed: 1,
            latency: (10, 10),
            timeout: (500, 950),
            grace: 200,
            deadline: 3000,
            manual_handover: false,
            rules: Rules::default(),
            guest: None,
        }
    }
}

impl Setup {
    pub fn shows(&self, topic: Topic) -> bool {
        !self.hidden.contains(&topic)
    }

    pub fn first_configuration(&self) -> Result<Configuration, Error> {
        let Self { configuration, voters, learners, mode, quorums, .. } = self;
        self.configuration_of(*configuration, voters, learners, *mode, *quorums)
    }

    /// Checks a configuration against the rules of this run.
    pub(crate) fn configuration_of(
        &self,
        id: u32,
        voters: &[NodeId],
        learners: &[NodeId],
        mode: Mode,
        quorums: Option<Quorums>,
    ) -> Result<Configuration, Error> {
        let quorums = quorums.unwrap_or(Quorums::majorities(voters.len()));
        let membership = Membership::with_rules(voters, quorums, self.rules.for_core())?;
        let mut learners = learners.to_vec();
        learners.sort_unstable();
        if id == 0 {
            Err(Error::InvalidConfigurationId)
        } else if learners.first() == Some(&NodeId(0)) {
            Err(Error::InvalidNodeId)
        } else if learners.windows(2).any(|pair| pair[0] == pair[1]) {
            Err(Error::DuplicateNodeId)
        } else if learners.iter().any(|&learner| membership.contains(learner)) {
            Err(Error::LearnerIsVoter)
        } else {
            let is_free = |id: &NodeId| !voters.contains(id) && !learners.contains(id);
            let serving = self.proposers.iter().copied().filter(|_| mode == Mode::Leader);
            let proposers = serving.filter(is_free).collect();
            Ok(Configuration { id, membership, learners, proposers, mode, metadata: Rc::default() })
        }
    }
}
