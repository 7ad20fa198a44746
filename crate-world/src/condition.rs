//! The conditions that a run is under until they are changed, such as lossy links or a slow disk.

use std::fmt;

use stopsign_core::NodeId;

use crate::time::Millis;

/// A change of one condition.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// The least and the most that an envelope takes.
    Latency(Links, (Millis, Millis)),
    Loss(Links, Share),
    /// How long each sync of a machine's disk takes.
    Disk(NodeId, Millis),
    /// The least and the most that a voter waits for a leader.
    Timeout((Millis, Millis)),
    /// Each of these machines gets a call this often.
    Clients(Vec<NodeId>, Millis),
    ClientsOff,
}

impl Condition {
    pub fn machines(&self) -> Vec<NodeId> {
        match self {
            Self::Latency(links, _) | Self::Loss(links, _) => [&links.from[..], &links.to].concat(),
            Self::Disk(id, _) => vec![*id],
            Self::Clients(ids, _) => ids.clone(),
            Self::Timeout(_) | Self::ClientsOff => Vec::new(),
        }
    }
}

/// One-way links, from any of some machines to any of others. An empty list means every machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Links {
    pub from: Vec<NodeId>,
    pub to: Vec<NodeId>,
}

impl Links {
    pub fn is_all(&self) -> bool {
        self.from.is_empty() && self.to.is_empty()
    }

    pub fn contains(&self, from: NodeId, to: NodeId) -> bool {
        let has = |ids: &[NodeId], id| ids.is_empty() || ids.contains(&id);
        has(&self.from, from) && has(&self.to, to)
    }

    fn covers(&self, other: &Self) -> bool {
        let has_all = |ids: &[NodeId], others: &[NodeId]| {
            ids.is_empty() || !others.is_empty() && others.iter().all(|id| ids.contains(id))
        };
        has_all(&self.from, &other.from) && has_all(&self.to, &other.to)
    }
}

/// In hundredths of a percent. It shows as `20%` or `0.5%`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Share(pub u16);

impl Share {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(10_000);
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimal = format!("{}.{:02}", self.0 / 100, self.0 % 100);
        write!(f, "{}%", decimal.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// The changes that are still in force, oldest first. Where two overlap, the later one counts.
#[derive(Clone, Debug, Default)]
pub struct Conditions(Vec<Condition>);

impl Conditions {
    pub fn in_force(&self) -> &[Condition] {
        &self.0
    }

    /// `None` where the set-up's holds.
    #[inline]
    pub fn latency(&self, from: NodeId, to: NodeId) -> Option<(Millis, Millis)> {
        self.0.iter().rev().find_map(|condition| match condition {
            Condition::Latency(links, range) if links.contains(from, to) => Some(*range),
            _ => None,
        })
    }

    #[inline]
    pub fn loss(&self, from: NodeId, to: NodeId) -> Share {
        let found = self.0.iter().rev().find_map(|condition| match condition {
            Condition::Loss(links, share) if links.contains(from, to) => Some(*share),
            _ => None,
        });
        found.unwrap_or(Share::NONE)
    }

    pub fn has_loss(&self) -> bool {
        self.0.iter().any(|condition| matches!(condition, Condition::Loss(_, Share(1..))))
    }

    /// 0 for a disk that takes no time.
    #[inline]
    pub fn sync_time(&self, id: NodeId) -> Millis {
        let found = self.0.iter().find_map(|condition| match *condition {
            Condition::Disk(other, time) if other == id => Some(time),
            _ => None,
        });
        found.unwrap_or(0)
    }

    /// `None` while the set-up's holds.
    pub fn timeout(&self) -> Option<(Millis, Millis)> {
        self.0.iter().find_map(|condition| match *condition {
            Condition::Timeout(range) => Some(range),
            _ => None,
        })
    }

    /// These after `change`, without those that it wholly replaces.
    pub(crate) fn with(&self, change: &Condition) -> Self {
        let is_replaced = |earlier: &Condition| match (change, earlier) {
            (Condition::Latency(new, _), Condition::Latency(old, _))
            | (Condition::Loss(new, _), Condition::Loss(old, _)) => new.covers(old),
            (Condition::Disk(new, _), Condition::Disk(old, _)) => new == old,
            (Condition::Clients(new, _), Condition::Clients(old, _)) => {
                old.iter().all(|id| new.contains(id))
            }
            (Condition::Timeout(_), Condition::Timeout(_))
            | (Condition::ClientsOff, Condition::Clients(..)) => true,
            _ => false,
        };
        let kept = self.0.iter().filter(|earlier| !is_replaced(earlier));
        let is_default = match change {
            Condition::Loss(links, share) => links.is_all() && *share == Share::NONE,
            Condition::Disk(_, time) => *time == 0,
            _ => *change == Condition::ClientsOff,
        };
        Self(kept.chain((!is_default).then_some(change)).cloned().collect())
    }
}
