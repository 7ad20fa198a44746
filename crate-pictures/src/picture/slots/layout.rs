//! How slots divide a width, and rows a height.

use stopsign_core::Slot;
use stopsign_world::names::Names;

use super::scene::SlotsScene;
use crate::lettering::Font;

/// With less for each, only some machines have a row.
pub const LEAST_SLOT_ROW_HEIGHT: f32 = 16.0;
/// The bands of the configurations, and the slots' numbers.
pub(super) const HEAD: f32 = 38.0;
/// Between the truth and the beliefs.
pub(super) const DIVIDE: f32 = 6.0;
pub(super) const ROW_NAME: Font = Font::strong(12.0);
/// Beside a name, for a word such as `follower`.
const ROLE_WIDTH: f32 = 68.0;
const WIDEST_COLUMN: f32 = 124.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlotsLayout {
    pub(super) width: f32,
    pub(super) names_width: f32,
    pub column_width: f32,
    /// How many slots show at once.
    pub columns: usize,
}

impl SlotsLayout {
    /// As many columns as have room for a vote and its ballot.
    pub fn new(width: f32, names: &Names) -> Self {
        Self::for_at_most(Slot::MAX, width, names)
    }

    /// With wider columns, if so few `slots` leave room for that.
    pub fn for_at_most(slots: Slot, width: f32, names: &Names) -> Self {
        let (usual, beside, least) = if width < 560.0 {
            (68.0, 5.0, 68.0)
        } else {
            (104.0, ROLE_WIDTH, (width / 15.0).max(80.0))
        };
        let wanted = names.all().iter().map(|(_, name)| ROW_NAME.width(name) + beside);
        let names_width = wanted.fold(0.0, f32::max).min(width * 0.27).ceil().max(usual);
        let room = width - names_width;
        let wanted = slots.max((room / WIDEST_COLUMN) as Slot);
        let columns = wanted.min((room / least) as Slot).max(1) as usize;
        Self { width, names_width, column_width: (room / columns as f32).floor().max(1.0), columns }
    }
}

impl SlotsScene {
    /// The height at which each row gets `row_height`.
    pub fn height(&self, row_height: f32) -> f32 {
        HEAD + DIVIDE + self.rows.len() as f32 * row_height + 2.0
    }

    /// How many machines have no room for their row in `height`. One always has.
    pub fn rows_beyond(&self, height: f32) -> usize {
        let lacking = (self.height(LEAST_SLOT_ROW_HEIGHT) - height) / LEAST_SLOT_ROW_HEIGHT;
        let machines = self.rows.iter().filter(|row| row.machine().is_some()).count();
        (lacking.ceil() as usize).min(machines.saturating_sub(1))
    }

    /// Leaves out the rows of `hidden` machines: the first `above`, and the last of the rest.
    pub fn hide_rows(&mut self, hidden: usize, above: usize) {
        let truths = self.rows.iter().filter(|row| row.machine().is_none()).count();
        let above = above.min(hidden);
        self.rows.truncate(self.rows.len() - (hidden - above));
        self.rows.drain(truths..truths + above);
        self.hidden_rows = hidden;
    }
}
