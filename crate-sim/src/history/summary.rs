//! The little that a history keeps of every step: enough to filter a run, and to find the few steps
//! that are worth replaying.

use stopsign_core::{NodeId, Reaction, Slot};

use crate::catalog::{CallId, Entry};
use crate::envelope::{Envelope, EnvelopeId, Kind, Message, Payload};
use crate::event::{Cause, Fact, Record};
use crate::time::{Millis, Step};
use crate::world::World;

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    pub time: Millis,
    /// Of the run so far, cut short. It tells where two runs part.
    pub(super) digest: u32,
    pub is_quiet: bool,
    /// One more than the place of the machine that it happened on.
    place: u8,
    /// A bit for each place: that machine, and the ends of the envelopes concerned.
    involved: u16,
    /// A bit for each kind of envelope that arrived, was lost or was meddled with.
    kinds: u16,
    marks: u16,
    /// The first such envelope, and when it was sent. Both count from 1.
    envelope: u32,
    sent_in: Step,
    /// One more than the call that was offered, forwarded or replied to.
    call: u32,
    slots: Slots,
}

/// In `kinds`, above those of the kinds.
const SEVERAL: u16 = 1 << 15;

const _: () = assert!(size_of::<Summary>() <= 40);

/// Something that a step did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Campaigned,
    Promised,
    Elected,
    Outbid,
    Voted,
    Decided,
    Applied,
    SealChanged,
    Loaded,
    Crashed,
    Wiped,
    Meddled,
    SentPrepare,
    SentAccept,
    SentCommit,
    SentCheckpoint,
}

impl Mark {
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
#[derive(Clone, Copy, Debug, Default)]
struct Slots {
    first: u32,
    last: u32,
    remainders: u32,
}

impl Slots {
    fn add(&mut self, slot: Slot) {
        if let Ok(slot @ 1..) = u32::try_from(slot) {
            self.first = if self.first == 0 { slot } else { self.first.min(slot) };
            self.last = self.last.max(slot);
            self.remainders |= 1 << (slot % 32);
        }
    }
}

impl Summary {
    pub(super) fn of(world: &World) -> Self {
        let event = world.event();
        let mut summary = Self {
            time: world.now(),
            digest: world.digest() as u32,
            is_quiet: event.is_quiet(),
            ..Self::default()
        };
        if let Some(place) = event.machine.and_then(|id| world.place_of(id)) {
            (summary.place, summary.involved) = (place as u8 + 1, 1 << place);
        }
        match event.cause {
            Cause::Arrived(ref envelope) | Cause::Lost(ref envelope, _) => {
                summary.note_envelope(envelope, world);
            }
            Cause::Handover { from: Some(peer) } => summary.involve(peer, world),
            Cause::Call(call, _) => summary.call = call.0 + 1,
            Cause::Wipe => summary.mark(Mark::Wiped),
            _ => {}
        }
        match event.reaction {
            Reaction::Campaigned | Reaction::BeganRevoking => summary.mark(Mark::Campaigned),
            Reaction::Outbid => summary.mark(Mark::Outbid),
            _ => {}
        }
        event.facts.iter().for_each(|fact| summary.note_fact(fact, world));
        summary
    }

    fn mark(&mut self, mark: Mark) {
        self.marks |= 1 << mark as u16;
    }

    fn involve(&mut self, id: NodeId, world: &World) {
        self.involved |= world.place_of(id).map_or(0, |place| 1 << place);
    }

    fn note_envelope(&mut self, envelope: &Envelope, world: &World) {
        if self.envelope == 0 {
            (self.envelope, self.sent_in) = (envelope.id.0, envelope.sent_in);
        } else {
            self.kinds |= SEVERAL;
        }
        self.kinds |= 1 << envelope.kind() as u16;
        self.involve(envelope.from, world);
        self.involve(envelope.to, world);
        self.slots.add(envelope.payload.slot().unwrap_or(0));
        if let Payload::Forward(call) | Payload::Reply(call, _) = envelope.payload {
            self.call = call.0 + 1;
        }
    }

    fn note_fact(&mut self, fact: &Fact, world: &World) {
        match *fact {
            Fact::Wrote(_, record) | Fact::Buffered(record) => {
                self.slots.add(record.slot().unwrap_or(0));
                match record {
                    Record::Promise { .. } | Record::PromiseAt { .. } => self.mark(Mark::Promised),
                    Record::Vote { .. } => self.mark(Mark::Voted),
                    Record::Chosen { .. } => self.mark(Mark::Decided),
                    Record::Trim { .. } => {}
                }
            }
            Fact::LostWrite(record) => self.slots.add(record.slot().unwrap_or(0)),
            Fact::Sent(ref sent) => {
                self.slots.add(sent.payload.slot().unwrap_or(0));
                Mark::for_sending(sent.kind()).into_iter().for_each(|mark| self.mark(mark));
            }
            Fact::Looped(Message::Promise { slot, .. }) => self.slots.add(slot),
            Fact::Touched(ref envelope) => {
                self.mark(Mark::Meddled);
                self.note_envelope(envelope, world);
            }
            Fact::Applied { slot, entry, .. } => {
                self.mark(Mark::Applied);
                self.slots.add(slot);
                if matches!(entry, Entry::Stop(_)) {
                    self.mark(Mark::SealChanged);
                }
            }
            Fact::Elected(_) => self.mark(Mark::Elected),
            Fact::SealChanged(_) => self.mark(Mark::SealChanged),
            Fact::Loaded(..) => self.mark(Mark::Loaded),
            Fact::Crashed(_) => self.mark(Mark::Crashed),
            _ => {}
        }
    }

    /// The place of the machine that it happened on.
    pub(crate) fn place(&self) -> Option<usize> {
        usize::from(self.place).checked_sub(1)
    }

    pub(crate) fn involves(&self, place: usize) -> bool {
        self.involved & 1 << place != 0
    }

    pub(crate) fn has(&self, mark: Mark) -> bool {
        self.marks & 1 << mark as u16 != 0
    }

    pub(crate) fn carries(&self, kind: Kind) -> bool {
        self.kinds & 1 << kind as u16 != 0
    }

    pub(crate) fn touches_several(&self) -> bool {
        self.kinds & SEVERAL != 0
    }

    /// The envelope that arrived or was lost, or the first that was meddled with; and the step that
    /// sent it.
    pub(crate) fn envelope(&self) -> Option<(EnvelopeId, Step)> {
        (self.envelope != 0).then_some((EnvelopeId(self.envelope), self.sent_in))
    }

    pub(crate) fn call(&self) -> Option<CallId> {
        self.call.checked_sub(1).map(CallId)
    }

    pub(crate) fn concerns(&self, slot: Slot) -> bool {
        let Slots { first, last, remainders } = self.slots;
        (first.into()..=last.into()).contains(&slot) && remainders & 1 << (slot % 32) != 0
    }
}
