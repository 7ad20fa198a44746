//! The oval that the machines stand on.

use crate::geometry::{Point, point};

const STEPS_A_QUARTER: usize = 12;

/// A point for each of `turns`, which are shares of the way round, from the top and to the left.
/// `fullness` is 0.55 for an ellipse, and more for a rounded box.
pub(super) fn points_on_oval(
    centre: Point,
    radii: Point,
    fullness: f32,
    turns: &[f32],
) -> Vec<Point> {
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
pub(super) fn turns(founders: usize, machines: usize) -> Vec<f32> {
    let founders = founders.max(1);
    // They stand evenly to the left and right. Three or five sit a little low, which leaves the
    // upper corners to cards, clients and newcomers.
    let mut turns = match founders {
        1 => vec![0.25],
        3 => vec![0.0, 0.355, 0.645],
        5 => vec![0.0, 0.235, 0.405, 0.595, 0.765],
        _ => {
            let start = if founders.is_multiple_of(2) { 0.5 } else { 0.0 };
            (0..founders).map(|index| (start + index as f32) / founders as f32).collect()
        }
    };
    let mut sorted = [&turns[..], &[turns[0] + 1.0]].concat();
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
