//! Where in the picture the outline lies, once room is left round it for cards.

use super::outline::Outline;
use super::scene::Founders;
use super::sizes::{BAND, CROWD, CardStyle, NARROWEST_WITH_VOTE, RIM};
use crate::geometry::{Point, Size, Within, point};

#[derive(Clone, Copy)]
pub(super) struct Ring {
    pub centre: Point,
    pub radii: Point,
    pub outline: Outline,
    /// The most that a node takes. Newcomers can make all of them smaller.
    pub node_radius: f32,
    pub band: f32,
}

impl Ring {
    /// Leaves so much room beyond the nodes. `is_in_rows` only matters if they face each other.
    pub fn new(
        size: Size,
        founders: Founders,
        [left, right, top, bottom]: [f32; 4],
        is_in_rows: bool,
    ) -> Self {
        let (Size { width, height }, faces) = (size, founders.face_each_other());
        let node_radius = match founders.count > CROWD {
            true => (width.min(height) / 20.0).within(15.0, 26.0),
            false => {
                (width / if faces { 20.0 } else { 14.0 }).min(height / 11.0).within(18.0, 32.0)
            }
        };
        let band = (node_radius * 0.55).within(RIM + 2.0, BAND);
        let margin = node_radius + band + 2.0;
        // Nobody starts at the very bottom, so no band reaches below it.
        let bottom =
            bottom + if matches!(founders.count, 3 | 5) && !faces { RIM - band } else { 0.0 };
        let down = (height - top - bottom) / 2.0 - margin;
        let flattest = if founders.count > 4 { 3.8 } else { 2.9 };
        let across = ((width - left - right) / 2.0 - margin).min(down * flattest).max(1.0);
        let down = down.within(1.0, across * if faces { 2.0 } else { 1.6 });
        // Enough for a quorum of the outer two to pass the one in the middle.
        let bulge = |radius: f32| (node_radius * 1.6).min(radius * 0.3);
        Self {
            centre: point(width + left - right, height + top - bottom) * 0.5,
            radii: point(across, down),
            outline: match (faces, is_in_rows) {
                (true, true) => Outline::Rows { bulge: bulge(down) },
                (true, false) => Outline::Columns { bulge: bulge(across) },
                (false, _) => {
                    Outline::Oval { fullness: if founders.count > 4 { 0.6 } else { 0.74 } }
                }
            },
            node_radius,
            band,
        }
    }

    /// Those that leave none, some or all of a card's size at each side, and the envelopes enough.
    pub fn choices(style: CardStyle, size: Size, founders: Founders) -> Vec<Self> {
        let (width, height) = (style.width + 8.0, style.height(style.fields) + 6.0);
        let least = style.least_radii;
        if founders.face_each_other() {
            let share = if style.is_for_voters { 0.0 } else { 1.0 };
            let columns = Self::new(size, founders, [width * share, width, 0.0, 0.0], false);
            let rows = Self::new(size, founders, [0.0, 0.0, height * share, height], true);
            let lengths = [(columns, columns.radii.x), (rows, rows.radii.y)].into_iter();
            return lengths
                .filter(|(_, half)| *half >= least.x * 0.85)
                .map(|(ring, _)| ring)
                .collect();
        }
        // More machines have more envelopes between them.
        let grows = style.is_framed() && style != NARROWEST_WITH_VOTE;
        let across = least.x * if grows { 0.7 + 0.1 * founders.count.max(3) as f32 } else { 1.0 };
        let down = least.y.max(if founders.count > 4 { size.height * 0.27 } else { 0.0 });
        let rings = (0..45).map(|choice| {
            let [side, top, bottom] =
                [choice / 9, choice / 3 % 3, choice % 3].map(|share| share as f32);
            let side = width * side / 4.0;
            Self::new(
                size,
                founders,
                [side, side, height * top / 2.0, height * bottom / 2.0],
                false,
            )
        });
        rings.filter(|ring| ring.radii.x >= across && ring.radii.y >= down).collect()
    }
}
