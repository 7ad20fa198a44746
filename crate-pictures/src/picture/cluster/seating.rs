//! Where the machines and their cards are. That depends on the size of the picture and on how many
//! machines there are, never on what they say, so nothing here moves from step to step. A machine's
//! seat does not even depend on who has come since.

use super::outline::{Outline, turns};
use super::ring::Ring;
use super::scene::Founders;
use super::sizes::{CardStyle, NARROWEST_WITH_VOTE, NO_CARDS, RIM, styles_for};
use crate::geometry::{Area, Point, Room, Size, point};

pub(super) struct Seating {
    pub seats: Vec<Point>,
    /// Indexes of the seats, going round.
    pub order: Vec<usize>,
    pub radius: f32,
    /// How far the outer quorum's band reaches beyond a node.
    pub band: f32,
    pub style: CardStyle,
    /// Each with the index of its seat.
    pub cards: Vec<(usize, Area)>,
    pub centre: Point,
}

impl Seating {
    pub fn new(ring: Ring, size: Size, founders: Founders, machines: usize) -> Self {
        let mut seating = Self::on(ring, &turns(founders, machines));
        if !styles_for(founders, machines).any(|style| seating.place_cards(style, size, founders)) {
            (seating.style, seating.cards) = (NO_CARDS, Vec::new());
        }
        seating
    }

    fn on(ring: Ring, turns: &[f32]) -> Self {
        let seats = ring.outline.points(ring.centre, ring.radii, turns);
        let mut order = vec![0; turns.len()];
        for (index, turn) in turns.iter().enumerate() {
            order[turns.iter().filter(|&other| other < turn).count()] = index;
        }
        if matches!(ring.outline, Outline::Rows { .. }) {
            order.reverse();
        }
        let mut spacing = f32::MAX;
        for (index, &seat) in seats.iter().enumerate() {
            seats[..index].iter().for_each(|&other| spacing = spacing.min((seat - other).length()));
        }
        let radius =
            ring.node_radius.min((spacing * 0.3).max(14.0)).min(spacing / 2.0 - 2.0).floor();
        let band = ring.band.min((spacing - 2.0 * radius) * 0.45).max(3.0);
        Self { seats, order, radius, band, style: NO_CARDS, cards: Vec::new(), centre: ring.centre }
    }

    /// A node with its timer and badges.
    pub fn node_area(&self, index: usize) -> Area {
        Area::new(self.seats[index], 0.0, 0.0).grown(self.radius + RIM)
    }

    /// Whether `area` keeps out of the middle, which is for links and envelopes.
    pub fn is_outside(&self, area: Area) -> bool {
        let core = area.grown(if self.style.is_wide() && self.seats.len() <= 4 {
            self.radius * 0.7
        } else {
            -3.0
        });
        let next = self.order.iter().cycle().skip(1);
        let mut sides =
            self.order.iter().zip(next).map(|(&one, &other)| (self.seats[one], self.seats[other]));
        let is_beyond =
            |(from, to): (Point, Point)| (to - from).turned().dot(area.centre - from) >= 0.0;
        !sides.clone().any(|(from, to)| core.is_crossed_by(from, to)) && sides.any(is_beyond)
    }

    /// Returns whether all that are to have one get it.
    fn place_cards(&mut self, style: CardStyle, bounds: Size, founders: Founders) -> bool {
        (self.style, self.cards) = (style, Vec::new());
        let mut room = Room::new(bounds);
        (0..self.seats.len()).for_each(|index| room.take(self.node_area(index)));
        let size = Size { width: style.width, height: style.height(style.fields) };
        let left_out = if style.is_for_voters { founders.apart } else { 0 };
        for index in (0..self.seats.len()).filter(|index| left_out >> index & 1 == 0) {
            // Newcomers on both sides of a machine must not cost everybody their votes.
            let is_hemmed_in =
                style == NARROWEST_WITH_VOTE && self.seats.len() > founders.count + 1;
            let spot = |may_cover_links| self.spot_for_card(index, size, &room, may_cover_links);
            let Some(card) = spot(false).or_else(|| is_hemmed_in.then(|| spot(true))?) else {
                return false;
            };
            room.take(card.grown(3.0));
            self.cards.push((index, card));
        }
        true
    }

    /// Beside the node if it can be, or else above or below it, and as far from the middle as it gets.
    fn spot_for_card(
        &self,
        index: usize,
        size: Size,
        room: &Room,
        may_cover_links: bool,
    ) -> Option<Area> {
        let seat = self.seats[index];
        let gap = self.radius + self.card_gap();
        let (x, y) = (size.width / 2.0 + gap, size.height / 2.0 + gap);
        let away = seat - self.centre;
        let outwards =
            point(if away.x > 1.0 { 1.0 } else { -1.0 }, if away.y > 1.0 { 1.0 } else { -1.0 });
        let (slide, rise) = (size.width / 2.0 - self.radius, size.height / 2.0);
        let spots = [
            (x, 0.0),
            (0.0, y),
            (x, rise),
            (slide, y),
            (x - gap * 0.3, y),
            (-x, 0.0),
            (-slide, y),
            (x + 30.0, rise),
            (slide, -y),
            (x + 60.0, rise),
            (x + 120.0, rise),
            (slide, y + 24.0),
            (slide, y + 48.0),
        ];
        let areas =
            spots.map(|(x, y)| Area { centre: seat + point(x * outwards.x, y * outwards.y), size });
        areas.into_iter().map(|area| room.inside(area)).find(|&area| {
            // A framed card has a line to its node, and so need not be quite the nearest.
            let own = area.distance_to(seat) - if self.style.is_framed() { 30.0 } else { 0.0 };
            room.is_free(area)
                && (may_cover_links || self.is_outside(area))
                && self.seats.iter().all(|&other| area.distance_to(other) >= own)
        })
    }

    fn card_gap(&self) -> f32 {
        if self.style.is_wide() { self.band.max(RIM) + 4.0 } else { RIM + 2.0 }
    }
}

/// The largest that leaves the founders room for the best cards.
pub(super) fn ring_for(size: Size, founders: Founders) -> Ring {
    let best =
        styles_for(founders, founders.count).find_map(|style| largest_ring(style, size, founders));
    best.unwrap_or_else(|| Ring::new(size, founders, [0.0; 4], size.height > size.width))
}

fn largest_ring(style: CardStyle, size: Size, founders: Founders) -> Option<Ring> {
    let (own, with_newcomer) =
        (turns(founders, founders.count), turns(founders, founders.count + 1));
    let mut best = (None, 0.0);
    for ring in Ring::choices(style, size, founders) {
        let area = ring.radii.x * ring.radii.y;
        if area > best.1 && Seating::on(ring, &own).place_cards(style, size, founders) {
            // Replacing one of three is the usual change, and should not cost them their votes.
            let is_short = founders.count == 3
                && !Seating::on(ring, &with_newcomer).place_cards(
                    NARROWEST_WITH_VOTE,
                    size,
                    founders,
                );
            let worth = if is_short { area / 2.0 } else { area };
            if worth > best.1 {
                best = (Some(ring), worth);
            }
        }
    }
    best.0
}
