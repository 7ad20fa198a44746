//! Animating one step of the cluster. The browser plays it, so no code runs on a frame.

use stopsign_world::selection::Selection;

use super::positions::Positions;
use super::scene::flights::{Fate, Flight};
use crate::geometry::Point;
use crate::shape::{Animation, Canvas, Form};

const EASE: &str = "0 0 1 1;.3 0 .2 1";

/// Asks for the step to be animated, starting from where the envelopes were.
pub struct Motion<'a> {
    pub from: &'a Positions,
    pub millis: u32,
}

/// From an envelope's sender to its receiver.
pub(super) struct Course {
    pub from: Point,
    pub to: Point,
    pub direction: Point,
}

impl Course {
    pub fn nearest_to(&self, at: Point) -> Point {
        at.nearest_on_segment(self.from, self.to)
    }
}

/// Moves the group from where it was to where it is drawn. A reply waits for what it answers.
pub(super) fn travel(
    canvas: &mut Canvas,
    flight: &Flight,
    at: Point,
    course: &Course,
    motion: &Motion<'_>,
    waits: bool,
) {
    let before = motion.from.of(Selection::Envelope(flight.ids[0]));
    let start = before.map_or(course.from, |area| area.centre) - at;
    if start.length() < 1.0 {
        return;
    }
    let millis = motion.millis;
    let (values, times) = match flight.fate {
        Fate::Refused => (format!("{start};{};0 0", (course.to - at) * 0.6), "0;.55;1"),
        Fate::Lost => (format!("{start};{};0 0", course.nearest_to(at) - at), "0;.45;1"),
        _ if waits => (format!("{start};{start};0 0"), "0;.6;1"),
        _ => (format!("{start};{start};0 0"), "0;0;1"),
    };
    let animation = Animation { transform: "translate", values, times, millis, easing: Some(EASE) };
    canvas.part("travel").add("", Form::Animation(animation), Vec::new());
    if flight.is_new {
        appear(canvas, at, millis, waits);
    }
}

/// Makes the group grow out of `origin`: at once, or if it `waits`, when the step's envelope has
/// arrived. It does not fade, since Firefox counts animated opacity as an inline style.
pub(super) fn appear(canvas: &mut Canvas, origin: Point, millis: u32, waits: bool) {
    let times = if waits { "0;.6;.8;1" } else { "0;0;.3;1" };
    for (transform, values) in
        [("translate", format!("{origin};{origin};0 0;0 0")), ("scale", "0;0;1;1".into())]
    {
        let animation = Animation { transform, values, times, millis, easing: None };
        canvas.part(transform).add("", Form::Animation(animation), Vec::new());
    }
}
