use crate::{ConfigurationId, NodeId};

/// What a slot holds. [`Entry`] is the ready-made choice; implement this to pack entries tighter,
/// or to keep large stop signs outside the window.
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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Entry<C, const MEMBERS: usize = 7, const METADATA: usize = 256> {
    /// Fills a slot and does nothing.
    Noop,
    /// For the application.
    Command(C),
    /// Ends the configuration.
    Stop(StopSign<MEMBERS, METADATA>),
}

impl<C: Clone + Eq, const MEMBERS: usize, const METADATA: usize> LogEntry
    for Entry<C, MEMBERS, METADATA>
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
            Self::Stop(stop) => Some(stop.configuration),
            Self::Noop | Self::Command(_) => None,
        }
    }
}
