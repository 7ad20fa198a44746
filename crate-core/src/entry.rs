use core::borrow::Borrow;

use crate::{ConfigurationId, NodeId};

/// What a slot holds. [`Entry`] and [`SlimEntry`] are ready-made; implement this to pack entries
/// tighter still.
pub trait LogEntry: Clone + Eq {
    /// What clients propose.
    type Command;
    /// The most metadata that a stop sign may carry.
    const METADATA_BYTES: usize = 256;

    /// The filler for a slot that nobody wanted.
    fn noop() -> Self;
    /// Wraps a command.
    fn command(command: Self::Command) -> Self;
    /// The configuration that this entry names, if it is a stop sign.
    fn next_configuration(&self) -> Option<ConfigurationId>;

    /// The command that it wraps, if any. Without this, a leader announces the decisions of a
    /// [range](crate::Ranged) one by one.
    fn as_command(&self) -> Option<&Self::Command> {
        None
    }

    /// Gives `take` a clone. An entry with room for much more than a command calls it apart for
    /// commands, so that the compiler can leave that room out of whatever `take` stores.
    #[inline]
    fn with_clone<T>(&self, take: impl FnOnce(Self) -> T) -> T {
        take(self.clone())
    }
}

/// Ends one configuration and names the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StopSign<const MEMBERS: usize = 7, const METADATA: usize = 256> {
    /// The next configuration's id.
    pub configuration: ConfigurationId,
    /// Its voters, in the order proposed.
    pub members: heapless::Vec<NodeId, MEMBERS>,
    /// For the host; the protocol only compares it.
    pub metadata: heapless::Vec<u8, METADATA>,
}

/// A no-op, a command of type `C` or a stop sign.
///
/// It has room for a whole stop sign, which the core leaves untouched for a command.
/// A [`SlimEntry`] takes less memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry<
    C,
    const MEMBERS: usize = 7,
    const METADATA: usize = 256,
    S = StopSign<MEMBERS, METADATA>,
> {
    /// Fills a slot and does nothing.
    Noop,
    /// For the application.
    Command(C),
    /// Ends the configuration.
    Stop(S),
}

/// An [`Entry`] whose stop sign is behind the pointer `P`.
///
/// With `Arc<StopSign>` it is used just as an `Entry` is. A `&StopSign` has nothing to drop;
/// propose one with [`Node::reconfigure_with`](crate::Node::reconfigure_with).
///
/// ```
/// use std::sync::Arc;
/// use stopsign_core::*;
///
/// let (id, mut effects) = (NodeId(1), Effects::<_>::new());
/// let settings = Settings::voter(id, ConfigurationId(1), Membership::new(&[id])?)?;
/// let mut node: Node<SlimEntry<u64, Arc<StopSign>>> = Node::new(settings);
/// let mut inbox = node.campaign(&mut effects).confirm_durable().messages.to_vec();
/// while !inbox.is_empty() {
///     let batch = node.step(&inbox.remove(0), &mut effects);
///     inbox.extend_from_slice(batch.confirm_durable().messages);
/// }
/// node.reconfigure(ConfigurationId(2), &[id], b"", &mut effects).confirm_durable().outcome?;
/// assert_eq!(node.seal(), Seal::Decided);
/// # Ok::<(), Error>(())
/// ```
pub type SlimEntry<C, P> = Entry<C, 7, 256, P>;

impl<C: Clone + Eq, const MEMBERS: usize, const METADATA: usize, S> LogEntry
    for Entry<C, MEMBERS, METADATA, S>
where
    S: Borrow<StopSign<MEMBERS, METADATA>> + Clone + Eq,
{
    type Command = C;
    const METADATA_BYTES: usize = METADATA;

    fn noop() -> Self {
        Self::Noop
    }

    fn command(command: C) -> Self {
        Self::Command(command)
    }

    fn next_configuration(&self) -> Option<ConfigurationId> {
        match self {
            Self::Stop(stop) => Some(stop.borrow().configuration),
            Self::Noop | Self::Command(_) => None,
        }
    }

    fn as_command(&self) -> Option<&C> {
        if let Self::Command(command) = self { Some(command) } else { None }
    }

    #[inline(always)]
    fn with_clone<T>(&self, take: impl FnOnce(Self) -> T) -> T {
        match self {
            Self::Command(command) => take(Self::Command(command.clone())),
            // A closure made here keeps what `take` holds off the stack in the other arm.
            #[allow(clippy::redundant_closure)]
            Self::Noop | Self::Stop(_) => with_whole_clone(self, move |whole| take(whole)),
        }
    }
}

#[cold]
#[inline(never)]
pub(crate) fn with_whole_clone<C: Clone, T>(original: &C, take: impl FnOnce(C) -> T) -> T {
    take(original.clone())
}
