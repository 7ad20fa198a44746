use crate::sink::Call;
use crate::{Envelope, Error, Head, LogEntry, Reaction, Record, Released, ServeRange, Sink};

/// The `CAPACITY` that [`Effects`] needs for a node of these sizes. A smaller one does not compile.
pub const fn effects_capacity(members: usize, window: usize, chunk: usize) -> usize {
    // A chunk's worth to every member with a heartbeat or `prepare` and a `learn` each; or a whole
    // window, which a pass-through can lengthen by a chunk.
    let to_everyone = (members + 1) * (chunk + 2);
    let whole_window = window + chunk + 2;
    if to_everyone > whole_window { to_everyone } else { whole_window }
}

/// Room for the results of one call. One buffer serves any number of nodes and calls.
pub struct Effects<E, const CAPACITY: usize = { effects_capacity(7, 256, 64) }>(
    Call<Lists<E, CAPACITY>>,
);

impl<E, const CAPACITY: usize> Effects<E, CAPACITY> {
    /// An empty buffer.
    pub const fn new() -> Self {
        Self(Call::new(Lists {
            writes: heapless::Vec::new(),
            messages: heapless::Vec::new(),
            released: heapless::Vec::new(),
            announced: heapless::Vec::new(),
            request: None,
        }))
    }

    /// Starts a call. Nothing of the previous one is left, so a refusal comes with empty lists.
    #[inline]
    pub(crate) fn open(&mut self) -> &mut Call<Lists<E, CAPACITY>> {
        let lists = &mut self.0.sink;
        lists.writes.clear();
        lists.messages.clear();
        lists.released.clear();
        lists.announced.clear();
        lists.request = None;
        self.0.begin();
        &mut self.0
    }

    #[inline]
    pub(crate) fn close<T>(&self, outcome: Result<T, Error>) -> Batch<'_, E, T> {
        let Lists { ref writes, ref messages, ref released, ref announced, request } = self.0.sink;
        let reaction = self.0.reaction;
        Batch {
            writes,
            output: Output { outcome, reaction, messages, released, announced, request },
        }
    }
}

/// Apart from [`Effects`], so that only a node can fill them.
pub(crate) struct Lists<E, const CAPACITY: usize> {
    writes: heapless::Vec<Record<E>, CAPACITY>,
    messages: heapless::Vec<Envelope<E>, CAPACITY>,
    released: heapless::Vec<Released<E>, CAPACITY>,
    announced: heapless::Vec<Released<E>, CAPACITY>,
    request: Option<ServeRange>,
}

impl<E, const CAPACITY: usize> Lists<E, CAPACITY> {
    /// Of the writes, messages, releases and announcements.
    pub fn lengths(&self) -> [usize; 4] {
        [self.writes.len(), self.messages.len(), self.released.len(), self.announced.len()]
    }
}

impl<E, const CAPACITY: usize> Sink<E> for Lists<E, CAPACITY> {
    #[inline(always)]
    fn write(&mut self, record: Record<E>) {
        push(&mut self.writes, record);
    }

    #[inline(always)]
    fn send(&mut self, envelope: Envelope<E>) {
        push(&mut self.messages, envelope);
    }

    #[inline(always)]
    fn release(&mut self, entry: Released<E>) {
        push(&mut self.released, entry);
    }

    #[inline(always)]
    fn announce(&mut self, decision: Released<E>) {
        push(&mut self.announced, decision);
    }

    fn serve(&mut self, request: ServeRange) {
        self.request = Some(request);
    }
}

impl<E, const CAPACITY: usize> Default for Effects<E, CAPACITY> {
    fn default() -> Self {
        Self::new()
    }
}

#[inline(always)]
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

impl<E: LogEntry, T> Batch<'_, E, T> {
    /// Gives `keep` a copy of each of the [writes](Self::writes), for less than `clone` costs.
    #[inline(always)]
    pub fn copy_writes(&self, keep: impl FnMut(Record<E>)) {
        copy_each(self.writes, keep);
    }

    /// Hands all its effects to `sink`, which then answers for their order, and returns its status.
    #[inline]
    pub fn pour_into(self, sink: &mut impl Sink<E>) -> Result<T, Error> {
        self.copy_writes(|record| sink.write(record));
        let output = self.output;
        output.copy_messages(|envelope| sink.send(envelope));
        copy_each(output.released, |entry| sink.release(entry));
        copy_each(output.announced, |decision| sink.announce(decision));
        output.request.into_iter().for_each(|request| sink.serve(request));
        output.outcome
    }
}

/// Most lists have one item, which pays for no loop. `keep` is passed along, since lending it would
/// put it on the stack.
#[inline(always)]
fn copy_each<T: Head, K: FnMut(T::Single)>(list: &[T], keep: K) {
    #[inline(always)]
    fn copy<T: Head, K: FnMut(T::Single)>(mut keep: K, item: &T) -> K {
        item.with_clone(
            #[inline(always)]
            move |copy| {
                keep(copy);
                keep
            },
        )
    }
    if let [first, rest @ ..] = list {
        let mut keep = copy(keep, first);
        for item in rest {
            keep = copy(keep, item);
        }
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

impl<E: LogEntry, T> Output<'_, E, T> {
    /// Gives `send` a copy of each of the messages, for less than `clone` costs.
    #[inline(always)]
    pub fn copy_messages(&self, send: impl FnMut(Envelope<E>)) {
        copy_each(self.messages, send);
    }
}
