//! The bound on the work of deciding.

use std::cell::Cell;

/// A run starts with this much, which takes a fraction of a second to spend.
const AT_THE_START: u64 = 4_000_000;
/// Each call adds this much, so that a hard key does not starve easy ones and the total stays linear.
const FOR_EACH_CALL: u64 = 1000;

/// Units of work, each about one look at one call.
#[derive(Clone, Debug)]
pub(in crate::observer) struct Budget(Cell<u64>);

impl Default for Budget {
    fn default() -> Self {
        Self(Cell::new(AT_THE_START))
    }
}

impl Budget {
    pub fn add_call(&mut self) {
        *self.0.get_mut() += FOR_EACH_CALL;
    }

    /// Returns whether any is left.
    pub(super) fn spend(&self, units: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(units as u64));
        !self.is_spent()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    /// Lets `work` spend `most` units at most, and never more than half of what is left.
    pub(super) fn limited_to<T>(&self, most: u64, work: impl FnOnce() -> T) -> T {
        let granted = most.min(self.0.get() / 2);
        let kept = self.0.replace(granted) - granted;
        let result = work();
        self.0.set(self.0.get() + kept);
        result
    }
}
