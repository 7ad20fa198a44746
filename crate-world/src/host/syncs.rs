//! A slow disk's syncs, and what waits for each.
//!
//! The node goes on in memory. Its writes reach the disk in order, and nothing is sent or applied
//! before every earlier write has, so a crash loses only what nobody has seen.

use std::rc::Rc;

use stopsign_core::{NodeId, Released};

use crate::catalog::{ConfigurationKey, Entry};
use crate::envelope::Payload;
use crate::event::{Event, Fact, Record};
use crate::guest::Exchange;
use crate::limits::MAX_WAITING;
use crate::store::State;
use crate::time::{Millis, Step};

#[derive(Clone, Debug, Hash)]
pub(super) enum DiskWrite {
    Record(ConfigurationKey, Record),
    /// The record that goes with an installed checkpoint, which the node did not make.
    Anchor(ConfigurationKey, Record),
    Checkpoint(State),
    EraseJournal,
    /// The `save` of a guest's answer.
    Guest(Rc<Exchange>),
}

/// What an envelope is made of.
#[derive(Clone, Debug, Hash)]
pub(super) struct Letter {
    pub from: NodeId,
    pub to: NodeId,
    pub configuration: u32,
    pub payload: Payload,
    pub made_in: Step,
}

/// The writes of one sync, and what is to happen when it ends.
#[derive(Clone, Debug, Default, Hash)]
pub(super) struct Batch {
    pub writes: Vec<DiskWrite>,
    pub sends: Vec<Letter>,
    pub decisions: Vec<Released<Entry>>,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.writes.is_empty() && self.sends.is_empty() && self.decisions.is_empty()
    }

    fn absorb(&mut self, later: Self) {
        self.writes.extend(later.writes);
        self.sends.extend(later.sends);
        self.sends.truncate(MAX_WAITING);
        self.decisions.extend(later.decisions);
    }
}

/// What the current step of a machine with a slow disk leaves for later.
#[derive(Clone, Debug)]
pub(crate) struct Deferred {
    pub(super) batch: Batch,
    /// Whether a write of this step or an earlier one is not on the disk yet.
    pub(super) must_wait: bool,
}

impl Deferred {
    #[cold]
    pub(super) fn withhold(&mut self, letter: Letter, event: &mut Event) {
        event.facts.push(Fact::Withheld(letter.to, letter.payload.clone()));
        self.batch.sends.push(letter);
    }
}

/// The sync under way. The writes that come meanwhile share the one after it.
#[derive(Clone, Debug, Hash)]
pub(super) struct Syncs {
    pub ends_at: Millis,
    current: Batch,
    next: Batch,
}

impl Syncs {
    pub fn begin(batch: Batch, ends_at: Millis) -> Self {
        Self { ends_at, current: batch, next: Batch::default() }
    }

    /// Returns when the sync that `batch` waits for will end, if each takes `sync_time`.
    pub fn queue(&mut self, batch: Batch, sync_time: Millis) -> Millis {
        if batch.writes.is_empty() && self.next.writes.is_empty() {
            self.current.absorb(batch);
            return self.ends_at;
        }
        self.next.absorb(batch);
        self.ends_at + sync_time
    }

    /// Ends the sync under way, and begins the next if any write waits.
    pub fn advance(self, next_ends_at: Millis) -> (Batch, Option<Self>) {
        let next = (!self.next.writes.is_empty()).then(|| Self::begin(self.next, next_ends_at));
        (self.current, next)
    }

    pub fn into_writes(self) -> impl Iterator<Item = DiskWrite> {
        self.current.writes.into_iter().chain(self.next.writes)
    }

    pub fn records(&self) -> usize {
        let writes = self.current.writes.iter().chain(&self.next.writes);
        writes.filter(|write| matches!(write, DiskWrite::Record(..) | DiskWrite::Guest(_))).count()
    }

    /// They belong to a log that the machine has left.
    pub fn drop_decisions(&mut self) {
        self.current.decisions.clear();
        self.next.decisions.clear();
    }

    /// Roughly, the memory that a copy takes.
    pub fn bytes(&self) -> usize {
        let bytes = |batch: &Batch| size_of_val(&batch.writes[..]) + size_of_val(&batch.sends[..]);
        bytes(&self.current) + bytes(&self.next)
    }
}
