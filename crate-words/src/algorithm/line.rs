//! The text of the pseudocode.

use stopsign_world::rule::Rule;

/// In reading order. Two spaces are one level of indentation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
pub enum Line {
    #[strum(to_string = "give it each envelope, tick and request:")]
    AskGuest,
    #[strum(to_string = "  save what it says to save,")]
    SaveForGuest,
    #[strum(to_string = "  then send its envelopes")]
    SendForGuest,
    #[strum(to_string = "  take its decisions; apply in order")]
    TakeDecisions,
    #[strum(to_string = "  if it fails: stop it")]
    StopGuest,

    #[strum(to_string = "to campaign:")]
    Campaign,
    #[strum(to_string = "  only while the host allows it")]
    CampaignIfAllowed,
    #[strum(to_string = "  pick a ballot b above all seen")]
    PickBallot,
    #[strum(to_string = "    that is mine alone: (round, my id)")]
    OwnBallot,
    #[strum(to_string = "  send prepare(b) to all")]
    SendPrepare,
    #[strum(to_string = "on promise(b, votes):")]
    OnPromise,
    #[strum(to_string = "  ignore it unless b is my ballot")]
    CheckPromise,
    #[strum(to_string = "  ignore it if it is late or a copy")]
    IgnoreLatePromise,
    #[strum(to_string = "  wait for a read quorum,")]
    AwaitPromises,
    #[strum(to_string = "    which meets every write quorum")]
    QuorumsMeet,
    #[strum(to_string = "  in each open slot, propose")]
    Recover,
    #[strum(to_string = "    a vote that was reported,")]
    AdoptVote,
    #[strum(to_string = "    that of the highest ballot,")]
    AdoptHighest,
    #[strum(to_string = "    or else a no-op")]
    FillGap,
    #[strum(to_string = "  if slots remain, go on with those")]
    NextChunk,
    #[strum(to_string = "  lead: later slots take my own values")]
    Lead,
    #[strum(to_string = "to propose v in slot s:")]
    Propose,
    #[strum(to_string = "  send accept(b, s, v) to all")]
    SendAccept,
    #[strum(to_string = "on accepted(b, s):")]
    OnAccepted,
    #[strum(to_string = "  ignore it if s is decided, or b old")]
    IgnoreLateVote,
    #[strum(to_string = "  count each acceptor once")]
    CountVote,
    #[strum(to_string = "  at a write quorum, send commit(s, v)")]
    SendCommit,
    #[strum(to_string = "on nack: give up b, if it is outbid")]
    OnNack,

    #[strum(to_string = "on prepare(b):")]
    OnPrepare,
    #[strum(to_string = "  if b < promised: reply nack; stop")]
    NackPrepare,
    #[strum(to_string = "  promised = b")]
    Promise,
    #[strum(to_string = "  save that first")]
    SavePromise,
    #[strum(to_string = "  reply promise(b, my votes)")]
    ReplyPromise,
    #[strum(to_string = "on accept(b, s, v):")]
    OnAccept,
    #[strum(to_string = "  if b < promised: reply nack; stop")]
    NackAccept,
    #[strum(to_string = "  if s is decided: say so; stop")]
    AlreadyDecided,
    #[strum(to_string = "  promised[s] = b")]
    RaisePromise,
    #[strum(to_string = "  vote[s] = (b, v)")]
    Vote,
    #[strum(to_string = "  save that first")]
    SaveVote,
    #[strum(to_string = "  reply accepted(b, s)")]
    ReplyAccepted,

    #[strum(to_string = "on commit(s, v): decided[s] = v")]
    OnCommit,
    #[strum(to_string = "apply decided slots, in order")]
    Apply,

    #[strum(to_string = "to reconfigure: propose a stop sign")]
    ProposeStopSign,
    #[strum(to_string = "while I hold a stop sign:")]
    SealPending,
    #[strum(to_string = "  refuse proposals")]
    RefuseProposals,
    #[strum(to_string = "  if its slot goes to another, reopen")]
    Reopen,
    #[strum(to_string = "once it is applied, the log is sealed:")]
    SealDecided,
    #[strum(to_string = "  apply nothing above it")]
    Abandon,

    #[strum(to_string = "hand over at a stop sign,")]
    HandOver,
    #[strum(to_string = "  only if it is chosen,")]
    OnlyIfChosen,
    #[strum(to_string = "  and all below it are applied:")]
    OnlyWithPrefix,
    #[strum(to_string = "  save a checkpoint before erasing")]
    SaveThenErase,
    #[strum(to_string = "  start an empty node, or be removed")]
    StartNode,
    #[strum(to_string = "  brief newcomers, and elect at once")]
    Succeed,

    #[strum(to_string = "on an envelope for my node:")]
    OnEnvelope,
    #[strum(to_string = "  refuse it unless of my configuration")]
    CheckConfiguration,

    #[strum(to_string = "slot s is voter (s − 1) mod N’s")]
    OwnSlots,
    #[strum(to_string = "  its owner proposes at round 0")]
    Suggest,
    #[strum(to_string = "  ignore round 0 from any other")]
    IgnoreNonOwner,
    #[strum(to_string = "if others run ahead: skip with no-ops")]
    Skip,
    #[strum(to_string = "if my value lost its slot: resubmit")]
    Resubmit,
    #[strum(to_string = "if slots stall for a timeout, revoke:")]
    Revoke,
    #[strum(to_string = "  run phase one for just those")]
    RevokeByPhaseOne,
    #[strum(to_string = "  promise for all of them, or be silent")]
    WithholdPromise,
    #[strum(to_string = "  fill them")]
    FillRevoked,

    #[strum(to_string = "as leader: send heartbeats")]
    SendHeartbeats,
    #[strum(to_string = "  step down if unanswered or stuck")]
    StepDown,
    #[strum(to_string = "on heartbeat(b):")]
    OnHeartbeat,
    #[strum(to_string = "  if b < promised: reply nack; stop")]
    NackHeartbeat,
    #[strum(to_string = "  follow b; restart my timer")]
    Follow,
    #[strum(to_string = "  acknowledge it at the next tick")]
    AcknowledgeHeartbeat,
    #[strum(to_string = "when my timer runs out:")]
    OnTimeout,
    #[strum(to_string = "  ask for a quorum’s consent")]
    AskFirst,
    #[strum(to_string = "  begin phase one")]
    BeginPhaseOne,
    #[strum(to_string = "  wait longer after each attempt")]
    BackOff,
    #[strum(to_string = "if asked: consent unless I hear a leader")]
    Consent,

    #[strum(to_string = "on a client’s call:")]
    OnCall,
    #[strum(to_string = "  a read goes through the log too")]
    LogReads,
    #[strum(to_string = "  offer it to the leader in view,")]
    Offer,
    #[strum(to_string = "    that of the highest ballot")]
    RouteByBallot,
    #[strum(to_string = "  if refused: try again soon")]
    Retry,
    #[strum(to_string = "  if a successor shows: give a grace,")]
    Grace,
    #[strum(to_string = "    then move the call to it")]
    RetireRoute,
    #[strum(to_string = "  if nothing comes: go through others")]
    Relay,
    #[strum(to_string = "  on its result: answer the client")]
    Answer,
    #[strum(to_string = "  at the deadline, or a crash: give up")]
    GiveUp,
    #[strum(to_string = "    a write that has left is unknown")]
    ReportUnknown,
    #[strum(to_string = "on forward: propose it, or refuse")]
    OnForward,
    #[strum(to_string = "run each call’s id only once")]
    RunOnce,

    #[strum(to_string = "resend what a peer has not confirmed,")]
    Resend,
    #[strum(to_string = "  until it says how far it has got")]
    GoQuiet,
    #[strum(to_string = "if I am behind: send learn")]
    SendLearn,
    #[strum(to_string = "on learn: reply with decisions")]
    OnLearn,
    #[strum(to_string = "trade status with the other members")]
    TradeStatus,
    #[strum(to_string = "send a checkpoint to one far behind,")]
    SendCheckpoint,
    #[strum(to_string = "  in an older configuration too")]
    HelpStraggler,
    #[strum(to_string = "on checkpoint:")]
    OnCheckpoint,
    #[strum(to_string = "  ignore it unless it is ahead of me")]
    CheckCheckpoint,
    #[strum(to_string = "  take its store,")]
    TakeStore,
    #[strum(to_string = "  and its clients’ last results")]
    TakeClients,
    #[strum(to_string = "ignore a slot outside my window")]
    IgnoreOutsideWindow,

    #[strum(to_string = "send and apply only what is saved")]
    AwaitSync,
    #[strum(to_string = "now and then: checkpoint, and trim")]
    Checkpoint,
    #[strum(to_string = "on restart: go on from my disk,")]
    Restart,
    #[strum(to_string = "  but never from a wiped one")]
    StayDownIfWiped,

    #[strum(to_string = "start the first members, with no log")]
    Start,
    #[strum(to_string = "let time pass")]
    PassTime,
    #[strum(to_string = "lose an envelope")]
    Lose,
    #[strum(to_string = "copy, delay or hold an envelope")]
    Disturb,
    #[strum(to_string = "cut links, or mend them")]
    Cut,
    #[strum(to_string = "change speeds, losses or the load")]
    SetConditions,
    #[strum(to_string = "pause a machine for a while")]
    Pause,
    #[strum(to_string = "crash a machine, at any point")]
    Crash,
    #[strum(to_string = "wipe a disk")]
    Wipe,
}

impl Line {
    pub fn text(self) -> &'static str {
        <&str>::from(self).trim_start()
    }

    pub fn depth(self) -> usize {
        (<&str>::from(self).len() - self.text().len()) / 2
    }

    /// The rule that is this line: with it off, the line is left out.
    pub fn rule(self) -> Option<Rule> {
        Some(match self {
            Self::OwnBallot => Rule::UniqueBallots,
            Self::CheckPromise => Rule::FreshPromises,
            Self::QuorumsMeet => Rule::IntersectingQuorums,
            Self::AdoptVote => Rule::AdoptVotes,
            Self::AdoptHighest => Rule::AdoptHighestVote,
            Self::CountVote => Rule::CountVotersOnce,
            Self::SavePromise => Rule::SyncPromises,
            Self::NackAccept => Rule::KeepPromises,
            Self::RaisePromise => Rule::VoteRaisesPromise,
            Self::SaveVote => Rule::SyncVotes,
            Self::RefuseProposals => Rule::RefuseWhenSealed,
            Self::Abandon => Rule::AbandonAboveSeal,
            Self::OnlyIfChosen => Rule::DecidedBeforeHandover,
            Self::OnlyWithPrefix => Rule::PrefixBeforeHandover,
            Self::SaveThenErase => Rule::CheckpointBeforeErase,
            Self::Succeed => Rule::QuickSuccession,
            Self::CheckConfiguration => Rule::ConfigurationCheck,
            Self::RevokeByPhaseOne => Rule::RevokeWithPhaseOne,
            Self::StepDown => Rule::StepDown,
            Self::AskFirst => Rule::AskBeforeCampaign,
            Self::BackOff => Rule::BackOff,
            Self::LogReads => Rule::ReadsThroughLog,
            Self::RouteByBallot => Rule::FollowHighestBallot,
            Self::RetireRoute => Rule::RouteRetirement,
            Self::Relay => Rule::RelayCalls,
            Self::ReportUnknown => Rule::UnknownOutcome,
            Self::RunOnce => Rule::Deduplicate,
            Self::GoQuiet => Rule::GoQuiet,
            Self::HelpStraggler => Rule::HelpStragglers,
            Self::CheckCheckpoint => Rule::StartOnce,
            Self::TakeStore => Rule::StateTransfer,
            Self::TakeClients => Rule::ClientsInCheckpoint,
            Self::StayDownIfWiped => Rule::NewIdAfterWipe,
            _ => return None,
        })
    }

    /// In a part that any node has, a line that only the core, or the host of the core, runs.
    pub(super) fn needs_core(self) -> bool {
        matches!(
            self,
            Self::SealPending
                | Self::RefuseProposals
                | Self::Reopen
                | Self::Succeed
                | Self::RouteByBallot
                | Self::Relay
                | Self::Resend
                | Self::GoQuiet
                | Self::SendLearn
                | Self::OnLearn
                | Self::IgnoreOutsideWindow
                | Self::Checkpoint
        )
    }

    /// A detail that would only lengthen the listing while it is not lit.
    pub(super) fn is_aside(self) -> bool {
        matches!(
            self,
            Self::CampaignIfAllowed
                | Self::IgnoreLatePromise
                | Self::NextChunk
                | Self::IgnoreLateVote
                | Self::AlreadyDecided
                | Self::IgnoreNonOwner
                | Self::WithholdPromise
                | Self::IgnoreOutsideWindow
        )
    }
}
