//! The moves of the exhaustive search.

use stopsign_core::NodeId;

use super::quotas::Quotas;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum MoveKind {
    /// Envelopes go by their contents, which are the same whichever way led here.
    Deliver(u64),
    Campaign,
    Propose,
    Add,
    Get,
    Reconfigure,
    Reboot,
    Duplicate(u64),
}

impl MoveKind {
    /// Those that need no envelope, in order.
    pub const OF_MACHINES: [Self; 6] =
        [Self::Campaign, Self::Propose, Self::Add, Self::Get, Self::Reconfigure, Self::Reboot];

    /// The quota that it draws on.
    pub fn quota(self, quotas: &mut Quotas) -> Option<&mut u8> {
        Some(match self {
            Self::Deliver(_) => return None,
            Self::Campaign => &mut quotas.campaigns,
            Self::Propose => &mut quotas.proposals,
            Self::Add | Self::Get => &mut quotas.calls,
            Self::Reconfigure => &mut quotas.stop_signs,
            Self::Reboot => &mut quotas.reboots,
            Self::Duplicate(_) => &mut quotas.duplicates,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Move {
    pub kind: MoveKind,
    pub at: NodeId,
}

impl Move {
    /// Whether either order leads to the same state. Moves on different machines do, unless they
    /// draw on one quota or supply of names. Calls are ordered against all that might end another.
    pub fn commutes_with(self, other: Self) -> bool {
        match (self.kind, other.kind) {
            _ if self.at == other.at => false,
            (MoveKind::Add | MoveKind::Get, _) | (_, MoveKind::Add | MoveKind::Get) => false,
            (MoveKind::Duplicate(_), MoveKind::Duplicate(_)) => false,
            (MoveKind::Deliver(_), _) => true,
            (one, other) => one != other,
        }
    }
}
