//! What stands in a cell: a sign, the value, and on the right a vote's ballot.

use super::scene::{Cell, CellLook};
use crate::geometry::{Area, Within, point};
use crate::lettering::Font;
use crate::shape::Canvas;

const BADGE: Font = Font::strong(11.0);
/// From this height on, a ballot that has no room beside its value stands under it.
const STACKED_HEIGHT: f32 = 26.0;

pub(super) fn draw_contents(canvas: &mut Canvas, cell: &Cell, area: Area) {
    let (width, mut y) = (area.size.width, area.centre.y);
    let (font, small_font) = match (width, area.size.height) {
        (112.0.., 22.0..) => (13.0, 12.0),
        (104.0.., 17.0..) => (12.0, 11.0),
        _ => (11.0, 10.0),
    };
    let (font, small_font) = (Font::mono(font), Font::mono(small_font));
    let (padding, gap) = if width < 104.0 { (4.0, 3.0) } else { (8.0, 6.0) };
    let (left, mut right) =
        (area.centre.x - width / 2.0 + padding, area.centre.x + width / 2.0 - padding);

    if !cell.quorums.is_empty() {
        let width = BADGE.width(cell.quorums) + 4.0;
        let badge = Area::new(point(right - width / 2.0, y), width, 13.0);
        canvas.part("badge").group("badge", None, |canvas| {
            canvas.rect("alarm-fill", badge, 4.0);
            canvas.write(BADGE, "middle", badge.centre, cell.quorums);
        });
        right -= width + gap;
    }
    let radius = match cell.is_stop_sign {
        true => (area.size.height * 0.34).within(5.0, 8.0).round(),
        false => 5.0,
    };
    let sign_width =
        if cell.is_stop_sign || cell.mark.is_some() { 2.0 * radius + gap } else { 0.0 };

    // A ballot comes before the end of a long value, and any other note after it.
    let spare = right - left - sign_width - font.width(&cell.label) - gap;
    let note = match (cell.ballot, cell.look) {
        (Some(ballot), _) => match format!("in {ballot}") {
            long if small_font.width(&long) <= spare => long,
            _ => small_font.fit(&ballot.to_string(), right - left - gap - font.width("x")),
        },
        (None, CellLook::Chosen) if small_font.width("chosen") <= spare => "chosen".into(),
        _ => String::new(),
    };
    let is_stacked = small_font.width(&note) > spare && area.size.height >= STACKED_HEIGHT;
    if is_stacked && !note.is_empty() {
        let below = point(left.midpoint(right), y + 6.0);
        canvas.part("ballot").write(small_font, "ballot dim middle", below, &note);
        y -= 6.0;
    } else if !note.is_empty() {
        canvas.part("ballot").write(small_font, "ballot dim end", point(right, y), &note);
        right -= small_font.width(&note) + gap;
    }
    let has_sign = sign_width > 0.0 && right - left >= sign_width + font.width("x");
    let sign_width = if has_sign { sign_width } else { 0.0 };
    let label = fitted_label(cell, font, right - left - sign_width);
    let left = match note.is_empty() || is_stacked {
        true => (left + right - sign_width - font.width(&label)) / 2.0,
        false => left,
    };
    let centre = point(left + radius, y);
    match cell.mark {
        _ if !has_sign => {}
        Some(mark) if !cell.is_stop_sign => mark.draw(canvas.part("sign"), centre, radius),
        _ => {
            let is_decided = matches!(cell.look, CellLook::Chosen | CellLook::Applied);
            canvas.part("sign").octagon(
                if is_decided { "stop decided" } else { "stop pending" },
                centre,
                radius,
            );
        }
    }
    canvas.part("value").write(font, "value", point(left + sign_width, y), &label);
}

/// A call keeps its number, and the one that its client's name ends in, for as long as there is room.
/// They tell it from its neighbours.
fn fitted_label(cell: &Cell, font: Font, room: f32) -> String {
    let name = &cell.label[..cell.number_start];
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit()).len();
    let keeps_both =
        name.len() < cell.label.len() && font.width(&cell.label[stem..]) + font.width("…") <= room;
    let (client, number) = cell.label.split_at(if keeps_both { stem } else { name.len() });
    match font.fit(client, (room - font.width(number)).max(0.0)) {
        client if client.is_empty() => font.fit(number, room),
        client => client + number,
    }
}
