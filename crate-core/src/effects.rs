use crate::{Envelope, Error, NodeId, Reaction, Record, Slot};

/// The `CAPACITY` that [`Effects`] needs for a node of these sizes. A smaller one does not compile.
pub const fn effects_capacity(members: usize, window: usize, chunk: usize) -> usize {
    // A chunk's worth to every member with a heartbeat or `prepare` and a `learn` each; or a whole
    // window, which a pass-through can lengthen by a chunk.
    let to_everyone = (members + 1) * (chunk + 2);
    let whole_window = window + chunk + 2;
    if to_everyone > whole_window { to_everyone } else { whole_window }
}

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

/// Room for the results of one call. One buffer serves any number of nodes and calls.
pub struct Effects<E, const CAPACITY: usize = { effects_capacity(7, 256, 64) }> {
    writes: heapless::Vec<Record<E>, CAPACITY>,
    messages: heapless::Vec<Envelope<E>, CAPACITY>,
    released: heapless::Vec<Released<E>, CAPACITY>,
    announced: heapless::Vec<Released<E>, CAPACITY>,
    pub(crate) request: Option<ServeRange>,
    pub(crate) reaction: Reaction,
    /// The latest slot released by this call was never stored in the window.
    pub(crate) just_passed_through: bool,
}

impl<E, const CAPACITY: usize> Effects<E, CAPACITY> {
    /// An empty buffer.
    pub const fn new() -> Self {
        Self {
            writes: heapless::Vec::new(),
            messages: heapless::Vec::new(),
            released: heapless::Vec::new(),
            announced: heapless::Vec::new(),
            request: None,
            reaction: Reaction::Idle,
            just_passed_through: false,
        }
    }

    /// Starts a call. Nothing of the previous one is left, so a refusal comes with empty lists.
    #[inline]
    pub(crate) fn open(&mut self) {
        self.writes.clear();
        self.messages.clear();
        self.released.clear();
        self.announced.clear();
        (self.request, self.reaction, self.just_passed_through) = (None, Reaction::Idle, false);
    }

    #[inline]
    pub(crate) fn write(&mut self, record: Record<E>) {
        push(&mut self.writes, record);
    }

    #[inline]
    pub(crate) fn send(&mut self, envelope: Envelope<E>) {
        push(&mut self.messages, envelope);
    }

    #[inline]
    pub(crate) fn release(&mut self, slot: Slot, value: E) {
        push(&mut self.released, Released { slot, value });
    }

    #[inline]
    pub(crate) fn announce(&mut self, slot: Slot, value: E) {
        push(&mut self.announced, Released { slot, value });
    }

    /// Ends a call, or a part of one, by naming the rule that did.
    #[inline]
    pub(crate) fn conclude(&mut self, reaction: Reaction) -> Result<(), Error> {
        self.reaction = reaction;
        Ok(())
    }

    #[inline]
    pub(crate) fn close<T>(&self, outcome: Result<T, Error>) -> Batch<'_, E, T> {
        let output = Output {
            outcome,
            reaction: self.reaction,
            messages: &self.messages,
            released: &self.released,
            announced: &self.announced,
            request: self.request,
        };
        Batch { writes: &self.writes, output }
    }
}

impl<E, const CAPACITY: usize> Default for Effects<E, CAPACITY> {
    fn default() -> Self {
        Self::new()
    }
}

#[inline]
fn push<T, const CAPACITY: usize>(list: &mut heapless::Vec<T, CAPACITY>, item: T) {
    assert!(list.push(item).is_ok(), "effects_capacity bounds every call");
}

/// The result of a call, before its writes are safe. A failed call may have effects too, so handle
/// every batch alike.
#[must_use = "the node has changed: journal the writes, then confirm them"]
pub struct Batch<'a, E, T = ()> {
    writes: &'a [Record<E>],
    output: Output<'a, E, T>,
}

impl<'a, E, T> Batch<'a, E, T> {
    /// What must be on stable storage, in this order, before anything leaves or the node is called
    /// again.
    pub fn writes(&self) -> &'a [Record<E>] {
        self.writes
    }

    /// The host's word that the writes are safe.
    pub fn confirm_durable(self) -> Output<'a, E, T> {
        self.output
    }
}

/// The result of a call whose writes are safe.
#[non_exhaustive]
pub struct Output<'a, E, T = ()> {
    /// The call's status.
    pub outcome: Result<T, Error>,
    /// The rule that decided the call.
    pub reaction: Reaction,
    /// Envelopes to deliver, those to the node itself included.
    pub messages: &'a [Envelope<E>],
    /// Entries to apply, in slot order with no gaps, and none above a stop sign.
    pub released: &'a [Released<E>],
    /// The decisions that `messages` announces to all peers, for the host to pass to learners.
    pub announced: &'a [Released<E>],
    /// History that only the host can still supply.
    pub request: Option<ServeRange>,
}
