//! Drawing a refusal, as a bubble that its node speaks.

use super::lines::Line;
use super::motion::appear;
use super::scene::Fate;
use super::scene::refusal::Bubble;
use super::stage::Stage;
use crate::geometry::{Area, Point, Size, point};
use crate::lettering::Font;
use crate::shape::Canvas;

pub(super) struct PlacedBubble<'a> {
    bubble: &'a Bubble,
    seat: Point,
    area: Area,
    font_size: f32,
    lines: usize,
    /// It found no room among the machines, and has taken the place of the tallies.
    pub is_in_foot: bool,
}

impl<'a> PlacedBubble<'a> {
    pub fn of(stage: &mut Stage<'a>, foot: Area) -> Option<Self> {
        let bubble = stage.scene.refusal.as_ref()?;
        let seat = stage.seat(bubble.at)?;
        let size_of = |font_size: f32, lines: usize| {
            let note = if lines > 1 { note_font(font_size).width(&bubble.note) } else { 0.0 };
            let width = Font::mono(font_size).width(&bubble.name).max(note) + font_size * 1.4;
            Size { width, height: (font_size + 5.0) * lines as f32 + 8.0 }
        };
        let reach = stage.seating.radius + 16.0;
        let found = [(13.0, 2), (11.0, 2), (11.0, 1)].into_iter().find_map(|(font_size, lines)| {
            // The way that the envelope came is left to the envelope, if there is any other.
            let cost = |area: Area| {
                let apart = area.distance_to(seat);
                let detour = if stage.seating.is_outside(area) { 0.0 } else { 70.0 };
                (apart < reach + 70.0)
                    .then_some((apart - reach).abs() + detour + (area.centre - seat).length() * 0.1)
            };
            let around = Area::new(seat, 0.0, 0.0).grown(reach);
            Some((
                stage.room.best_spot(size_of(font_size, lines), around, &cost)?,
                font_size,
                lines,
            ))
        });
        let size = size_of(11.0, 1);
        let in_foot = Area { centre: point(size.width / 2.0 + 2.0, foot.centre.y), size };
        let (area, font_size, lines) = found.unwrap_or((in_foot, 11.0, 1));
        stage.room.take(area.grown(2.0));
        Some(Self { bubble, seat, area, font_size, lines, is_in_foot: found.is_none() })
    }

    /// `millis` is how long the step's motion takes, if it has any.
    pub fn draw(&self, canvas: &mut Canvas, stage: &Stage<'_>, millis: Option<u32>) {
        let Self { bubble, seat, area, font_size, lines, is_in_foot } = *self;
        let bounces = stage.scene.flights.iter().any(|flight| flight.fate == Fate::Refused);
        let line = |index| Line::of(area, 0.0, font_size + 5.0, index, lines).middle();
        canvas.part("bubble").group("bubble", None, |canvas| {
            millis.into_iter().for_each(|millis| appear(canvas, seat, millis, bounces));
            let base = area.grown(-10.0).nearest_to(seat);
            let (tip, side) = (stage.edge(seat, base), (seat - base).unit().turned() * 7.0);
            if !is_in_foot {
                canvas.part("tail").polygon("alarm-fill", &[tip, base + side, base - side]);
            }
            canvas.rect("alarm-fill", area, 8.0);
            canvas.write(Font::mono(font_size), "name middle", line(0), &bubble.name);
            if lines > 1 {
                canvas.write(
                    note_font(font_size),
                    "middle",
                    line(1) - point(0.0, 1.0),
                    &bubble.note,
                );
            }
        });
    }
}

fn note_font(font_size: f32) -> Font {
    Font::plain(font_size.min(12.0))
}
