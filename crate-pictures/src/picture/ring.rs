//! Seating the machines of the cluster picture.

use std::f32::consts::{PI, TAU};

use super::ClusterScene;
use crate::geometry::{Point, Size, Within, point};

/// Where the machines are.
pub(super) struct Ring {
    pub centre: Point,
    pub seats: Vec<Point>,
    pub node_radius: f32,
    pub is_compact: bool,
}

/// With more machines than this, the picture wants to be about as tall as it is wide.
pub const CROWD: usize = 6;
pub(super) const LINE_HEIGHT: f32 = 16.0;
// Labels have one size whatever they say, so that they stay put from step to step.
pub(super) const LABEL: Size = Size { width: 122.0, height: 3.0 * LINE_HEIGHT };
pub(super) const COMPACT_LABEL: Size = Size { width: 92.0, height: 2.0 * LINE_HEIGHT };

impl Ring {
    pub fn new(scene: &ClusterScene, size: Size) -> Self {
        let is_phone = size.width < 400.0;
        let is_crowded = scene.nodes.len() > CROWD;
        let is_compact = size.width < 560.0 || (is_crowded && size.width < 700.0);
        let node_radius = (size.height.min(size.width) / if is_crowded { 24.0 } else { 11.0 })
            .within(if is_crowded { 16.0 } else { 23.0 }, 44.0);
        let (side, top) = match (is_phone, is_compact) {
            (true, _) => (22.0, 46.0),
            (false, true) => (COMPACT_LABEL.width + 22.0, 46.0),
            (false, false) => (LABEL.width + 18.0, if is_crowded { 62.0 } else { 14.0 }),
        };
        let down = (size.height / 2.0 - top - node_radius).max(node_radius);
        let across = (size.width / 2.0 - side - node_radius).within(node_radius, down * 3.6);
        let centre = point(size.width / 2.0, size.height / 2.0);
        let start = if is_phone { 1.5 * PI } else { PI };
        let on_ellipse = |turn: f32| {
            point(across * (start + turn * TAU).cos(), down * (start + turn * TAU).sin())
        };

        // Equal angles would crowd the ends of a flat ellipse, so a crowd is spaced by distance.
        const SAMPLES: usize = 128;
        let outline: Vec<_> =
            (0..=SAMPLES).map(|index| on_ellipse(index as f32 / SAMPLES as f32)).collect();
        let mut length = 0.0;
        let distances: Vec<_> = outline
            .windows(2)
            .map(|pair| {
                length += (pair[1] - pair[0]).length();
                length
            })
            .collect();
        let seat = |turn: f32| {
            let index =
                distances.partition_point(|&distance| distance < turn * length).min(SAMPLES - 1);
            let (near, far) = (outline[index], outline[index + 1]);
            centre + far.towards(near, (distances[index] - turn * length) / (far - near).length())
        };
        let seats = turns(scene.founders, scene.nodes.len()).into_iter().map(seat).collect();
        Self { centre, seats, node_radius, is_compact }
    }
}

/// Each machine's share of the way round. A newcomer halves the widest gap, so nobody has to move.
fn turns(founders: usize, machines: usize) -> Vec<f32> {
    let mut turns: Vec<_> =
        (0..founders.min(machines)).map(|index| index as f32 / founders as f32).collect();
    let mut sorted = [&turns[..], &[1.0]].concat();
    while turns.len() < machines {
        let gaps = (1..sorted.len()).map(|end| (end, sorted[end - 1].midpoint(sorted[end])));
        let appeal = |&(end, middle): &(usize, f32)| {
            sorted[end] - sorted[end - 1] - (middle - 0.5).abs() / 1000.0
        };
        let widest = gaps.max_by(|one, other| appeal(one).total_cmp(&appeal(other)));
        let (end, middle) = widest.unwrap_or((0, 0.0));
        sorted.insert(end, middle);
        turns.push(middle);
    }
    turns
}
