//! The closed line that the machines stand on, and where on it each one is.

use super::scene::Founders;
use crate::geometry::{Point, point};

const STEPS_A_QUARTER: usize = 12;

#[derive(Clone, Copy)]
pub(super) enum Outline {
    /// `fullness` is 0.55 for an ellipse, and more for a rounded box.
    Oval { fullness: f32 },
    /// A box whose left and right sides bow out. Each side has a quarter of the turns.
    Columns { bulge: f32 },
    /// The same, mirrored so that its left side is on top.
    Rows { bulge: f32 },
}

impl Outline {
    /// A point for each of `turns`, which are shares of the way round, from the top and to the left.
    pub fn points(self, centre: Point, radii: Point, turns: &[f32]) -> Vec<Point> {
        let mirrored = |at: Point| point(at.y, at.x);
        match self {
            Self::Oval { fullness } => points_on_oval(centre, radii, fullness, turns),
            Self::Columns { bulge } => {
                turns.iter().map(|&turn| centre + point_on_box(radii, bulge, turn)).collect()
            }
            Self::Rows { bulge } => turns
                .iter()
                .map(|&turn| centre + mirrored(point_on_box(mirrored(radii), bulge, turn)))
                .collect(),
        }
    }
}

fn point_on_box(radii: Point, bulge: f32, turn: f32) -> Point {
    let sides = turn * 4.0 + 0.5;
    let along = 2.0 * sides.fract() - 1.0;
    let top = point((bulge - radii.x) * along, -radii.y);
    let left = point(bulge * along * along - radii.x, radii.y * along);
    [top, left, top * -1.0, left * -1.0][sides as usize % 4]
}

fn points_on_oval(centre: Point, radii: Point, fullness: f32, turns: &[f32]) -> Vec<Point> {
    // The upper left quarter, as a cubic Bézier curve.
    let quarter: [Point; STEPS_A_QUARTER + 1] = std::array::from_fn(|step| {
        let share = |t: f32| t * (3.0 * (1.0 - t) * ((1.0 - t) * fullness + t) + t * t);
        let t = step as f32 / STEPS_A_QUARTER as f32;
        point(-radii.x * share(t), -radii.y * share(1.0 - t))
    });
    let length: f32 = quarter.windows(2).map(|pair| (pair[1] - pair[0]).length()).sum();
    // Equal angles would crowd the ends of a flat oval, so shares are of its length.
    let along = |share: f32| {
        let mut left = share * length;
        for pair in quarter.windows(2) {
            let step = (pair[1] - pair[0]).length();
            if left <= step {
                return pair[0].towards(pair[1], left / step.max(0.001));
            }
            left -= step;
        }
        quarter[STEPS_A_QUARTER]
    };
    let place = |&turn: &f32| {
        let (index, share) = ((turn * 4.0) as usize % 4, (turn * 4.0).fract());
        let Point { x, y } = along(if index % 2 == 0 { share } else { 1.0 - share });
        centre + [point(x, y), point(x, -y), point(-x, -y), point(-x, y)][index]
    };
    turns.iter().map(place).collect()
}

/// Each machine's share of the way round. A newcomer halves the widest gap, so nobody has to move.
pub(super) fn turns(founders: Founders, machines: usize) -> Vec<f32> {
    // They stand evenly to the left and right. Three or five sit a little low, which leaves the
    // upper corners to cards, clients and newcomers.
    let mut turns = match founders.count {
        count if founders.face_each_other() => {
            (0..count).map(|index| facing_turn(founders, index)).collect()
        }
        ..=1 => vec![0.25],
        3 => vec![0.0, 0.355, 0.645],
        5 => vec![0.0, 0.235, 0.405, 0.595, 0.765],
        count => {
            let start = if count.is_multiple_of(2) { 0.5 } else { 0.0 };
            (0..count).map(|index| (start + index as f32) / count as f32).collect()
        }
    };
    let mut sorted: Vec<f32> = Vec::new();
    for &turn in &turns {
        sorted.insert(sorted.partition_point(|&other| other < turn), turn);
    }
    sorted.push(sorted[0] + 1.0);
    while turns.len() < machines {
        let gap = |end: usize| sorted[end] - sorted[end - 1];
        let last = sorted.len() - 1;
        let end = (1..last)
            .rev()
            .fold(last, |widest, end| if gap(end) > gap(widest) + 0.001 { end } else { widest });
        let middle = sorted[end - 1].midpoint(sorted[end]);
        sorted.insert(end, middle);
        turns.push(middle.fract());
    }
    turns.truncate(machines);
    turns
}

/// Voters stand on the right and the others on the left, each side from the top down.
fn facing_turn(founders: Founders, index: usize) -> f32 {
    let is_left = |index: usize| founders.apart & 1 << index != 0;
    let beside = |end: usize| (0..end).filter(|&other| is_left(other) == is_left(index)).count();
    let down = match (beside(index), beside(founders.count)) {
        (_, 1) => 0.0,
        (place, 2) => place as f32 * 1.5 - 0.75,
        (place, count) => place as f32 * 2.0 / (count - 1) as f32 - 1.0,
    };
    if is_left(index) { 0.25 + down / 8.0 } else { 0.75 - down / 8.0 }
}
