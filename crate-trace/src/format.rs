//! The lines of a trace, as types.

use serde::{Deserialize, Serialize};
use stopsign_core::{
    Ballot, ConfigurationId, Envelope, LogEntry, NodeId, Record, Released, Role, ServeRange, Slot,
};

/// What a traced slot holds: 0 is the no-op and any other number a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Value(pub u64);

impl LogEntry for Value {
    type Command = u64;

    fn noop() -> Self {
        Self(0)
    }

    fn command(command: u64) -> Self {
        Self(command)
    }

    fn next_configuration(&self) -> Option<ConfigurationId> {
        None
    }
}

/// The first line: the cluster that was recorded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(expecting = "a trace header")]
pub struct Header {
    pub format: u64,
    /// The implementation that answered.
    pub source: String,
    pub seed: u64,
    pub configuration_id: ConfigurationId,
    pub members: Vec<NodeId>,
    pub read_quorum: u16,
    pub write_quorum: u16,
    pub window: usize,
    pub chunk: usize,
    pub options: Vec<MemberOptions>,
}

/// How one member was set up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemberOptions {
    pub node: NodeId,
    pub priority: u8,
    pub election_timeout_ticks: u32,
    pub heartbeat_interval_ticks: u32,
    pub resend_interval_ticks: u32,
    pub campaign_disabled: bool,
    pub gate_proposals_on_inherited_prefix: bool,
}

/// Any later line: one call, and what the recorded implementation answered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(expecting = "a call")]
pub struct Call {
    pub node: NodeId,
    pub input: Input,
    #[serde(flatten)]
    pub outputs: Outputs,
}

/// What a node was asked to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Input {
    Tick,
    Campaign,
    Propose {
        value: u64,
    },
    ProposeBatch {
        values: Vec<u64>,
    },
    Step {
        envelope: Envelope<Value>,
    },
    Reconnected {
        peer: NodeId,
    },
    RequestCatchUp {
        peer: NodeId,
        from_slot: Slot,
    },
    AdvanceMemoryFloor {
        through: Slot,
    },
    InstallChosenTrim {
        trim_id: u64,
        trim_slot: Slot,
    },
    SetCampaignEnabled {
        enabled: bool,
    },
    /// A crash and a restart, from the first `keep` records of the journal and then `append`.
    Restore {
        keep: usize,
        append: Vec<Record<Value>>,
        floor: Slot,
    },
}

/// All that a call answers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outputs {
    /// `ok`, or the name of an error.
    pub status: String,
    pub slots: Vec<Slot>,
    pub writes: Vec<Record<Value>>,
    pub messages: Vec<Envelope<Value>>,
    pub released: Vec<Released<Value>>,
    pub requests: Vec<ServeRange>,
    pub state: State,
}

/// What a node shows of itself after a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    pub role: Role,
    pub ballot: Ballot,
    pub leader: Option<NodeId>,
    pub decided_through: Slot,
    pub memory_floor: Slot,
    pub leader_base: Slot,
    pub frontier: Slot,
    pub trim_id: u64,
    pub trim_slot: Slot,
    pub campaign_enabled: bool,
}
