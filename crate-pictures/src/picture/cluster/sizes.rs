//! How large the picture and its cards are.

use super::scene::Founders;
use crate::geometry::{Point, Size, point};

/// With more machines than this, the picture wants to be about as tall as it is wide.
pub const CROWD: usize = 6;

/// How far a quorum's band reaches beyond its nodes, in a picture with room to spare.
pub(super) const BAND: f32 = 16.0;
/// Of a node's timer and badges.
pub(super) const RIM: f32 = 7.0;

/// The shape of the cards beside the nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CardStyle {
    pub width: f32,
    /// How many fit below the heading. With fewer than two it has no frame.
    pub fields: usize,
    pub font_size: f32,
    /// Where proposers face acceptors, only the acceptors get one.
    pub is_for_voters: bool,
    most_machines: usize,
    /// The least that it may leave of the ring, from the centre across and down.
    pub least_radii: Point,
}

const fn style(
    width: f32,
    fields: usize,
    font_size: f32,
    most_machines: usize,
    across: f32,
    down: f32,
) -> CardStyle {
    CardStyle {
        width,
        fields,
        font_size,
        is_for_voters: false,
        most_machines,
        least_radii: point(across, down),
    }
}

pub(super) const NARROWEST_WITH_VOTE: CardStyle = style(100.0, 2, 11.0, CROWD, 95.0, 45.0);

/// The first that fits is used.
const STYLES: [CardStyle; 9] = [
    style(184.0, 4, 13.0, CROWD, 170.0, 95.0),
    style(184.0, 3, 13.0, CROWD, 170.0, 60.0),
    style(148.0, 3, 12.0, CROWD, 140.0, 60.0),
    style(118.0, 3, 11.0, CROWD, 100.0, 85.0),
    style(118.0, 2, 11.0, 9, 100.0, 45.0),
    NARROWEST_WITH_VOTE,
    CardStyle { is_for_voters: true, least_radii: point(75.0, 45.0), ..NARROWEST_WITH_VOTE },
    style(108.0, 1, 11.0, 16, 110.0, 55.0),
    style(72.0, 0, 11.0, 16, 100.0, 55.0),
];
pub(super) const NO_CARDS: CardStyle = style(0.0, 0, 11.0, 0, 0.0, 0.0);

pub(super) fn styles_for(founders: Founders, machines: usize) -> impl Iterator<Item = CardStyle> {
    let suits = move |style: &CardStyle| {
        machines <= style.most_machines && (founders.face_each_other() || !style.is_for_voters)
    };
    STYLES.into_iter().filter(suits)
}

impl CardStyle {
    pub fn is_framed(self) -> bool {
        self.fields > 1
    }

    pub fn is_wide(self) -> bool {
        self.font_size > 11.0
    }

    pub fn line_height(self) -> f32 {
        self.font_size + if self.is_wide() { 6.0 } else { 4.0 }
    }

    /// Of a card with a heading and so many fields.
    pub fn height(self, fields: usize) -> f32 {
        let padding = if self.is_wide() {
            14.0
        } else if self.is_framed() {
            8.0
        } else {
            0.0
        };
        (fields + 1) as f32 * self.line_height() + padding
    }
}

/// A height that suits a picture of this width, for whoever is free to choose.
pub fn cluster_height(width: f32, machines: usize) -> f32 {
    let (share, least) = match machines {
        ..=2 if width >= 560.0 => (0.26, 220.0),
        ..=4 => (0.46, 400.0),
        5..=CROWD => (0.56, 460.0),
        _ => (0.68, 460.0),
    };
    (width * share).max(least).round()
}

/// How many pixels a unit of the layout takes. A large picture is a small one magnified.
pub(super) fn magnification(size: Size, founders: Founders) -> f32 {
    let (width, height) = match founders.count {
        _ if founders.face_each_other() => (900.0, 400.0),
        ..=4 => (860.0, 380.0),
        5..=CROWD => (940.0, 440.0),
        _ => (1000.0, 580.0),
    };
    (size.width / width).min(size.height / height).max(1.0)
}
