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

    /// How far from the centre the edge is, going along `direction`.
    pub fn reach(self, direction: Point) -> f32 {
        let across = |extent: f32, part: f32| extent / 2.0 / part.abs().max(0.001);
        across(self.size.width, direction.x).min(across(self.size.height, direction.y))
    }
}

/// The parts of a picture that are taken.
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

    /// The first of `centres` that is free, or else the least covered; and how much is covered.
    /// Each is first nudged inside the picture.
    pub fn find(&self, size: Size, centres: impl IntoIterator<Item = Point>) -> (Area, f32) {
        let mut best = (Area { centre: Point::default(), size }, f32::MAX);
        for centre in centres {
            let area = self.inside(Area { centre, size });
            let covered = self.taken.iter().map(|&other| area.overlap(other)).sum();
            if covered < best.1 {
                best = (area, covered);
            }
            if covered == 0.0 {
                break;
            }
        }
        best
    }
}
