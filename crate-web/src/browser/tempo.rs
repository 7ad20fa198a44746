//! Telling a rush of changes, as from a drag along the timeline or from fast playing, from single ones.

use js_sys::Date;

/// A change is quick if it follows the last one sooner than this.
const QUICK_MILLIS: f64 = 70.0;
const QUICK_IN_A_RUSH: u32 = 3;
/// A pause of this length ends a rush.
pub const PAUSE_MILLIS: u32 = 250;

#[derive(Default)]
pub struct Tempo {
    changed_at: f64,
    quick_in_a_row: u32,
}

impl Tempo {
    /// Notes a change, and returns whether it is part of a rush.
    pub fn beat(&mut self) -> bool {
        let now = Date::now();
        let gap = now - std::mem::replace(&mut self.changed_at, now);
        // One slow frame does not end a rush: the machine that has those needs it most.
        let longest = if self.is_rush() { PAUSE_MILLIS.into() } else { QUICK_MILLIS };
        self.quick_in_a_row = if gap < longest { self.quick_in_a_row + 1 } else { 0 };
        self.is_rush()
    }

    fn is_rush(&self) -> bool {
        self.quick_in_a_row >= QUICK_IN_A_RUSH
    }
}
