//! Where the machines and their cards are. That depends on the size of the picture and on how many
//! machines there are, never on what they say, so nothing here moves from step to step. A machine's
//! seat does not even depend on who has come since.

use super::outline::{points_on_oval, turns};
use crate::geometry::{Area, Point, Room, Size, Within, point};

/// With more machines than this, the picture wants to be about as tall as it is wide.
pub const CROWD: usize = 6;

/// How far a quorum's band reaches beyond its nodes, in a picture with room to spare.
const BAND: f32 = 16.0;
/// Of a node's timer and badges.
pub(super) const RIM: f32 = 7.0;

/// The shape of the cards beside the nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CardStyle {
    pub width: f32,
    /// How many fit below the heading. With fewer than two it has no frame.
    pub fields: usize,
    pub font_size: f32,
    most_machines: usize,
    /// The least that it may leave of the oval, from the centre across and down.
    least_radii: Point,
}

const fn style(
    width: f32,
    fields: usize,
    font_size: f32,
    most_machines: usize,
    across: f32,
    down: f32,
) -> CardStyle {
    CardStyle { width, fields, font_size, most_machines, least_radii: point(across, down) }
}

const NARROWEST_WITH_VOTE: CardStyle = style(100.0, 2, 11.0, CROWD, 95.0, 45.0);

/// The first that fits is used.
const STYLES: [CardStyle; 9] = [
    style(184.0, 4, 13.0, CROWD, 170.0, 95.0),
    style(184.0, 3, 13.0, CROWD, 170.0, 60.0),
    style(148.0, 3, 12.0, CROWD, 140.0, 60.0),
    style(118.0, 3, 11.0, CROWD, 100.0, 85.0),
    style(118.0, 2, 11.0, 9, 100.0, 45.0),
    NARROWEST_WITH_VOTE,
    style(108.0, 1, 11.0, 16, 110.0, 55.0),
    style(72.0, 0, 11.0, 16, 100.0, 55.0),
    style(0.0, 0, 11.0, usize::MAX, 0.0, 0.0),
];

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
pub(super) fn magnification(size: Size, founders: usize) -> f32 {
    let (width, height) = match founders {
        ..=4 => (860.0, 380.0),
        5..=CROWD => (940.0, 440.0),
        _ => (1000.0, 580.0),
    };
    (size.width / width).min(size.height / height).max(1.0)
}

pub(super) struct Seating {
    pub seats: Vec<Point>,
    /// Indexes of the seats, going round.
    pub order: Vec<usize>,
    pub radius: f32,
    /// How far the outer quorum's band reaches beyond a node.
    pub band: f32,
    pub style: CardStyle,
    /// One for each seat, or none at all.
    pub cards: Vec<Area>,
    pub centre: Point,
}

impl Seating {
    pub fn new(size: Size, founders: usize, machines: usize) -> Self {
        let (oval, turns) = (Oval::for_founders(size, founders), turns(founders, machines));
        let mut seating = Self::on(oval, &turns);
        for style in STYLES.into_iter().filter(|style| machines <= style.most_machines) {
            if seating.place_cards(style, size) {
                break;
            }
        }
        seating
    }

    fn on(oval: Oval, turns: &[f32]) -> Self {
        let seats = points_on_oval(oval.centre, oval.radii, oval.fullness, turns);
        let mut order = vec![0; turns.len()];
        for (index, turn) in turns.iter().enumerate() {
            order[turns.iter().filter(|&other| other < turn).count()] = index;
        }
        let mut spacing = f32::MAX;
        for (index, &seat) in seats.iter().enumerate() {
            seats[..index].iter().for_each(|&other| spacing = spacing.min((seat - other).length()));
        }
        let radius =
            oval.node_radius.min((spacing * 0.3).max(14.0)).min(spacing / 2.0 - 2.0).floor();
        let band = oval.band.min((spacing - 2.0 * radius) * 0.45).max(3.0);
        Self {
            seats,
            order,
            radius,
            band,
            style: STYLES[STYLES.len() - 1],
            cards: Vec::new(),
            centre: oval.centre,
        }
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

    /// Returns whether every node gets one.
    fn place_cards(&mut self, style: CardStyle, bounds: Size) -> bool {
        (self.style, self.cards) = (style, Vec::new());
        if style.width == 0.0 {
            return true;
        }
        let mut room = Room::new(bounds);
        (0..self.seats.len()).for_each(|index| room.take(self.node_area(index)));
        let size = Size { width: style.width, height: style.height(style.fields) };
        for index in 0..self.seats.len() {
            let Some(card) = self.spot_for_card(index, size, &room) else { return false };
            room.take(card.grown(3.0));
            self.cards.push(card);
        }
        true
    }

    /// Beside the node if it can be, or else above or below it, and as far from the middle as it gets.
    fn spot_for_card(&self, index: usize, size: Size, room: &Room) -> Option<Area> {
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
                && self.is_outside(area)
                && self.seats.iter().all(|&other| area.distance_to(other) >= own)
        })
    }

    fn card_gap(&self) -> f32 {
        if self.style.is_wide() { self.band.max(RIM) + 4.0 } else { RIM + 2.0 }
    }
}

#[derive(Clone, Copy)]
struct Oval {
    centre: Point,
    radii: Point,
    fullness: f32,
    node_radius: f32,
    band: f32,
}

impl Oval {
    /// The largest that leaves the founders room for the best cards.
    fn for_founders(size: Size, founders: usize) -> Self {
        let mut styles =
            STYLES.into_iter().filter(|style| founders <= style.most_machines && style.width > 0.0);
        let best = styles.find_map(|style| Self::largest_for(style, size, founders));
        best.unwrap_or_else(|| Self::within(size, founders, [0.0; 3]))
    }

    /// Tries leaving none, some or all of a card's size at the sides, the top and the bottom.
    fn largest_for(style: CardStyle, size: Size, founders: usize) -> Option<Self> {
        let (own, with_newcomer) = (turns(founders, founders), turns(founders, founders + 1));
        let (width, height) = (style.width + 8.0, style.height(style.fields) + 6.0);
        // More machines have more envelopes between them.
        let growth =
            if style.is_framed() { 1.0 + 0.1 * founders.saturating_sub(3) as f32 } else { 1.0 };
        let least_down = if founders > 4 { size.height * 0.27 } else { 0.0 };
        let mut best = (None, 0.0);
        for choice in 0..45 {
            let [side, top, bottom] =
                [choice / 9, choice / 3 % 3, choice % 3].map(|share| share as f32);
            let oval = Self::within(
                size,
                founders,
                [width * side / 4.0, height * top / 2.0, height * bottom / 2.0],
            );
            let Point { x, y } = oval.radii;
            let is_large =
                x >= style.least_radii.x * growth && y >= style.least_radii.y.max(least_down);
            if is_large && x * y > best.1 && Seating::on(oval, &own).place_cards(style, size) {
                // Replacing one of three is the usual change, and should not cost them their votes.
                let is_short = founders == 3
                    && !Seating::on(oval, &with_newcomer).place_cards(NARROWEST_WITH_VOTE, size);
                let worth = x * y * if is_short { 0.5 } else { 1.0 };
                if worth > best.1 {
                    best = (Some(oval), worth);
                }
            }
        }
        best.0
    }

    /// Leaves so much room beyond the nodes.
    fn within(size: Size, founders: usize, [side, top, bottom]: [f32; 3]) -> Self {
        let (shorter, is_crowd) = (size.width.min(size.height), founders > CROWD);
        let node_radius = if is_crowd {
            (shorter / 20.0).within(15.0, 26.0)
        } else {
            (size.width / 14.0).min(size.height / 11.0).within(18.0, 32.0)
        };
        let band = (node_radius * 0.55).within(RIM + 2.0, BAND);
        let margin = node_radius + band + 2.0;
        // Nobody starts at the very bottom, so no band reaches below it.
        let bottom = if matches!(founders, 3 | 5) { bottom + RIM - band } else { bottom };
        let down = (size.height - top - bottom) / 2.0 - margin;
        let flattest = if founders > 4 { 3.8 } else { 2.9 };
        let across = (size.width / 2.0 - side - margin).min(down * flattest).max(1.0);
        Self {
            centre: point(size.width / 2.0, (size.height + top - bottom) / 2.0),
            radii: point(across, down.within(1.0, across * 1.6)),
            fullness: if founders > 4 { 0.6 } else { 0.74 },
            node_radius,
            band,
        }
    }
}
