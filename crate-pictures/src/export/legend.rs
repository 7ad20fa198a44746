//! The legend below an exported slot grid.

use crate::geometry::{Area, Point, point};
use crate::lettering::Font;
use crate::picture::{CellLook, SlotsScene};
use crate::shape::Canvas;

pub(super) const LEGEND_LINE_HEIGHT: f32 = 22.0;
const NAME: Font = Font::plain(12.0);

#[derive(Clone, Copy)]
pub(super) enum Sign {
    Cell(CellLook),
    Checkpoint,
    Quorums,
}

impl Sign {
    fn name(self) -> String {
        match self {
            Self::Cell(look) => look.to_string(),
            Self::Checkpoint => "checkpoint".into(),
            Self::Quorums => "the two quorums".into(),
        }
    }
}

/// The signs, and where each stands below the grid. The rarer ones show only when they are used.
pub(super) fn legend(scene: &SlotsScene, width: f32) -> Vec<(Sign, Point)> {
    let mut cells = scene.rows.iter().flat_map(|row| &row.cells).flatten();
    let rarer = [
        (
            Sign::Cell(CellLook::Abandoned),
            cells.clone().any(|cell| cell.look == CellLook::Abandoned),
        ),
        (Sign::Checkpoint, scene.rows.iter().any(|row| scene.slots.contains(&row.checkpoint))),
        (Sign::Quorums, cells.any(|cell| !cell.quorums.is_empty())),
    ];
    let used = rarer.into_iter().filter_map(|(sign, is_used)| is_used.then_some(sign));
    let mut next = point(2.0, 18.0);
    let with_position = |sign: Sign| {
        let room = NAME.width(&sign.name()) + 42.0;
        if next.x + room > width {
            next = point(2.0, next.y + LEGEND_LINE_HEIGHT);
        }
        let at = next;
        next.x += room;
        (sign, at)
    };
    let usual = [CellLook::Voted, CellLook::Chosen, CellLook::Applied].map(Sign::Cell);
    usual.into_iter().chain(used).map(with_position).collect()
}

pub(super) fn draw_sign(canvas: &mut Canvas, sign: Sign, at: Point) {
    let swatch = Area::new(at + point(10.0, 0.0), 20.0, 12.0);
    match sign {
        Sign::Cell(look) => canvas
            .group(&format!("cell {look} no-hue"), None, |canvas| canvas.rect("box", swatch, 3.0)),
        Sign::Checkpoint => canvas.group("checkpoint", None, |canvas| {
            canvas.diamond("", swatch.centre + point(4.0, 0.0))
        }),
        Sign::Quorums => canvas.group("badge", None, |canvas| {
            canvas.rect("alarm-fill", Area::new(swatch.centre, 22.0, 14.0), 7.0);
            canvas.write(Font::strong(10.0), "middle", swatch.centre, "AB");
        }),
    }
    canvas.write(NAME, "dim", at + point(27.0, 0.0), &sign.name());
}
