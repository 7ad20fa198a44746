//! What bounds the exhaustive search.

use std::fmt;

use stopsign_world::text::{counted, listed};

/// How many of each move one schedule may have. Deliveries are not limited, and an envelope that
/// is never delivered is as good as lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quotas {
    pub campaigns: u8,
    pub proposals: u8,
    pub calls: u8,
    /// Each names the same voters again.
    pub stop_signs: u8,
    /// A crash and a restart.
    pub reboots: u8,
    pub duplicates: u8,
}

impl Quotas {
    pub const NONE: Self =
        Self { campaigns: 0, proposals: 0, calls: 0, stop_signs: 0, reboots: 0, duplicates: 0 };
    /// Those of a [`crate::Search`]: consensus, handover and clients. Searched apart, each gets
    /// much deeper than all could together.
    pub const SEARCHED: [Self; 3] = [
        Self { campaigns: 2, proposals: 2, reboots: 1, ..Self::NONE },
        Self { campaigns: 1, proposals: 1, stop_signs: 1, ..Self::NONE },
        Self { campaigns: 1, calls: 2, duplicates: 1, ..Self::NONE },
    ];
}

impl fmt::Display for Quotas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quotas = [
            (self.campaigns, "campaign"),
            (self.proposals, "proposal"),
            (self.calls, "call"),
            (self.stop_signs, "stop sign"),
            (self.reboots, "reboot"),
            (self.duplicates, "duplicate"),
        ];
        let allowed = quotas.into_iter().filter(|&(count, _)| count > 0);
        f.write_str(&listed(allowed.map(|(count, noun)| counted(count.into(), noun))))
    }
}
