//! Where a drawing of the cluster put things: for the next step's motion, and for the card that
//! opens beside what is picked.

use stopsign_world::selection::Selection;

use crate::geometry::{Area, Point, Room, Size, point};

#[derive(Clone, Debug, Default)]
pub struct Positions {
    bounds: Size,
    /// Pixels to a unit of the layout.
    scale: f32,
    /// Where the layout begins, in pixels.
    origin: Point,
    places: Vec<(Selection, Area)>,
    /// What else is better left uncovered.
    writing: Vec<Area>,
}

/// In the picture's pixels, from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CardSpot {
    pub left: f32,
    pub top: f32,
    /// A line from the edge of the card to the edge of what is picked, as `[x, y]`.
    pub tether: [[f32; 2]; 2],
}

impl Positions {
    pub(super) fn new(bounds: Size, pixels: Size) -> Self {
        let scale = (pixels.width / bounds.width).min(pixels.height / bounds.height);
        let spare = point(pixels.width, pixels.height) - point(bounds.width, bounds.height) * scale;
        Self { bounds, scale, origin: spare * 0.5, places: Vec::new(), writing: Vec::new() }
    }

    pub(super) fn add(&mut self, thing: Selection, area: Area) {
        self.places.push((thing, area));
    }

    pub(super) fn add_writing(&mut self, area: Area) {
        self.writing.push(area);
    }

    pub(super) fn of(&self, thing: Selection) -> Option<Area> {
        self.places.iter().find(|(other, _)| *other == thing).map(|&(_, area)| area)
    }

    /// The best spot in the picture for a card of `size`: near `picked`, and clear of it, of the
    /// nodes and then of all else, as far as there is room. `None` if `picked` is not drawn.
    pub fn card_beside(&self, picked: Selection, size: Size) -> Option<CardSpot> {
        const STEPS: usize = 24;
        let (target, room) = (self.of(picked)?, Room::new(self.bounds));
        let size = Size { width: size.width / self.scale, height: size.height / self.scale };
        let cost = |card: Area| {
            let covered = self.places.iter().map(|&(thing, area)| {
                let weight = match thing {
                    _ if thing == picked => 100.0,
                    Selection::Node(_) => 2.0,
                    _ => 0.015,
                };
                card.grown(8.0).overlap(area) * weight
            });
            let apart = target.centre - card.centre;
            let hidden: f32 = self.writing.iter().map(|&area| card.overlap(area) * 0.015).sum();
            covered.sum::<f32>() + hidden + apart.length() - card.reach(apart.unit())
        };
        let mut best = (target, f32::MAX);
        for index in 0..(STEPS + 1) * (STEPS + 1) {
            let [x, y] =
                [index % (STEPS + 1), index / (STEPS + 1)].map(|n| n as f32 / STEPS as f32);
            let centre = point(x * self.bounds.width, y * self.bounds.height);
            let card = room.inside(Area { centre, size });
            let cost = cost(card);
            if cost < best.1 {
                best = (card, cost);
            }
        }
        let card = best.0;
        let first = card.centre - point(size.width, size.height) * 0.5;
        let near = card.nearest_to(target.centre);
        let direction = (near - target.centre).unit();
        let far = target.centre
            + direction * target.reach(direction).min((near - target.centre).length());
        let [corner, near, far] =
            [first, near, far].map(|at| self.origin + at * self.scale).map(|at| [at.x, at.y]);
        Some(CardSpot { left: corner[0], top: corner[1], tether: [near, far] })
    }
}
