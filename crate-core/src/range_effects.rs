//! The results of a call on a range of slots.

use core::ops::{Deref, DerefMut, Range};

use crate::{
    Batch, Effects, Envelope, Error, Head, LogEntry, Ranged, Reaction, Record, Released,
    ServeRange, Tail, effects_capacity,
};

/// The places of the lists in [`Stretch::heads`], which are those of `Lists::lengths`.
const WRITES: usize = 0;
const MESSAGES: usize = 1;
const RELEASED: usize = 2;
const ANNOUNCED: usize = 3;

/// An [`Effects`] with room for the tails of ranges. It serves the other calls too.
pub struct RangeEffects<E: LogEntry, const CAPACITY: usize = { effects_capacity(7, 256, 64) }> {
    pub(crate) heads: Effects<E, CAPACITY>,
    pub(crate) stretches: heapless::Vec<Stretch, CAPACITY>,
    pub(crate) commands: heapless::Vec<E::Command, CAPACITY>,
}

/// Slots that fared just as the one before them.
pub(crate) struct Stretch {
    /// Where that slot's effects begin and end in each list.
    pub heads: Range<[usize; 4]>,
    pub slots: u32,
    pub commands: Range<usize>,
}

impl<E: LogEntry, const CAPACITY: usize> RangeEffects<E, CAPACITY> {
    /// An empty buffer.
    pub const fn new() -> Self {
        Self {
            heads: Effects::new(),
            stretches: heapless::Vec::new(),
            commands: heapless::Vec::new(),
        }
    }
}

impl<E: LogEntry, const CAPACITY: usize> Default for RangeEffects<E, CAPACITY> {
    fn default() -> Self {
        Self::new()
    }
}

impl<E: LogEntry, const CAPACITY: usize> Deref for RangeEffects<E, CAPACITY> {
    type Target = Effects<E, CAPACITY>;

    fn deref(&self) -> &Self::Target {
        &self.heads
    }
}

impl<E: LogEntry, const CAPACITY: usize> DerefMut for RangeEffects<E, CAPACITY> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.heads
    }
}

/// A [`Batch`] of ranges. Any batch converts into one, so a host needs one way to finish a call.
#[must_use = "the node has changed: journal the writes, then confirm them"]
pub struct RangeBatch<'a, E: LogEntry, T = ()> {
    writes: Ranges<'a, Record<E>, E::Command>,
    output: RangeOutput<'a, E, T>,
}

impl<'a, E: LogEntry, T> RangeBatch<'a, E, T> {
    #[inline(always)]
    pub(crate) fn new(
        heads: Batch<'a, E, T>,
        stretches: &'a [Stretch],
        commands: &'a [E::Command],
    ) -> Self {
        let (writes, output) = (heads.writes(), heads.confirm_durable());
        let output = RangeOutput {
            outcome: output.outcome,
            reaction: output.reaction,
            messages: Ranges::new(MESSAGES, output.messages, stretches, commands),
            released: Ranges::new(RELEASED, output.released, stretches, commands),
            announced: Ranges::new(ANNOUNCED, output.announced, stretches, commands),
            request: output.request,
        };
        Self { writes: Ranges::new(WRITES, writes, stretches, commands), output }
    }

    /// What must be on stable storage, in this order, before anything leaves or the node is called
    /// again.
    pub fn writes(&self) -> Ranges<'a, Record<E>, E::Command> {
        self.writes.clone()
    }

    /// The host's word that the writes are safe.
    pub fn confirm_durable(self) -> RangeOutput<'a, E, T> {
        self.output
    }
}

impl<'a, E: LogEntry, T> From<Batch<'a, E, T>> for RangeBatch<'a, E, T> {
    fn from(batch: Batch<'a, E, T>) -> Self {
        Self::new(batch, &[], &[])
    }
}

/// An [`Output`](crate::Output) of ranges.
#[non_exhaustive]
pub struct RangeOutput<'a, E: LogEntry, T = ()> {
    /// The call's status: the first error of any slot.
    pub outcome: Result<T, Error>,
    /// The rule that decided the last slot.
    pub reaction: Reaction,
    /// Envelopes to deliver, those to the node itself included.
    pub messages: Ranges<'a, Envelope<E>, E::Command>,
    /// Entries to apply, in slot order with no gaps, and none above a stop sign.
    pub released: Ranges<'a, Released<E>, E::Command>,
    /// The decisions that `messages` announces to all peers, for the host to pass to learners.
    pub announced: Ranges<'a, Released<E>, E::Command>,
    /// History that only the host can still supply.
    pub request: Option<ServeRange>,
}

/// Iterates over one list of a call's results.
pub struct Ranges<'a, T, C> {
    /// Its place in [`Stretch::heads`].
    list: usize,
    heads: &'a [T],
    next: usize,
    stretches: &'a [Stretch],
    commands: &'a [C],
}

impl<'a, T, C> Ranges<'a, T, C> {
    fn new(list: usize, heads: &'a [T], stretches: &'a [Stretch], commands: &'a [C]) -> Self {
        Self { list, heads, next: 0, stretches, commands }
    }
}

impl<T, C> Clone for Ranges<'_, T, C> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<'a, T: Head, C> Iterator for Ranges<'a, T, C> {
    type Item = Ranged<&'a T, &'a [C]>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (index, head) = (self.next, self.heads.get(self.next)?);
        self.next += 1;
        while self.stretches.first().is_some_and(|past| past.heads.end[self.list] <= index) {
            self.stretches = &self.stretches[1..];
        }
        let own = self.stretches.first().filter(|next| next.heads.start[self.list] <= index);
        let tail = own.map_or(Tail::None, |stretch| match head.subject() {
            Some((_, Some(_))) => Tail::Commands(&self.commands[stretch.commands.clone()]),
            _ => Tail::Slots(stretch.slots),
        });
        Some(Ranged { head, tail })
    }
}
