//! The little that a history keeps of every step: enough to filter a run, and to find the few steps
//! that are worth replaying.

use std::ops::Range;

use stopsign_core::{NodeId, Reaction, Slot};
use stopsign_world::catalog::{CallId, Entry};
use stopsign_world::envelope::{Envelope, EnvelopeId, Kind, Message, Payload};
use stopsign_world::event::{Cause, Fact, Record};
use stopsign_world::limits::{MAX_MACHINES, MAX_RECORDED_STEPS, MAX_TIME};
use stopsign_world::time::{Millis, Step};
use stopsign_world::world::World;
use strum::{EnumCount, VariantArray};

/// Summaries are most of a history's size, so they are packed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The time, and above it one more than the index of the machine that it happened on.
    time_and_machine: u32,
    /// Of the run so far, cut short. With it, two runs' summaries differ from where they part.
    digest: u16,
    /// A bit for each machine index: that machine, and the ends of the envelopes concerned.
    involved: u16,
    /// A bit for each kind of envelope that arrived, was lost or was acted on; and two flags.
    kinds: u32,
    marks: u16,
    /// The first such envelope, and when it was sent. Both count from 1.
    envelope: u32,
    sent_in: U24,
    /// One more than the call that was offered, forwarded or replied to.
    call: U24,
    slots: Slots,
}

/// How many kinds of envelope `kinds` has room for, below its flags.
const MOST_KINDS: usize = 30;
const QUIET: u32 = 1 << MOST_KINDS;
const SEVERAL: u32 = QUIET << 1;
/// The bits for a time or a slot, which leave five for a small number above them.
const LOW_BITS: u32 = 27;
const LOW: u32 = (1 << LOW_BITS) - 1;

const _: () = {
    assert!(size_of::<Summary>() <= 32);
    assert!(Kind::VARIANTS.len() < MOST_KINDS, "a kind would collide with the flags");
    assert!(Mark::COUNT <= u16::BITS as usize && MAX_MACHINES <= u16::BITS as usize);
    assert!(MAX_TIME <= LOW && MAX_RECORDED_STEPS < 1 << 24);
};

/// Guests' kinds share the bits that the others leave.
#[inline]
fn bit_of(kind: Kind) -> u32 {
    const OWN: usize = Kind::VARIANTS.len();
    let index = kind.index();
    1 << if index < OWN { index } else { OWN + (index - OWN) % (MOST_KINDS - OWN) }
}

/// A step, or a count of calls. Each call takes a step, so both fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct U24([u8; 3]);

impl U24 {
    fn new(number: u32) -> Self {
        let [low, middle, high, _] = number.to_le_bytes();
        Self([low, middle, high])
    }

    fn get(self) -> u32 {
        let [low, middle, high] = self.0;
        u32::from_le_bytes([low, middle, high, 0])
    }
}

/// Something that a step did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount)]
pub enum Mark {
    Campaigned,
    Promised,
    Elected,
    /// It was outbid, or stepped down of its own accord.
    GaveUpBallot,
    Voted,
    Decided,
    Applied,
    SealChanged,
    Loaded,
    Crashed,
    Wiped,
    Intervened,
    SentPrepare,
    SentAccept,
    SentCommit,
    SentCheckpoint,
}

impl Mark {
    pub(super) fn bit(self) -> u16 {
        1 << self as u16
    }

    /// For the kinds of envelope whose sending a summary remembers.
    pub fn for_sending(kind: Kind) -> Option<Self> {
        match kind {
            Kind::Prepare => Some(Self::SentPrepare),
            Kind::Accept => Some(Self::SentAccept),
            Kind::Commit => Some(Self::SentCommit),
            Kind::Checkpoint => Some(Self::SentCheckpoint),
            _ => None,
        }
    }
}

/// A range, thinned by the remainders that occur in it. Exact while it spans at most 32 slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Slots {
    /// The first slot, and above it the power of two that the range's length is rounded up to.
    range: u32,
    remainders: u32,
}

/// A summary in the making.
struct Draft<'a> {
    world: &'a World,
    summary: Summary,
    first_slot: u32,
    last_slot: u32,
}

impl Summary {
    pub(super) fn of(world: &World) -> Self {
        let summary = Self {
            time_and_machine: world.now(),
            digest: world.digest() as u16,
            kinds: if world.event().is_quiet() { QUIET } else { 0 },
            ..Self::default()
        };
        let mut draft = Draft { world, summary, first_slot: LOW, last_slot: 0 };
        draft.note_event();
        let span = draft.last_slot.saturating_sub(draft.first_slot);
        draft.summary.slots.range =
            (u32::BITS - span.leading_zeros()) << LOW_BITS | draft.first_slot;
        draft.summary
    }

    pub fn time(&self) -> Millis {
        self.time_and_machine & LOW
    }

    pub fn is_quiet(&self) -> bool {
        self.kinds & QUIET != 0
    }

    /// The index of the machine that it happened on.
    pub fn machine_index(&self) -> Option<usize> {
        ((self.time_and_machine >> LOW_BITS) as usize).checked_sub(1)
    }

    pub fn involves(&self, machine_index: usize) -> bool {
        self.involved & 1 << machine_index != 0
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.marks & mark.bit() != 0
    }

    pub fn carries(&self, kind: Kind) -> bool {
        self.kinds & bit_of(kind) != 0
    }

    pub fn touches_several(&self) -> bool {
        self.kinds & SEVERAL != 0
    }

    /// The envelope that arrived or was lost, or the first that was acted on; and the step that
    /// sent it.
    pub fn envelope(&self) -> Option<(EnvelopeId, Step)> {
        (self.envelope != 0).then_some((EnvelopeId(self.envelope), self.sent_in.get()))
    }

    pub fn call(&self) -> Option<CallId> {
        self.call.get().checked_sub(1).map(CallId)
    }

    pub fn concerns(&self, slot: Slot) -> bool {
        self.slots.remainders & 1 << (slot % 32) != 0
            && self.slot_range().is_some_and(|range| range.contains(&slot))
    }

    pub(super) fn marks(&self) -> u16 {
        self.marks
    }

    /// A range with every slot that the step concerns, if there is any.
    pub(super) fn slot_range(&self) -> Option<Range<Slot>> {
        let Slots { range, remainders } = self.slots;
        let first = Slot::from(range & LOW);
        (remainders != 0).then_some(first..first + (1 << (range >> LOW_BITS)))
    }
}

impl Draft<'_> {
    fn note_event(&mut self) {
        let event = self.world.event();
        if let Some(index) = event.machine.and_then(|id| self.world.index_of(id)) {
            self.summary.time_and_machine |= (index as u32 + 1) << LOW_BITS;
            self.summary.involved = 1 << index;
        }
        match event.cause {
            Cause::Arrived(ref envelope)
            | Cause::Queued(ref envelope)
            | Cause::Lost(ref envelope, _) => {
                self.note_envelope(envelope);
            }
            Cause::Handover { from: Some(peer) } => self.involve(peer),
            Cause::Call(call, _) => self.summary.call = U24::new(call.0 + 1),
            Cause::Wipe => self.mark(Mark::Wiped),
            _ => {}
        }
        match event.reaction {
            Reaction::Campaigned | Reaction::BeganRevoking => self.mark(Mark::Campaigned),
            Reaction::Outbid => self.mark(Mark::GaveUpBallot),
            _ => {}
        }
        event.facts.iter().for_each(|fact| self.note_fact(fact));
    }

    fn mark(&mut self, mark: Mark) {
        self.summary.marks |= mark.bit();
    }

    fn note_slot(&mut self, slot: Slot) {
        if let Ok(slot @ 1..=LOW) = u32::try_from(slot) {
            (self.first_slot, self.last_slot) =
                (self.first_slot.min(slot), self.last_slot.max(slot));
            self.summary.slots.remainders |= 1 << (slot % 32);
        }
    }

    fn involve(&mut self, id: NodeId) {
        self.summary.involved |= self.world.index_of(id).map_or(0, |index| 1 << index);
    }

    #[inline]
    fn note_envelope(&mut self, envelope: &Envelope) {
        if self.summary.envelope == 0 {
            (self.summary.envelope, self.summary.sent_in) =
                (envelope.id.0, U24::new(envelope.sent_in));
        } else {
            self.summary.kinds |= SEVERAL;
        }
        self.summary.kinds |= bit_of(envelope.kind());
        self.involve(envelope.from);
        self.involve(envelope.to);
        self.note_slot(envelope.payload.slot().unwrap_or(0));
        if let Payload::Forward(call) | Payload::RelayCall(call) | Payload::Reply(call, _) =
            envelope.payload
        {
            self.summary.call = U24::new(call.0 + 1);
        }
    }

    fn note_fact(&mut self, fact: &Fact) {
        match *fact {
            Fact::Wrote(_, record) | Fact::Buffered(record) => {
                self.note_slot(record.slot().unwrap_or(0));
                match record {
                    Record::Promise { .. } | Record::PromiseAt { .. } => self.mark(Mark::Promised),
                    Record::Vote { .. } => self.mark(Mark::Voted),
                    Record::Chosen { .. } => self.mark(Mark::Decided),
                    Record::Trim { .. } => {}
                }
            }
            Fact::LostWrite(record) | Fact::Syncing(record) => {
                self.note_slot(record.slot().unwrap_or(0))
            }
            Fact::Sent(ref sent) => {
                self.note_slot(sent.payload.slot().unwrap_or(0));
                Mark::for_sending(sent.kind()).into_iter().for_each(|mark| self.mark(mark));
            }
            Fact::Looped(Message::Promise { slot, .. }) => self.note_slot(slot),
            Fact::Touched(ref envelope) => {
                self.mark(Mark::Intervened);
                self.note_envelope(envelope);
            }
            Fact::Applied { slot, entry, .. } => {
                self.mark(Mark::Applied);
                self.note_slot(slot);
                if matches!(entry, Entry::Stop(_)) {
                    self.mark(Mark::SealChanged);
                }
            }
            Fact::Decided { slot, .. } => {
                self.mark(Mark::Decided);
                self.note_slot(slot);
            }
            Fact::SteppedDown(_) => self.mark(Mark::GaveUpBallot),
            Fact::Elected(_) => self.mark(Mark::Elected),
            Fact::SealChanged(_) => self.mark(Mark::SealChanged),
            Fact::Loaded(..) => self.mark(Mark::Loaded),
            Fact::Crashed(_) => self.mark(Mark::Crashed),
            _ => {}
        }
    }
}
