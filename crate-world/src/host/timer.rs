//! What a host can be woken for.

/// A host timer, with the index of its open call. At one instant, they fire in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Timer {
    Sync,
    Deadline(usize),
    Succession,
    Grace(usize),
    Resend(usize),
    Relay(usize),
    Status,
    /// The next call of `clients`.
    Load,
}
