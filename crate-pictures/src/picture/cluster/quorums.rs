//! Drawing quorums, as bands round their members that show through each other.

use std::fmt::Write;

use super::scene::quorums::Quorum;
use super::seating::Seating;
use super::stage::Stage;
use crate::geometry::{Point, point, px};
use crate::shape::{Canvas, Key};

pub(super) fn draw_quorums(canvas: &mut Canvas, stage: &Stage<'_>) {
    let Stage { scene, seating, .. } = stage;
    for (index, quorum) in
        scene.quorums.iter().enumerate().filter(|(_, quorum)| !quorum.members.is_empty())
    {
        let reach = seating.radius + seating.band * if index == 0 { 1.0 } else { 0.56 };
        let partial = if quorum.is_complete { "" } else { " partial" };
        canvas.keyed(Key::part("quorum").numbered(index as u16)).path(
            &format!("quorum {}{partial}", quorum.colour),
            format_args!("{}", band(quorum, reach, seating)),
        );
    }
    for (index, _) in scene.nodes.iter().enumerate().filter(|(_, node)| node.is_shared) {
        let key = Key::part("overlap").numbered(index as u16);
        canvas.keyed(key).circle("overlap", seating.seats[index], seating.radius + seating.band);
    }
}

/// A disc round each member, a bar from each to the next, and all that is between them. Every piece
/// runs the same way round, so they fill as one.
fn band(quorum: &Quorum, reach: f32, seating: &Seating) -> String {
    let (members, others): (Vec<usize>, Vec<usize>) =
        seating.order.iter().partition(|index| quorum.members.contains(index));
    let corners: Vec<_> = members.iter().map(|&index| seating.seats[index]).collect();
    let (mut outline, r) = (String::new(), px(reach));
    let mut polygon = |corners: &[Point]| {
        outline.push('M');
        corners.iter().for_each(|corner| _ = write!(outline, "{corner} "));
        outline.push('Z');
    };
    polygon(&corners);
    let bars = if corners.len() > 2 { corners.len() } else { corners.len() - 1 };
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)).take(bars) {
        // It narrows so as not to seem to hold a node that it only passes.
        let clearance =
            others.iter().map(|&index| seating.seats[index].distance_to_segment(from, to));
        let half = (clearance.fold(f32::MAX, f32::min) - seating.radius - 6.0).min(reach).max(2.0);
        let side = (to - from).unit().turned() * half;
        polygon(&[from + side, to + side, to - side, from - side]);
    }
    for &corner in &corners {
        let (left, across) = (corner - point(r as f32, 0.0), 2 * r);
        _ = write!(outline, "M{left}a{r} {r} 0 0 0 {across} 0a{r} {r} 0 0 0-{across} 0Z");
    }
    outline
}
