/// The rule that decided a call, for logs and explanations. A host that only calls `tick` never has
/// to act on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Reaction {
    /// Nothing worth naming.
    #[default]
    Idle,
    /// Began phase one for every slot.
    Campaigned,
    /// Began phase one for some stalled slots.
    BeganRevoking,
    /// Answered a `prepare`.
    Promised,
    /// Could not give a bounded promise, and stays silent.
    WithheldPromise,
    /// Sent a `nack`, having promised a higher ballot.
    KeptPromise,
    /// Noted a phase-one answer and waits for more.
    Gathered,
    /// Ignored an answer to a question that it no longer asks.
    IgnoredStale,
    /// Recovered one chunk and asks about the next.
    NextChunk,
    /// Cannot finish phase one until the floor moves.
    AwaitsWindow,
    /// Finished phase one and leads.
    Elected,
    /// Finished a revocation's phase one.
    Revoked,
    /// Gave way to a higher ballot.
    Outbid,
    /// Voted for its own proposal and asks the peers to.
    Proposed,
    /// Voted as asked.
    Voted,
    /// Confirmed a vote that it had already cast.
    RepeatedVote,
    /// Already knew the slot's decision.
    AlreadyDecided,
    /// Ignored a slot that does not fit its window.
    OutsideWindow,
    /// Ignored a round-0 `accept` from a node that does not own the slot.
    NotOwner,
    /// Counted a vote, short of a write quorum.
    Counted {
        /// How many it has now.
        votes: u16,
    },
    /// Counted the vote that completes a write quorum.
    ReachedQuorum,
    /// Took a decision from a `commit`.
    Learned,
    /// Answered a `learn`.
    Served,
    /// Took a heartbeat.
    Followed,
    /// Asked a peer for decisions that it lacks.
    Asked,
    /// Sent heartbeats.
    SentHeartbeats,
    /// Repeated what peers may have missed.
    Resent,
    /// Proposed again a value whose slot was revoked.
    Resubmitted,
    /// Filled its own idle slots with no-ops.
    Skipped,
    /// Left it to the host to begin phase one; see [`Node::tick_passively`](crate::Node::tick_passively).
    TimedOut,
}
