use crate::sink::Call;
use crate::{Envelope, Error, Reaction, Record, Released, ServeRange, Sink};

/// The `CAPACITY` that [`Effects`] needs for a node of these sizes. A smaller one does not compile.
pub const fn effects_capacity(members: usize, window: usize, chunk: usize) -> usize {
    // A chunk's worth to every member with a heartbeat or `prepare` and a `learn` each; or a whole
    // window, which a pass-through can lengthen by a chunk.
    let to_everyone = (members + 1) * (chunk + 2);
    let whole_window = window + chunk + 2;
    if to_everyone > whole_window { to_everyone } else { whole_window }
}

/// Room for the results of one call. One buffer serves any number of nodes and calls.
pub struct Effects<E, const CAPACITY: usize = { effects_capacity(7, 256, 64) }> {
    writes: heapless::Vec<Record<E>, CAPACITY>,
    messages: heapless::Vec<Envelope<E>, CAPACITY>,
    released: heapless::Vec<Released<E>, CAPACITY>,
    announced: heapless::Vec<Released<E>, CAPACITY>,
    request: Option<ServeRange>,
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
        }
    }

    /// Starts a call. Nothing of the previous one is left, so a refusal comes with empty lists.
    #[inline]
    pub(crate) fn open(&mut self) -> Call<Lists<'_, E, CAPACITY>> {
        self.writes.clear();
        self.messages.clear();
        self.released.clear();
        self.announced.clear();
        self.request = None;
        Call::new(Lists(self))
    }

    #[inline]
    pub(crate) fn close<T>(
        &self,
        outcome: Result<T, Error>,
        reaction: Reaction,
    ) -> Batch<'_, E, T> {
        let Self { ref writes, ref messages, ref released, ref announced, request } = *self;
        Batch {
            writes,
            output: Output { outcome, reaction, messages, released, announced, request },
        }
    }
}

/// The [`Effects`] of a call in progress, which only a node may fill.
pub(crate) struct Lists<'a, E, const CAPACITY: usize>(&'a mut Effects<E, CAPACITY>);

impl<E, const CAPACITY: usize> Lists<'_, E, CAPACITY> {
    /// Of the writes, messages, releases and announcements.
    pub fn lengths(&self) -> [usize; 4] {
        [self.0.writes.len(), self.0.messages.len(), self.0.released.len(), self.0.announced.len()]
    }
}

impl<E, const CAPACITY: usize> Sink<E> for Lists<'_, E, CAPACITY> {
    #[inline]
    fn write(&mut self, record: Record<E>) {
        push(&mut self.0.writes, record);
    }

    #[inline]
    fn send(&mut self, envelope: Envelope<E>) {
        push(&mut self.0.messages, envelope);
    }

    #[inline]
    fn release(&mut self, entry: Released<E>) {
        push(&mut self.0.released, entry);
    }

    #[inline]
    fn announce(&mut self, decision: Released<E>) {
        push(&mut self.0.announced, decision);
    }

    fn serve(&mut self, request: ServeRange) {
        self.0.request = Some(request);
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

    /// Hands all its effects to `sink`, which then answers for their order, and returns its status.
    pub fn pour_into(self, sink: &mut impl Sink<E>) -> Result<T, Error>
    where
        E: Clone,
    {
        self.writes.iter().cloned().for_each(|record| sink.write(record));
        let Output { outcome, messages, released, announced, request, .. } = self.output;
        messages.iter().cloned().for_each(|envelope| sink.send(envelope));
        released.iter().cloned().for_each(|entry| sink.release(entry));
        announced.iter().cloned().for_each(|decision| sink.announce(decision));
        request.into_iter().for_each(|request| sink.serve(request));
        outcome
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
