//! An envelope, record or release that stands for a row of slots.

use crate::entry::with_whole_clone;
use crate::{Envelope, LogEntry, Message, Record, Released, Slot};

/// `head`, and the same again for each of the slots that follow its own.
///
/// It means exactly what its [`singles`](Self::singles) do, so it adds nothing to the protocol.
/// The core lends its commands as a slice `V`; a host keeps them in whatever it likes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ranged<T, V> {
    /// For the first slot.
    pub head: T,
    /// For the others.
    pub tail: Tail<V>,
}

/// The slots of a [`Ranged`] after its first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Tail<V> {
    /// There are none.
    None,
    /// So many, after an `accepted`.
    Slots(u32),
    /// One for each command, after an `accept`, a `commit`, a vote, a decision or a release.
    Commands(V),
}

impl<V> Tail<V> {
    /// Its commands, if it has any.
    pub fn commands<C>(&self) -> &[C]
    where
        V: AsRef<[C]>,
    {
        match self {
            Self::Commands(commands) => commands.as_ref(),
            Self::None | Self::Slots(_) => &[],
        }
    }

    pub(crate) fn slots<C>(&self) -> usize
    where
        V: AsRef<[C]>,
    {
        match *self {
            Self::Slots(count) => count as usize,
            _ => self.commands().len(),
        }
    }
}

impl<T, V> From<T> for Ranged<T, V> {
    fn from(head: T) -> Self {
        Self { head, tail: Tail::None }
    }
}

impl<'a, T: Head, C> Ranged<&'a T, &'a [C]> {
    /// A copy to keep, with its commands in a `Vec` or the like.
    pub fn cloned<V: From<&'a [C]>>(&self) -> Ranged<T::Single, V> {
        self.with_clone(|copy| copy)
    }

    /// Gives `take` such a copy, for less: see [`LogEntry::with_clone`].
    #[inline(always)]
    pub fn with_clone<V: From<&'a [C]>, R>(
        &self,
        take: impl FnOnce(Ranged<T::Single, V>) -> R,
    ) -> R {
        let tail = match self.tail {
            Tail::None => Tail::None,
            Tail::Slots(count) => Tail::Slots(count),
            Tail::Commands(commands) => Tail::Commands(commands.into()),
        };
        self.head.with_clone(
            #[inline(always)]
            move |head| take(Ranged { head, tail }),
        )
    }
}

impl<T: Head, V: AsRef<[Command<T>]>> Ranged<T, V> {
    /// Whether the tail is of the kind that the head takes, and stays within the numbers of slots.
    pub fn is_well_formed(&self) -> bool {
        let is_of_its_kind = |(slot, value): (Slot, Option<_>)| {
            value.is_some() == matches!(self.tail, Tail::Commands(_))
                && slot.checked_add(self.tail.slots() as u64).is_some()
        };
        matches!(self.tail, Tail::None) || self.head.subject().is_some_and(is_of_its_kind)
    }

    /// What it stands for, one slot at a time. A tail that is not well formed stands for nothing.
    pub fn singles(&self) -> impl Iterator<Item = T::Single>
    where
        Command<T>: Clone,
    {
        let more = if self.is_well_formed() { self.tail.slots() } else { 0 };
        (0..=more).map(|offset| self.single(offset))
    }

    pub(crate) fn single(&self, offset: usize) -> T::Single
    where
        Command<T>: Clone,
    {
        let command = self.tail.commands().get(offset.wrapping_sub(1));
        self.head.shifted(offset as u64, command.cloned().map(T::Entry::command))
    }
}

type Command<T> = <<T as Head>::Entry as LogEntry>::Command;

/// What a [`Ranged`] can begin with: an [`Envelope`], a [`Record`], a [`Released`], or a reference
/// to one.
pub trait Head {
    /// What slots hold.
    type Entry: LogEntry;
    /// The same, owned.
    type Single;

    /// Its slot and any value that it gives that, if it is of a kind that can have a tail.
    fn subject(&self) -> Option<(Slot, Option<&Self::Entry>)>;
    /// The same for the slot `offset` further on, with `value` in place of its own.
    fn shifted(&self, offset: u64, value: Option<Self::Entry>) -> Self::Single;
    /// Gives `take` a clone, as [`LogEntry::with_clone`] does.
    fn with_clone<R>(&self, take: impl FnOnce(Self::Single) -> R) -> R;
}

impl<T: Head> Head for &T {
    type Entry = T::Entry;
    type Single = T::Single;

    fn subject(&self) -> Option<(Slot, Option<&T::Entry>)> {
        T::subject(self)
    }

    fn shifted(&self, offset: u64, value: Option<T::Entry>) -> T::Single {
        T::shifted(self, offset, value)
    }

    #[inline(always)]
    fn with_clone<R>(&self, take: impl FnOnce(T::Single) -> R) -> R {
        T::with_clone(self, take)
    }
}

impl<E: LogEntry> Head for Envelope<E> {
    type Entry = E;
    type Single = Self;

    fn subject(&self) -> Option<(Slot, Option<&E>)> {
        match &self.message {
            Message::Accept { slot, value, .. } | Message::Commit { slot, value } => {
                Some((*slot, Some(value)))
            }
            Message::Accepted { slot, .. } => Some((*slot, None)),
            _ => None,
        }
    }

    fn shifted(&self, offset: u64, value: Option<E>) -> Self {
        let mut single = self.clone();
        match &mut single.message {
            Message::Accept { slot, value: own, .. } | Message::Commit { slot, value: own } => {
                shift((slot, own), offset, value);
            }
            Message::Accepted { slot, .. } => *slot += offset,
            _ => {}
        }
        single
    }

    #[inline(always)]
    fn with_clone<R>(&self, take: impl FnOnce(Self) -> R) -> R {
        let Self { configuration_id, from, to, ref message } = *self;
        let around = move |message| Self { configuration_id, from, to, message };
        match *message {
            Message::Accept { ballot, slot, ref value } => value.with_clone(
                #[inline(always)]
                move |value| take(around(Message::Accept { ballot, slot, value })),
            ),
            Message::Commit { slot, ref value } => value.with_clone(
                #[inline(always)]
                move |value| take(around(Message::Commit { slot, value })),
            ),
            Message::Accepted { ballot, slot, decided_through } => {
                take(around(Message::Accepted { ballot, slot, decided_through }))
            }
            _ => with_whole_clone(self, take),
        }
    }
}

impl<E: LogEntry> Head for Record<E> {
    type Entry = E;
    type Single = Self;

    fn subject(&self) -> Option<(Slot, Option<&E>)> {
        match self {
            Self::Vote { slot, value, .. } | Self::Chosen { slot, value } => {
                Some((*slot, Some(value)))
            }
            _ => None,
        }
    }

    fn shifted(&self, offset: u64, value: Option<E>) -> Self {
        let mut single = self.clone();
        if let Self::Vote { slot, value: own, .. } | Self::Chosen { slot, value: own } = &mut single
        {
            shift((slot, own), offset, value);
        }
        single
    }

    #[inline(always)]
    fn with_clone<R>(&self, take: impl FnOnce(Self) -> R) -> R {
        match *self {
            Self::Vote { ballot, slot, ref value } => value.with_clone(
                #[inline(always)]
                move |value| take(Self::Vote { ballot, slot, value }),
            ),
            Self::Chosen { slot, ref value } => value.with_clone(
                #[inline(always)]
                move |value| take(Self::Chosen { slot, value }),
            ),
            _ => with_whole_clone(self, take),
        }
    }
}

impl<E: LogEntry> Head for Released<E> {
    type Entry = E;
    type Single = Self;

    fn subject(&self) -> Option<(Slot, Option<&E>)> {
        Some((self.slot, Some(&self.value)))
    }

    fn shifted(&self, offset: u64, value: Option<E>) -> Self {
        Self { slot: self.slot + offset, value: value.unwrap_or_else(|| self.value.clone()) }
    }

    #[inline(always)]
    fn with_clone<R>(&self, take: impl FnOnce(Self) -> R) -> R {
        let slot = self.slot;
        self.value.with_clone(
            #[inline(always)]
            move |value| take(Self { slot, value }),
        )
    }
}

fn shift<E>((slot, own): (&mut Slot, &mut E), offset: u64, value: Option<E>) {
    *slot += offset;
    if let Some(value) = value {
        *own = value;
    }
}
