//! The floor, trimming and reading.

use super::Node;
use crate::{Anchor, Batch, Effects, Error, LogEntry, Record, Slot};

impl<E: LogEntry, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    /// The last slot released. It ends at the stop slot.
    pub fn decided_through(&self) -> Slot {
        self.prefix.min(self.stop_slot())
    }

    /// Says that the host has durably consumed every slot through `slot`, which frees their
    /// positions. Nothing is written: store the floor first, and restore at no lower one. Records
    /// at or below the stored floor may then be dropped, except a stop sign's [`Record::Chosen`].
    pub fn advance_memory_floor(&mut self, slot: Slot) -> Result<(), Error> {
        if slot > self.decided_through() {
            return Err(Error::InvalidSlot);
        }
        self.floor = self.floor.max(slot);
        Ok(())
    }

    /// Adopts an anchor for slots already released, and raises the floor to it.
    pub fn install_chosen_trim<'a, const CAPACITY: usize>(
        &mut self,
        anchor: Anchor,
        effects: &'a mut Effects<E, CAPACITY>,
    ) -> Batch<'a, E> {
        self.call(effects, |node, out| {
            if anchor.slot > node.decided_through() {
                return Err(Error::InvalidSlot);
            }
            if anchor == node.anchor {
                return Ok(());
            }
            if anchor.id <= node.anchor.id || anchor.slot < node.anchor.slot {
                return Err(Error::TrimRegression);
            }
            node.anchor = anchor;
            node.floor = node.floor.max(anchor.slot);
            out.write(Record::Trim { trim_id: anchor.id, trim_slot: anchor.slot });
            Ok(())
        })
    }

    /// The entry chosen in `slot`, if the window has it. Above [`Node::decided_through`] it may yet
    /// be abandoned. This is not a linearizable read.
    pub fn read(&self, slot: Slot) -> Option<&E> {
        self.window.chosen(slot).filter(|_| !self.is_abandoned(slot))
    }

    /// The released entries from slot `first` on.
    pub fn read_log(&self, first: Slot) -> Result<impl Iterator<Item = &E>, Error> {
        if first == 0 {
            return Err(Error::InvalidSlot);
        }
        let slots = first..=self.decided_through();
        if slots.clone().any(|slot| slot <= self.floor || self.window.chosen(slot).is_none()) {
            return Err(Error::Trimmed);
        }
        Ok(slots.map(|slot| &self.window.at(slot).value))
    }
}
