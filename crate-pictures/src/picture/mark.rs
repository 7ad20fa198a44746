//! The small shape that tells a value from its rivals, in every view.

use stopsign_core::Slot;
use stopsign_world::catalog::Entry;
use stopsign_world::world::World;

use crate::geometry::{Point, point};
use crate::shape::Canvas;

/// One of six shapes, each with a colour of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(u32);

impl Mark {
    const COLOURS: [&str; 6] = ["mark0", "mark1", "mark2", "mark3", "mark4", "mark5"];

    /// A proposed word always has one. A call, a no-op or a stop sign has one only where `slot` has
    /// votes for something else too. Up to six rivals for a slot all differ.
    pub fn of(entry: Entry, slot: Slot, world: &World) -> Option<Self> {
        let mut rivals: Vec<Entry> = Vec::new();
        for tally in world.observer().choices.tallies(slot) {
            rivals.retain(|&later| later != tally.entry);
            rivals.push(tally.entry);
        }
        let is_contested = rivals.iter().any(|&rival| rival != entry);
        // The earlier value keeps its shape, so that no mark changes when a rival comes.
        let earlier = rivals.into_iter().rev().take_while(|&rival| rival != entry);
        let taken = earlier.fold(0, |taken, rival| taken | 1 << Self::first_free(rival, taken).0);
        (is_contested || matches!(entry, Entry::Value(_))).then(|| Self::first_free(entry, taken))
    }

    /// `taken` has a bit for each shape.
    fn first_free(entry: Entry, taken: u32) -> Self {
        let count = Self::COLOURS.len() as u32;
        let wanted = match entry {
            Entry::Value(word) => word.number() % count,
            Entry::Call(id) => id.0 % count,
            Entry::Stop(_) => 2,
            Entry::Noop => count - 1,
        };
        let mut shapes = (wanted..count).chain(0..wanted);
        Self(shapes.find(|shape| taken & 1 << shape == 0).unwrap_or(wanted))
    }

    /// The CSS class that sets `color`.
    pub(crate) fn colour(self) -> &'static str {
        Self::COLOURS[self.0 as usize]
    }

    /// One path, which stays within `radius` across and down from `centre`.
    pub(crate) fn draw(self, canvas: &mut Canvas, centre: Point, radius: f32) {
        let class = format!("value-mark {}", self.colour());
        let corners: &[(f32, f32)] = match self.0 {
            0 => {
                let (left, r) = (centre - point(radius, 0.0), (radius * 0.95) as i32);
                let across = 2 * r;
                let outline =
                    format_args!("M{left}a{r} {r} 0 0 0 {across} 0a{r} {r} 0 0 0-{across} 0Z");
                return canvas.path(&class, outline);
            }
            1 => &[(0.0, -1.0), (1.0, 0.9), (-1.0, 0.9)],
            2 => &[(-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)],
            3 => &[(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)],
            4 => &[(0.0, 1.0), (1.0, -0.9), (-1.0, -0.9)],
            _ => &[(-0.9, -0.9), (0.9, -0.9), (-0.9, 0.9), (0.9, 0.9)],
        };
        let corners = corners.iter().map(|&(x, y)| centre + point(x, y) * radius);
        canvas.polygon(&class, &Vec::from_iter(corners));
    }
}
