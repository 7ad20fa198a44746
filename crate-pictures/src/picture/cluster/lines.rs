//! The lines of words that cards, envelopes and tallies are made of.

use super::scene::field::{Field, Value};
use crate::geometry::{Area, Point, point};
use crate::lettering::Font;
use crate::shape::{Canvas, Key};

/// Between what stands at the left of a line and what stands at the right.
pub(super) const GAP: f32 = 7.0;

/// A stretch of one line, at the height of its middle.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub left: Point,
    pub width: f32,
}

impl Line {
    /// The line at `index` of `count`, which stand in the middle of `area`, `inset` from its sides.
    pub fn of(area: Area, inset: f32, height: f32, index: usize, count: usize) -> Self {
        let down = (index as f32 - (count - 1) as f32 / 2.0) * height;
        let width = area.size.width - 2.0 * inset;
        Self { left: area.centre + point(-width / 2.0, down), width }
    }

    pub fn middle(self) -> Point {
        self.left + point(self.width / 2.0, 0.0)
    }

    pub fn right(self) -> Point {
        self.left + point(self.width, 0.0)
    }
}

fn sign_width(value: &Value, size: f32) -> f32 {
    if value.mark.is_some() || value.stop_sign.is_some() { size + 3.0 } else { 0.0 }
}

pub(super) fn value_width(value: &Value, size: f32) -> f32 {
    let font = Font::mono(size);
    sign_width(value, size) + font.width(&value.text) + font.width(&value.tail)
}

/// At the right of `line`, cut to fit it.
pub(super) fn draw_value(canvas: &mut Canvas, value: &Value, line: Line, size: f32) {
    if value.text.is_empty() {
        return;
    }
    let (font, sign) = (Font::mono(size), sign_width(value, size));
    let room = line.width - sign - font.width(&value.tail);
    let brief = value.stop_sign.as_ref().filter(|_| font.width(&value.text) > room);
    let text = match font.fit(brief.unwrap_or(&value.text), room) {
        cut if cut.is_empty() => font.fit(&value.to_string(), line.width - sign),
        cut => cut + &value.tail,
    };
    let start = line.right() - point(font.width(&text), 0.0);
    let (at, radius) = (start - point(3.0 + size / 2.0, 0.0), size * 0.48);
    let key = Key::part("sign").numbered(at.y as u16);
    match value.mark {
        Some(mark) => mark.draw(canvas.keyed(key), at, radius),
        None if value.stop_sign.is_some() => canvas.keyed(key).octagon("alarm-fill", at, radius),
        None => {}
    }
    canvas.write(font, "value", start, &text);
}

/// Its name at the left and its value at the right. The name gives way first.
pub(super) fn draw_field(canvas: &mut Canvas, field: &Field, line: Line, size: f32) {
    let (font, taken) = (Font::plain(size.min(12.0)), value_width(&field.value, size.min(12.0)));
    let room = line.width - if taken > 0.0 { taken + GAP } else { 0.0 };
    let name = [&field.name, &field.short_name].into_iter().find(|name| font.width(name) <= room);
    match name {
        Some(name) => canvas.write(font, "dim", line.left, name),
        None if taken == 0.0 => canvas.write(font, "dim", line.left, &font.fit(&field.name, room)),
        None => {}
    }
    draw_value(canvas, &field.value, line, size.min(12.0));
}
