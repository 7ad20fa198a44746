//! Where a call puts its effects.

use crate::{Envelope, Error, LogEntry, NodeId, Reaction, Record, Slot};

/// A decided entry and its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Released<E> {
    /// Its slot.
    pub slot: Slot,
    /// The entry.
    pub value: E,
}

/// A peer wants slots at or below the floor. The host answers from its own history or state image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ServeRange {
    /// Who asked.
    pub peer: NodeId,
    /// The first slot wanted.
    pub first: Slot,
    /// How many.
    pub count: u64,
}

/// A host's own lists, for [`Node::propose_into`](crate::Node::propose_into) and
/// [`Node::step_into`](crate::Node::step_into) to fill with no [`Effects`](crate::Effects) between.
///
/// Nothing then holds the host to the order that a [`Batch`](crate::Batch) does. **It must not send,
/// apply, announce or serve anything before the call has returned and every record so far is on
/// stable storage.** One sync may cover many calls.
///
/// ```
/// use stopsign_core::*;
///
/// #[derive(Default)]
/// struct Pending {
///     records: Vec<Record<Entry<u64>>>,
///     envelopes: Vec<Envelope<Entry<u64>>>,
///     entries: Vec<Released<Entry<u64>>>,
///     requests: Vec<ServeRange>,
/// }
///
/// impl Sink<Entry<u64>> for Pending {
///     fn write(&mut self, record: Record<Entry<u64>>) {
///         self.records.push(record);
///     }
///     fn send(&mut self, envelope: Envelope<Entry<u64>>) {
///         self.envelopes.push(envelope);
///     }
///     fn release(&mut self, entry: Released<Entry<u64>>) {
///         self.entries.push(entry);
///     }
///     fn serve(&mut self, request: ServeRange) {
///         self.requests.push(request);
///     }
/// }
///
/// let (id, mut pending) = (NodeId(1), Pending::default());
/// let settings = Settings::voter(id, ConfigurationId(1), Membership::new(&[id])?)?;
/// let mut node: Node<Entry<u64>> = Node::new(settings);
/// node.campaign(&mut Effects::<_>::new()).pour_into(&mut pending)?;
/// while !pending.envelopes.is_empty() {
///     // A real host syncs `pending.records` here.
///     for envelope in std::mem::take(&mut pending.envelopes) {
///         node.step_into(&envelope, &mut pending)?;
///     }
/// }
/// let slot = node.propose_into(7, &mut pending)?;
/// assert_eq!(pending.entries, [Released { slot, value: Entry::Command(7) }]);
/// # Ok::<(), Error>(())
/// ```
pub trait Sink<E> {
    /// Takes a record to journal, after the earlier ones.
    fn write(&mut self, record: Record<E>);
    /// Takes an envelope to deliver, which may be to the node itself.
    fn send(&mut self, envelope: Envelope<E>);
    /// Takes an entry to apply. They come in slot order with no gaps, and none above a stop sign.
    fn release(&mut self, entry: Released<E>);
    /// Takes a decision that is being sent to all peers, to pass on to any learners.
    fn announce(&mut self, _decision: Released<E>) {}
    /// Takes a request for history that only the host can still supply.
    fn serve(&mut self, request: ServeRange);
}

impl<E, S: Sink<E>> Sink<E> for &mut S {
    #[inline]
    fn write(&mut self, record: Record<E>) {
        S::write(self, record);
    }

    #[inline]
    fn send(&mut self, envelope: Envelope<E>) {
        S::send(self, envelope);
    }

    #[inline]
    fn release(&mut self, entry: Released<E>) {
        S::release(self, entry);
    }

    #[inline]
    fn announce(&mut self, decision: Released<E>) {
        S::announce(self, decision);
    }

    fn serve(&mut self, request: ServeRange) {
        S::serve(self, request);
    }
}

/// A call in progress.
pub(crate) struct Call<S> {
    pub sink: S,
    pub reaction: Reaction,
    /// The latest slot released by this call was never stored in the window.
    pub just_passed_through: bool,
}

/// An effect that carries a value is made round its clone: see [`LogEntry::with_clone`].
impl<S> Call<S> {
    pub const fn new(sink: S) -> Self {
        Self { sink, reaction: Reaction::Idle, just_passed_through: false }
    }

    /// Begins another call with the same sink.
    pub fn begin(&mut self) {
        (self.reaction, self.just_passed_through) = (Reaction::Idle, false);
    }

    #[inline]
    pub fn write<E>(&mut self, record: Record<E>)
    where
        S: Sink<E>,
    {
        self.sink.write(record);
    }

    #[inline(always)]
    pub fn write_value<E: LogEntry>(&mut self, value: &E, record: impl FnOnce(E) -> Record<E>)
    where
        S: Sink<E>,
    {
        value.with_clone(
            #[inline(always)]
            move |value| self.sink.write(record(value)),
        );
    }

    #[inline(always)]
    pub fn send_value<E: LogEntry>(&mut self, value: &E, envelope: impl FnOnce(E) -> Envelope<E>)
    where
        S: Sink<E>,
    {
        value.with_clone(
            #[inline(always)]
            move |value| self.sink.send(envelope(value)),
        );
    }

    #[inline(always)]
    pub fn release<E: LogEntry>(&mut self, slot: Slot, value: &E)
    where
        S: Sink<E>,
    {
        value.with_clone(
            #[inline(always)]
            move |value| self.sink.release(Released { slot, value }),
        );
    }

    #[inline(always)]
    pub fn announce<E: LogEntry>(&mut self, slot: Slot, value: &E)
    where
        S: Sink<E>,
    {
        value.with_clone(
            #[inline(always)]
            move |value| self.sink.announce(Released { slot, value }),
        );
    }

    /// Ends a call, or a part of one, by naming the rule that did.
    #[inline(always)]
    pub fn conclude(&mut self, reaction: Reaction) -> Result<(), Error> {
        self.reaction = reaction;
        Ok(())
    }
}
