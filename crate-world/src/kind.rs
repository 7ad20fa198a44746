//! The kinds of envelope.

use std::fmt;
use std::sync::Mutex;

use strum::VariantArray;

use crate::limits::{MAX_GUEST_KIND_BYTES, MAX_GUEST_KINDS};
use crate::text::harmless;

/// The names that guests have used. They are few, and are kept for good so that a kind is a number.
static GUEST_NAMES: Mutex<Vec<&'static str>> = Mutex::new(Vec::new());

/// A place in [`GUEST_NAMES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GuestKind(u16);

macro_rules! kinds {
    ($($variant:ident $name:literal),* $(,)?) => {
        /// `VARIANTS` has all but the guests'.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind {
            $($variant,)*
            /// A guest's `type` that none of the others is called.
            Guest(GuestKind),
        }

        impl VariantArray for Kind {
            const VARIANTS: &'static [Self] = &[$(Self::$variant),*];
        }

        impl Kind {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Guest(GuestKind(place)) => guest_names()[usize::from(place)],
                }
            }

            /// Its place in `VARIANTS`, or a place of its own beyond them.
            #[inline]
            pub fn index(self) -> usize {
                enum Place { $($variant),* }
                match self {
                    $(Self::$variant => Place::$variant as usize,)*
                    Self::Guest(GuestKind(place)) => Self::VARIANTS.len() + usize::from(place),
                }
            }
        }
    };
}

kinds! {
    Prepare "prepare",
    Promise "promise",
    PromiseRange "promise_range",
    Accept "accept",
    Accepted "accepted",
    Commit "commit",
    Learn "learn",
    Nack "nack",
    Heartbeat "heartbeat",
    Status "status",
    Checkpoint "checkpoint",
    Forward "forward",
    Reply "reply",
    PreVote "pre_vote",
    PreVoteReply "pre_vote_reply",
    HeartbeatAck "heartbeat_ack",
    CommitAck "commit_ack",
    RelayCall "relay_call",
}

fn guest_names() -> std::sync::MutexGuard<'static, Vec<&'static str>> {
    GUEST_NAMES.lock().expect("nothing panics with the names in hand")
}

impl Kind {
    /// Those that a host sends whatever node it runs.
    pub const OF_HOSTS: [Self; 4] = [Self::Status, Self::Checkpoint, Self::Forward, Self::Reply];

    /// The kind of a guest's envelope with this `type`. The error is a clause.
    pub fn named(name: &str) -> Result<Self, String> {
        if let Some(&own) = Self::VARIANTS.iter().find(|own| own.name() == name) {
            return Ok(own);
        }
        let (name, mut names) = (harmless(name), guest_names());
        let place = match names.iter().position(|known| **known == name) {
            Some(place) => place,
            None if name.len() > MAX_GUEST_KIND_BYTES => {
                return Err(format!("a `type` can have {MAX_GUEST_KIND_BYTES} bytes at most"));
            }
            None if names.len() >= MAX_GUEST_KINDS => {
                return Err(format!("there can be {MAX_GUEST_KINDS} `type`s of envelope at most"));
            }
            None => {
                names.push(name.leak());
                names.len() - 1
            }
        };
        Ok(Self::Guest(GuestKind(place as u16)))
    }

    /// Background traffic, hidden until asked for.
    pub fn is_quiet(self) -> bool {
        matches!(self, Self::Heartbeat | Self::Status | Self::HeartbeatAck | Self::CommitAck)
    }
}

impl From<Kind> for &'static str {
    fn from(kind: Kind) -> Self {
        kind.name()
    }
}

impl From<&Kind> for &'static str {
    fn from(kind: &Kind) -> Self {
        kind.name()
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
