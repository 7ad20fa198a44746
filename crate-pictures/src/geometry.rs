//! Points, boxes, and finding a free spot for a label.

use std::ops::{Add, Mul, Sub};

/// In CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: f32,
    pub height: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub x: f32,
    pub y: f32,
}

pub(crate) const fn point(x: f32, y: f32) -> Point {
    Point { x, y }
}

impl Point {
    pub fn length(self) -> f32 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(0.001))
    }

    /// A quarter turn clockwise.
    pub fn turned(self) -> Self {
        point(-self.y, self.x)
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub fn nearest_on_segment(self, from: Self, to: Self) -> Self {
        let along = to - from;
        from.towards(to, ((self - from).dot(along) / along.dot(along).max(0.001)).within(0.0, 1.0))
    }

    pub fn distance_to_segment(self, from: Self, to: Self) -> f32 {
        (self - self.nearest_on_segment(from, to)).length()
    }

    pub fn towards(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

pub(crate) trait Within {
    /// `clamp` panics if the bounds cross, and its message brings 8 kB of formatting into the player.
    fn within(self, least: Self, most: Self) -> Self;
}

impl Within for f32 {
    fn within(self, least: Self, most: Self) -> Self {
        self.min(most).max(least)
    }
}

/// Rounded to whole pixels.
pub(crate) fn px(length: f32) -> i32 {
    length.round() as i32
}

/// `x y`, in whole pixels.
impl std::fmt::Display for Point {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", px(self.x), px(self.y))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    pub centre: Point,
    pub size: Size,
}

impl Area {
    pub fn new(centre: Point, width: f32, height: f32) -> Self {
        Self { centre, size: Size { width, height } }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self::new(self.centre, self.size.width + 2.0 * margin, self.size.height + 2.0 * margin)
    }

    pub fn overlap(self, other: Self) -> f32 {
        let shared = |apart: f32, one: f32, other: f32| {
            ((one + other) / 2.0 - apart.abs()).within(0.0, one.min(other))
        };
        let apart = self.centre - other.centre;
        shared(apart.x, self.size.width, other.size.width)
            * shared(apart.y, self.size.height, other.size.height)
    }

    fn touches(self, other: Self) -> bool {
        2.0 * (self.centre.x - other.centre.x).abs() < self.size.width + other.size.width - 0.1
            && 2.0 * (self.centre.y - other.centre.y).abs()
                < self.size.height + other.size.height - 0.1
    }

    pub fn nearest_to(self, at: Point) -> Point {
        let (apart, x, y) = (at - self.centre, self.size.width / 2.0, self.size.height / 2.0);
        self.centre + point(apart.x.within(-x, x), apart.y.within(-y, y))
    }

    pub fn distance_to(self, at: Point) -> f32 {
        (self.nearest_to(at) - at).length()
    }

    pub fn is_crossed_by(self, from: Point, to: Point) -> bool {
        let (along, across) = (to - from, (to - from).turned());
        let depth = (across.x.abs() * self.size.width + across.y.abs() * self.size.height) / 2.0;
        self.touches(Self::new(from.towards(to, 0.5), along.x.abs(), along.y.abs()))
            && across.dot(self.centre - from).abs() < depth
    }

    /// How far from the centre the edge is, going along `direction`.
    pub fn reach(self, direction: Point) -> f32 {
        let across = |extent: f32, part: f32| extent / 2.0 / part.abs().max(0.001);
        across(self.size.width, direction.x).min(across(self.size.height, direction.y))
    }
}

/// The parts of a picture that are taken.
#[derive(Clone)]
pub(crate) struct Room {
    bounds: Size,
    taken: Vec<Area>,
}

impl Room {
    pub fn new(bounds: Size) -> Self {
        Self { bounds, taken: Vec::new() }
    }

    pub fn take(&mut self, area: Area) {
        self.taken.push(area);
    }

    /// `area`, nudged inside the picture.
    pub fn inside(&self, Area { centre, size }: Area) -> Area {
        let inside = |at: f32, extent: f32, bound: f32| {
            at.min(bound - extent / 2.0 - 2.0).max(extent / 2.0 + 2.0)
        };
        let x = inside(centre.x, size.width, self.bounds.width);
        Area { centre: point(x, inside(centre.y, size.height, self.bounds.height)), size }
    }

    /// Whether `area`, which has been nudged inside, fits there and covers nothing.
    pub fn is_free(&self, area: Area) -> bool {
        area.size.width + 4.0 <= self.bounds.width
            && area.size.height + 4.0 <= self.bounds.height
            && !self.taken.iter().any(|&other| area.touches(other))
    }

    /// Each of `centres` is first nudged inside the picture.
    pub fn first_free(&self, size: Size, centres: &[Point]) -> Option<Area> {
        let mut areas = centres.iter().map(|&centre| self.inside(Area { centre, size }));
        areas.find(|&area| self.is_free(area))
    }

    /// The free spot that costs least, of those that line up with the middle or an edge of `near`,
    /// or lie against something taken. `cost` gives `None` for a spot that will not do.
    pub fn best_spot(
        &self,
        size: Size,
        near: Area,
        cost: &dyn Fn(Area) -> Option<f32>,
    ) -> Option<Area> {
        const REACH: f32 = 200.0;
        let (mut across, mut down) = (vec![near.centre.x], vec![near.centre.y]);
        let neighbours = self.taken.iter().filter(|other| other.distance_to(near.centre) < REACH);
        for other in neighbours.chain([&near]) {
            let (x, y) =
                ((other.size.width + size.width) / 2.0, (other.size.height + size.height) / 2.0);
            across.extend([other.centre.x - x, other.centre.x + x]);
            down.extend([other.centre.y - y, other.centre.y + y]);
        }
        let mut best = (None, f32::MAX);
        for &x in &across {
            for &y in &down {
                let area = self.inside(Area { centre: point(x, y), size });
                if self.is_free(area)
                    && let Some(cost) = cost(area).filter(|&cost| cost < best.1)
                {
                    best = (Some(area), cost);
                }
            }
        }
        best.0
    }
}
