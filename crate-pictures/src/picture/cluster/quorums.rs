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
        // A card with no frame would let the ring through its words.
        let seat = seating.seats[index];
        let to_cards = seating.cards.iter().map(|(_, card)| card.distance_to(seat) - 1.0);
        let reach = to_cards.fold(seating.radius + seating.band, f32::min);
        canvas.keyed(Key::part("overlap").numbered(index as u16)).circle("overlap", seat, reach);
    }
}

/// A disc round each member, a bar from each to the next, and all that is between them.
fn band(quorum: &Quorum, reach: f32, seating: &Seating) -> String {
    let (members, others): (Vec<usize>, Vec<usize>) =
        seating.order.iter().partition(|index| quorum.members.contains(index));
    let mut corners: Vec<_> = members.iter().map(|&index| seating.seats[index]).collect();
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let is_clockwise = sides.map(|(from, &to)| from.turned().dot(to)).sum::<f32>() > 0.0;
    if is_clockwise {
        corners.reverse();
    }
    let bar = |(&from, &to): (&Point, &Point)| {
        // It narrows so as not to seem to hold a node that it only passes.
        let clearance =
            others.iter().map(|&index| seating.seats[index].distance_to_segment(from, to));
        let half = (clearance.fold(f32::MAX, f32::min) - seating.radius - 6.0).min(reach).max(2.0);
        Bar { from, to, half }
    };
    let bars: Vec<_> = corners.iter().zip(corners.iter().cycle().skip(1)).map(bar).collect();
    if bars.len() > 1 && bars.iter().all(|bar| bar.half == reach) {
        hull(&bars, reach)
    } else {
        pieces(&bars, reach)
    }
}

struct Bar {
    from: Point,
    to: Point,
    /// Of its width.
    half: f32,
}

impl Bar {
    fn direction(&self) -> Point {
        (self.to - self.from).unit()
    }

    /// From its middle to its outer edge.
    fn side(&self) -> Point {
        self.direction().turned() * self.half
    }
}

/// One line round all of it. LibreOffice leaves a hole wherever the pieces of a path overlap.
fn hull(bars: &[Bar], reach: f32) -> String {
    let (mut outline, r) = (format!("M{}", bars[0].from + bars[0].side()), px(reach));
    for (bar, next) in bars.iter().zip(bars.iter().cycle().skip(1)) {
        // With its ends rounded to pixels, a half circle in one arc would be far off its centre.
        let outward = (bar.direction() - next.direction()) * reach + bar.side() + next.side();
        _ = write!(outline, "L{}", bar.to + bar.side());
        for offset in [outward.unit() * reach, next.side()] {
            _ = write!(outline, "A{r} {r} 0 0 0 {}", bar.to + offset);
        }
    }
    outline + "Z"
}

/// Every piece runs the same way round, so they fill as one.
fn pieces(bars: &[Bar], reach: f32) -> String {
    let (mut outline, r) = (String::from("M"), px(reach));
    bars.iter().for_each(|bar| _ = write!(outline, "{} ", bar.from));
    outline.push('Z');
    for bar @ &Bar { from, to, .. } in &bars[usize::from(bars.len() <= 2)..] {
        let side = bar.side();
        _ = write!(outline, "M{} {} {} {}Z", from + side, to + side, to - side, from - side);
    }
    for bar in bars {
        let (left, across) = (bar.from - point(r as f32, 0.0), 2 * r);
        _ = write!(outline, "M{left}a{r} {r} 0 0 0 {across} 0a{r} {r} 0 0 0-{across} 0Z");
    }
    outline
}
