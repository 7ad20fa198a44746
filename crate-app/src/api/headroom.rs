//! The limits on a whole text, which a history does not check when an action is added to it.

use stopsign_scenario::history::History;
use stopsign_world::action::Action;
use stopsign_world::limits::{MAX_SCANNED, MAX_SCENARIO_BYTES};
use stopsign_world::world::World;

/// A row of `run` and `step` lines is rewritten in the text, and can come out longer by this much.
const SPARE_BYTES_A_LINE: usize = 32;

/// What added actions may use up before the text has to be run again to be sure that it passes.
#[derive(Clone, Copy)]
pub(super) struct Headroom {
    bytes: usize,
    scans: u64,
}

impl Headroom {
    pub fn of(history: &History) -> Self {
        Self {
            bytes: MAX_SCENARIO_BYTES.saturating_sub(history.bare_text().len()),
            // A history does not say how much its run has scanned, so this goes in small portions.
            scans: MAX_SCANNED / 100,
        }
    }

    /// What is left after `action` is done in `world`, unless it is too much.
    pub fn after(self, action: &Action, world: &World) -> Option<Self> {
        let in_flight = world.network().in_flight() as u64;
        let scans = match action.whole() {
            Action::Deliver(selector) | Action::Intervene(_, selector)
                if selector.which.is_all() =>
            {
                in_flight * (1 + in_flight / 8)
            }
            Action::Deliver(_) | Action::Intervene(..) | Action::Settle => in_flight,
            _ => 0,
        };
        Some(Self {
            bytes: self.bytes.checked_sub(action.to_string().len() + SPARE_BYTES_A_LINE)?,
            scans: self.scans.checked_sub(scans)?,
        })
    }
}
