/// Why a call was refused. `Display` says what happened and what to do; [`Error::name`] is the
/// stable name.
#[allow(missing_docs, reason = "each variant's message documents it")]
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    thiserror::Error,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Error {
    #[error("The membership is empty. Name at least one voter.")]
    EmptyMembership,
    #[error("There are more voters than this build allows. Name fewer.")]
    TooManyMembers,
    #[error("A node id is 0. Use ids from 1 to 65535.")]
    InvalidNodeId,
    #[error("A node id is listed twice. List each once.")]
    DuplicateNodeId,
    #[error("The read quorum does not fit. Choose a size from 1 to the number of voters.")]
    InvalidReadQuorum,
    #[error("The write quorum does not fit. Choose a size from 1 to the number of voters.")]
    InvalidWriteQuorum,
    #[error("The quorums could miss each other. Make their sum exceed the number of voters.")]
    NonIntersectingQuorums,
    #[error("That node is not a member. Use a member, or name it in a stop sign first.")]
    NotMember,
    #[error("The envelope is for another node. Deliver it to the node that it names.")]
    WrongRecipient,
    #[error("A node cannot reconnect to itself. Name a peer.")]
    InvalidPeer,
    #[error("The slot or range is not valid. Count from 1, and consume only what was released.")]
    InvalidSlot,
    #[error("A learner neither proposes nor campaigns. Ask a voter.")]
    NotVoter,
    #[error("Only a learner is fed decisions directly. Send a voter a commit.")]
    NotLearner,
    #[error("A learner has a voter's id. Make each node one or the other.")]
    LearnerIsVoter,
    #[error("A learner takes only commits. Send other messages to voters.")]
    LearnerMessageForbidden,
    #[error(
        "The envelope is from another configuration. Discard it, and bring whichever side is behind up to date. Old traffic is never relabelled."
    )]
    ConfigurationMismatch,
    #[error("This node does not lead. Propose at the leader, or campaign first.")]
    NotLeader,
    #[error("The leader has not released the slots it inherited. Try again shortly.")]
    LeaderCatchingUp,
    #[error("The window is full. Try again once earlier slots are applied and the floor moves.")]
    WindowFull,
    #[error("The slot does not fit the window. Restore from a floor that covers the older slots.")]
    WindowOverrun,
    #[error("Those slots have left the window. Read them from the host's state image.")]
    Trimmed,
    #[error("The batch is empty. Give at least one command.")]
    EmptyBatch,
    #[error("The batch is larger than a chunk. Split it.")]
    BatchTooLarge,
    #[error(
        "This node does not campaign. Under rotating ownership just propose; otherwise enable campaigning."
    )]
    CampaignDisabled,
    #[error("A phase-one answer is malformed. Check that all members use the same chunk size.")]
    InvalidPromise,
    #[error(
        "A quorum acknowledged a slot that holds no vote here. Check the journal for lost records."
    )]
    MissingProposedValue,
    #[error(
        "One ballot carries two values for a slot, so safety is lost. Stop, and look for a forgotten write."
    )]
    ConflictingValue,
    #[error(
        "A slot was decided with two values, so safety is lost. Stop, and look for a forgotten write."
    )]
    ConflictingCommit,
    #[error(
        "A learner was told two values for a slot, so safety is lost. Stop, and check what feeds it."
    )]
    ConflictingChosenValue,
    #[error("The anchor goes backwards or contradicts the current one. Use a newer state image.")]
    TrimRegression,
    #[error("The configuration id is 0. Count from 1.")]
    InvalidConfigurationId,
    #[error("The next configuration id is not above the current one. Choose a higher id.")]
    ConfigurationIdRegression,
    #[error("The stop sign's metadata is over the limit. Shorten it.")]
    MetadataTooLarge,
    #[error(
        "A stop sign is pending or decided. Wait for the handover, then propose in the next configuration."
    )]
    LogSealed,
    #[error("The log is out of slots. Start a new log from a state image.")]
    GlobalSlotExhausted,
    #[error("The ballots are out of rounds. Start a new configuration from a state image.")]
    BallotExhausted,
    #[error("The node has used or promised a ballot at least as high. Name a higher round.")]
    BallotTooLow,
}

impl Error {
    /// The name in snake case, such as `log_sealed`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
