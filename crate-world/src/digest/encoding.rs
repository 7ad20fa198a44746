//! How events go into the digest: each variant's tag, and each type's fields in order.
//!
//! Changing a line here changes the digest of stored runs. Give a new variant a new tag.

use stopsign_core::{Ballot, Error, NodeId, Quorums, Reaction, Scope, Seal, SlotState};

use super::mixer::{Digest, Digestible};
use crate::action::{CrashPlan, CrashPoint, Cut, Intervention, Reconfiguration};
use crate::catalog::{CallId, CallState, ConfigurationKey, Datum, Entry, Key, Request, Word};
use crate::check::Check;
use crate::condition::{Condition, Links, Share};
use crate::configuration::{Configuration, Mode};
use crate::envelope::{Envelope, EnvelopeId, Kind, Message, Pattern, Payload};
use crate::event::{
    CallMoment, Cause, Event, Fact, Instruction, Loss, Mismatch, Record, Refusal, Resignation,
    Route, Source,
};
use crate::guest::{Body, Exchange};
use crate::kind::GuestKind;
use crate::rule::Rules;
use crate::store::{Effect, State};

macro_rules! variants {
    ($($name:ty {
        $($tag:literal: $variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)?
    })*) => {$(
        impl Digestible for $name {
            #[inline]
            fn add_to(&self, digest: &mut Digest) {
                match self {$(
                    Self::$variant $(($($item),*))? $({ $($field,)* .. })? => {
                        digest.add_word($tag);
                        $($($item.add_to(digest);)*)?
                        $($($field.add_to(digest);)*)?
                    }
                )*}
            }
        }
    )*};
}

macro_rules! fields {
    ($($name:ty { $($field:tt),* })*) => {$(
        impl Digestible for $name {
            #[inline]
            fn add_to(&self, digest: &mut Digest) {
                $(self.$field.add_to(digest);)*
            }
        }
    )*};
}

fields! {
    Event { step, time, machine, cause, reaction, refusal, facts }
    // Its contents go in once, when it is sent.
    Envelope { id }
    // The digest has seen every step that made the contents.
    State { configuration, applied }
    Reconfiguration { voters, learners, configuration, mode, quorums, metadata }
    Pattern { name, kind, from, to, slot, configuration }
    ConfigurationKey { id, index }
    CrashPlan { point, in_handover }
    Route { configuration, to }
    // What comes of its answer goes in as facts.
    Exchange { count }
    Quorums { read, write }
    Links { from, to }
    Ballot { 0 }
    Share { 0 }
    CallId { 0 }
    EnvelopeId { 0 }
    Key { 0 }
    NodeId { 0 }
    Word { 0 }
}

impl Digestible for Body {
    fn add_to(&self, digest: &mut Digest) {
        self.json.add_to(digest);
    }
}

impl Digestible for GuestKind {
    fn add_to(&self, digest: &mut Digest) {
        Kind::Guest(*self).name().add_to(digest);
    }
}

impl Digestible for Mismatch {
    fn add_to(&self, digest: &mut Digest) {
        self.path.as_str().add_to(digest);
    }
}

/// The rules of format 2 are left out, so that a run in which they play no part keeps its digest.
impl Digestible for Rules {
    fn add_to(&self, digest: &mut Digest) {
        (self.off & !Self::FORMAT_1.off).add_to(digest);
    }
}

impl Digestible for Configuration {
    fn add_to(&self, digest: &mut Digest) {
        (self.id, (self.voters(), self.membership.quorums())).add_to(digest);
        (&self.learners, (self.mode, &self.metadata)).add_to(digest);
        self.proposers.iter().for_each(|proposer| proposer.add_to(digest));
    }
}

variants! {
    Condition {
        0: Latency(links, range), 1: Loss(links, share), 2: Disk(id, time), 3: Timeout(range),
        4: Clients(ids, every), 5: ClientsOff,
    }
    Cause {
        0: Start, 1: Clock, 2: Tick, 3: StuckLeader, 4: StatusTimer, 5: Arrived(envelope),
        6: Lost(envelope, loss), 7: Intervened(intervention), 8: Cut(cut), 9: Healed, 10: Campaign,
        11: Propose(entry), 12: Reconfigure(next), 13: Handover { from }, 14: Call(call, moment),
        15: Crash, 16: ArmCrash(plan), 17: Restart, 18: Wipe, 19: Trim,
        20: Instructed(instruction),
        21: Succession,
        30: Unblocked(cut), 31: Set(condition), 32: Pause, 33: Resume, 34: Queued(envelope),
        35: Synced,
    }
    Instruction {
        0: ProposeBatch(count), 1: Reconnect(peer), 2: CatchUp(peer, slot), 3: RaiseFloor(slot),
        4: Trim(slot), 5: AllowCampaigns, 6: ForbidCampaigns,
    }
    Fact {
        0: Wrote(configuration, record), 1: Buffered(record), 2: LostWrite(record),
        3: Sent(envelope), 4: Looped(message), 5: Touched(envelope), 6: Unparked(envelope),
        7: Proposed { slot, entry }, 8: Elected(ballot), 9: SealChanged(seal),
        10: Applied { configuration, slot, entry, effect }, 11: Checkpointed(slot),
        12: Loaded(state, source), 13: Crashed(point), 14: Appeared(id), 15: Offered(call, route),
        16: CallRefused(call, error), 17: GraceStarted(call, route), 18: GraceCancelled(call),
        19: RouteRetired(call, route), 20: CallEnded(call, state),
        21: Chosen { configuration, slot, ballot, entry }, 22: Violated(check),
        23: HistoryWanted { peer, first }, 24: Differs(mismatch),
        25: SteppedDown(reason), 26: PassedOn(call, route),
        40: Syncing(record), 41: Withheld(to, payload), 42: AwaitsSync { until },
        43: TurnedAway(call),
        50: Answered(exchange), 51: Saved(exchange), 52: LostSave(exchange),
        53: Decided { configuration, slot, entry }, 54: Flooded,
    }
    Resignation { 0: NoQuorum, 1: NothingChosen }
    CallMoment {
        0: Opened, 1: RouteFound, 2: Retry, 3: Silence, 4: GraceEnded, 5: Deadline,
        6: Relay, 7: Resumed,
    }
    Loss { 0: Cut, 1: ReceiverDown, 2: Chance, 3: Overflow }
    Source { 0: Disk, 1: Handover, 2: Entered { from, left }, 3: CaughtUp { from } }
    Refusal { 0: Core(error), 1: NotDecided, 2: UnknownNode }
    Payload {
        0: Core(message), 1: Status { applied, wants_reply }, 2: Checkpoint(state),
        3: Forward(call), 4: Reply(call, result),
        5: PreVote { asked_at }, 6: PreVoteReply { asked_at, stands_by, promised },
        7: HeartbeatAck { ballot, prefix }, 8: CommitAck { prefix }, 9: RelayCall(call),
        10: Guest { body },
    }
    Kind {
        0: Prepare, 1: Promise, 2: PromiseRange, 3: Accept, 4: Accepted, 5: Commit, 6: Learn,
        7: Nack, 8: Heartbeat, 9: Status, 10: Checkpoint, 11: Forward, 12: Reply,
        13: PreVote, 14: PreVoteReply, 15: HeartbeatAck, 16: CommitAck, 17: RelayCall,
        18: Guest(kind),
    }
    Entry { 0: Noop, 1: Value(word), 2: Call(call), 3: Stop(configuration) }
    Datum { 0: Nothing, 1: Number(number), 2: Text(word, number) }
    Request { 0: Put(text), 1: Get, 2: Add(number) }
    CallState { 0: Pending, 1: Ok(datum), 2: Unknown, 3: Unavailable }
    Intervention {
        0: Drop, 1: Duplicate, 2: Delay(time), 3: Hold { name, until_handover }, 4: Release,
    }
    Cut { 0: Block(pattern), 1: Partition(groups), 2: Isolate(id) }
    CrashPoint { 0: BeforeSync, 1: BeforeSend }
    Effect {
        0: None, 1: Read(datum), 2: Wrote { key, before, after }, 3: Repeated(datum), 4: Outdated,
    }
    Mode { 0: Leader, 1: Rotating }
    Check {
        0: Agreement, 1: Learned, 2: OneLog, 3: Seal, 4: Successor, 5: State, 6: Once,
        7: Linearizable, 8: NoConflict, 9: NoError, 10: NoFlood,
    }
}

variants! {
    Message {
        0: Prepare { ballot, first, last, scope }, 1: Promise { ballot, slot, vote, state, value },
        2: PromiseRange { ballot, first, last, reported, more, decided_through, trim_id, trim_slot },
        3: Accept { ballot, slot, value }, 4: Accepted { ballot, slot, decided_through },
        5: Commit { slot, value }, 6: Learn { from_slot, count },
        7: Nack { rejected, promised, slot, decided_through },
        8: Heartbeat { ballot, decided_through },
    }
    Record {
        0: Promise { ballot }, 1: PromiseAt { ballot, slot }, 2: Vote { ballot, slot, value },
        3: Chosen { slot, value }, 4: Trim { trim_id, trim_slot },
    }
    Scope { 0: Global, 1: Bounded }
    SlotState { 0: Empty, 1: Voted, 2: Chosen }
    Seal { 0: Open, 1: Pending, 2: Decided }
    Reaction {
        0: Idle, 1: Campaigned, 2: BeganRevoking, 3: Promised, 4: WithheldPromise, 5: KeptPromise,
        6: Gathered, 7: IgnoredStale, 8: NextChunk, 9: AwaitsWindow, 10: Elected, 11: Revoked,
        12: Outbid, 13: Proposed, 14: Voted, 15: RepeatedVote, 16: AlreadyDecided,
        17: OutsideWindow, 18: NotOwner, 19: Counted { votes }, 20: ReachedQuorum, 21: Learned,
        22: Served, 23: Followed, 24: Asked, 25: SentHeartbeats, 26: Resent, 27: Resubmitted,
        28: Skipped,
        29: TimedOut,
    }
    Error {
        0: EmptyMembership, 1: TooManyMembers, 2: InvalidNodeId, 3: DuplicateNodeId,
        4: InvalidReadQuorum, 5: InvalidWriteQuorum, 6: NonIntersectingQuorums, 7: NotMember,
        8: WrongRecipient, 9: InvalidPeer, 10: InvalidSlot, 11: NotVoter, 12: NotLearner,
        13: LearnerIsVoter, 14: LearnerMessageForbidden, 15: ConfigurationMismatch, 16: NotLeader,
        17: LeaderCatchingUp, 18: WindowFull, 19: WindowOverrun, 20: Trimmed, 21: EmptyBatch,
        22: BatchTooLarge, 23: CampaignDisabled, 24: InvalidPromise, 25: MissingProposedValue,
        26: ConflictingValue, 27: ConflictingCommit, 28: ConflictingChosenValue, 29: TrimRegression,
        30: InvalidConfigurationId, 31: ConfigurationIdRegression, 32: MetadataTooLarge,
        33: LogSealed, 34: GlobalSlotExhausted, 35: BallotExhausted, 36: BallotTooLow,
    }
}
