use core::fmt;

/// An index in the log, counted from 1. Zero means "none yet".
pub type Slot = u64;

/// Slots never wrap, so one past the last must still be a number.
pub(crate) const LAST_SLOT: Slot = Slot::MAX - 1;

/// Moves a high-water mark. Unlike `max`, it stores nothing when the mark stays.
#[inline(always)]
pub(crate) fn raise(mark: &mut u64, to: u64) {
    if to > *mark {
        *mark = to;
    }
}

/// Names a node. Never 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NodeId(pub u16);

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "n{}", self.0)
    }
}

/// Names a configuration. Never 0, and higher after every stop sign.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ConfigurationId(pub u64);

impl fmt::Display for ConfigurationId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "C{}", self.0)
    }
}

/// A round, a priority and a node id, packed so that they compare in that order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ballot(pub u64);

impl Ballot {
    /// No ballot; below all others.
    pub const NONE: Self = Self(0);
    /// The highest round that fits.
    pub const LAST_ROUND: u64 = (1 << 40) - 1;

    /// Packs the three parts. Round 0 is for slot owners.
    pub const fn new(round: u64, priority: u8, node: NodeId) -> Self {
        Self(round << 24 | (priority as u64) << 16 | node.0 as u64)
    }

    /// The round.
    pub const fn round(self) -> u64 {
        self.0 >> 24
    }

    /// The node that made it.
    pub const fn node(self) -> NodeId {
        NodeId(self.0 as u16)
    }
}

/// Shows `round.node`.
impl fmt::Display for Ballot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.round(), self.node().0)
    }
}

/// Certifies that every slot through `slot` is chosen and folded into the host's state image `id`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Anchor {
    /// Names the image; it grows with every trim.
    pub id: u64,
    /// The last slot in the image.
    pub slot: Slot,
}

impl Anchor {
    /// An anchor named after its slot, so that nodes need no agreement on ids.
    pub const fn at(slot: Slot) -> Self {
        Self { id: slot, slot }
    }

    pub(crate) fn may_follow(self, current: Self) -> bool {
        let contradicts = self.id != 0 && self.id == current.id && self.slot != current.slot;
        self.id >= current.id && self.slot >= current.slot && !contradicts
    }
}
