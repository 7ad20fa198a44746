//! A node's name, on a tag across it. The tag keeps to the node's own room, so names move nothing.

use stopsign_core::NodeId;

use super::lines::Line;
use super::sizes::RIM;
use crate::geometry::{Area, Point, point};
use crate::lettering::Font;
use crate::shape::Canvas;

const PADDING: f32 = 2.0;
/// A smaller node has room for neither its id nor a second line.
const ROOMY: f32 = 22.0;

/// The id stays in sight if it can, since ballots and scenarios go by it.
pub(super) fn draw_name_tag(canvas: &mut Canvas, id: NodeId, name: &str, seat: Point, radius: f32) {
    let (font, lines) = setting(name, 2.0 * (radius + RIM - PADDING), radius >= ROOMY);
    let widest = lines.iter().map(|line| font.width(line)).fold(0.0, f32::max);
    let width = (widest + 10.0).max(radius * 1.5).min(2.0 * (radius + RIM));
    let height = (font.size + 1.0) * lines.len() as f32 + 5.0;
    let tag = Area::new(seat + point(0.0, if radius >= ROOMY { 3.0 } else { 0.0 }), width, height);
    if radius >= ROOMY {
        let (font, top) =
            (Font::strong((radius * 0.36).max(9.0).floor()), tag.centre.y - height / 2.0);
        let at = point(seat.x, top - font.size / 2.0 - 2.0);
        canvas.part("id").write(font, "id middle", at, &font.fit(&id.to_string(), radius * 1.3));
    }
    canvas.part("tag").group("", None, |canvas| {
        canvas.rect("tag", tag, 5.0);
        for (index, words) in lines.iter().enumerate() {
            let line = Line::of(tag, 0.0, font.size + 1.0, index, lines.len());
            canvas.write(font, "called middle", line.middle(), words);
        }
    });
}

/// The largest type in which all of it fits, on one line or parted at a space or a hyphen. Or else it is cut.
fn setting(name: &str, room: f32, may_part: bool) -> (Font, Vec<String>) {
    let smallest = Font::plain(9.0);
    for font in
        [13.0, 12.0, 11.0, 10.0].map(Font::strong).into_iter().chain([Font::plain(10.0), smallest])
    {
        if font.width(name) <= room {
            return (font, vec![name.into()]);
        }
        let places = name.match_indices([' ', '-']).filter(|_| may_part && font.size <= 10.0);
        let mut halves = places.map(|(at, _)| [name[..=at].trim_end(), &name[at + 1..]]);
        if let Some(halves) =
            halves.rfind(|halves| halves.iter().all(|half| font.width(half) <= room))
        {
            return (font, halves.map(String::from).into());
        }
    }
    (smallest, vec![smallest.fit(name, room)])
}
