//! A book with one item for each slot.

use std::rc::Rc;

use stopsign_core::Slot;

use crate::shared_vec::SharedVec;

#[derive(Clone, Debug, Default)]
pub(super) struct BySlot<T> {
    items: SharedVec<T>,
    /// The slot of each item, if that is not its index. A simulated run fills its slots from 1 up,
    /// but a recording's can be anywhere.
    slots: Option<Rc<[Slot]>>,
}

impl<T: Clone + Default> BySlot<T> {
    /// For the given slots only, which are in order.
    pub fn sparse(slots: Rc<[Slot]>) -> Self {
        Self { items: SharedVec::default(), slots: Some(slots) }
    }

    /// The highest slot that was reached, or 0.
    pub fn highest_slot(&self) -> Slot {
        let Some(last) = self.items.len().checked_sub(1) else { return 0 };
        self.slots.as_ref().map_or(last as Slot, |slots| slots[last])
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Option<&T> {
        self.items.get(self.index_of(slot)?)
    }

    /// The slot's item, which begins as the default.
    #[inline]
    pub fn reach(&mut self, slot: Slot) -> &mut T {
        self.items.reach(self.index_of(slot).expect("the book has room for the slot"))
    }

    #[inline]
    fn index_of(&self, slot: Slot) -> Option<usize> {
        match &self.slots {
            None => slot.try_into().ok(),
            Some(slots) => search(slots, slot),
        }
    }
}

#[cold]
#[inline(never)]
fn search(slots: &[Slot], slot: Slot) -> Option<usize> {
    slots.binary_search(&slot).ok()
}
