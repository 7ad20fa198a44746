//! Drawing envelopes between the machines. Each lies on a trail from its sender to its receiver, so
//! it can stand aside for another and still be read.

use stopsign_world::selection::Selection;

use super::lines::{GAP, Line, draw_value, value_width};
use super::motion::{Course, Motion, appear, travel};
use super::scene::flights::{Fate, Flight, Labels};
use super::stage::Stage;
use crate::geometry::{Area, Point, Size, Within, point};
use crate::lettering::Font;
use crate::shape::{Canvas, Key};

/// With more on show, only this step's and the picked one have all their labels.
const MOST_IN_FULL: usize = 10;
/// Any more are only counted.
const MOST_DRAWN: usize = 40;
/// How far the second envelope of a pile shows behind the first.
const PILE: f32 = 3.0;

#[derive(Clone, Copy, PartialEq)]
enum Cover {
    /// Kind and ballot above, slot and value below.
    Full,
    /// The same in smaller type, and without the word "ballot".
    Small,
    /// The kind, and how many.
    Tag,
}

/// What is written on an envelope, for one cover.
struct Face<'a> {
    font_size: f32,
    inset: f32,
    kind: String,
    ballot: String,
    /// `None` where there is no second line.
    lower: Option<&'a Labels>,
    size: Size,
    cover: Cover,
}

impl<'a> Face<'a> {
    fn of(flight: &Flight, labels: &'a Labels, cover: Cover) -> Self {
        let (font_size, inset) = if cover == Cover::Full { (12.0, 9.0) } else { (11.0, 6.0) };
        let held = if flight.fate == Fate::Held { "‖ " } else { "" };
        let kind = match flight.ids.len() {
            1 => format!("{held}{}", labels.kind),
            count if flight.is_mixed => format!("{held}{} +{}", labels.kind, count - 1),
            count => format!("{held}{} ×{count}", labels.kind),
        };
        let ballot = match cover {
            Cover::Full if !labels.ballot.is_empty() => format!("ballot {}", labels.ballot),
            Cover::Tag => String::new(),
            _ => labels.ballot.clone(),
        };
        let has_lower =
            cover != Cover::Tag && !(labels.slot.is_empty() && labels.value.text.is_empty());
        let across = |left: f32, right: f32| {
            left + right + if left.min(right) > 0.0 { GAP + 2.0 } else { 0.0 }
        };
        let plain = Font::plain(font_size);
        let upper = across(Font::strong(font_size).width(&kind), plain.width(&ballot));
        let lower = across(plain.width(&labels.slot), value_width(&labels.value, font_size));
        let size = Size {
            width: (upper.max(if has_lower { lower } else { 0.0 }) + 2.0 * inset).ceil(),
            height: (font_size + 4.0) * if has_lower { 2.0 } else { 1.0 } + inset,
        };
        Self { font_size, inset, kind, ballot, lower: has_lower.then_some(labels), size, cover }
    }

    fn draw(&self, canvas: &mut Canvas, flight: &Flight, area: Area) {
        let lines = 1 + usize::from(self.lower.is_some());
        let line = |index| Line::of(area, self.inset, self.font_size + 4.0, index, lines);
        let (strong, plain) = (Font::strong(self.font_size), Font::plain(self.font_size));
        if flight.ids.len() > 1 {
            canvas.part("pile").rect(
                "pill pile",
                Area { centre: area.centre + point(PILE, PILE), ..area },
                7.0,
            );
        }
        canvas.rect("pill", area, 7.0);
        let is_refusal = flight.labels.as_ref().is_some_and(|labels| labels.is_refusal);
        canvas.write(
            strong,
            if is_refusal { "kind refusing" } else { "kind" },
            line(0).left,
            &self.kind,
        );
        if !self.ballot.is_empty() {
            canvas.part("ballot").write(plain, "ballot end", line(0).right(), &self.ballot);
        }
        if let Some(labels) = self.lower {
            if !labels.slot.is_empty() {
                canvas.part("slot").write(plain, "slot dim", line(1).left, &labels.slot);
            }
            draw_value(canvas, &labels.value, line(1), self.font_size);
        }
        if flight.fate == Fate::Lost {
            canvas.part("struck").line("struck", line(0).left, line(0).right());
        }
    }
}

/// An envelope's way, and where on it the envelope is if it found room.
pub(super) struct PlacedFlight<'a> {
    flight: &'a Flight,
    course: Course,
    spot: Option<(Face<'a>, Area)>,
}

/// Finds room for `flights`, the first first. The `prominent` may stand further from their way.
pub(super) fn place_flights<'a>(
    stage: &mut Stage<'a>,
    flights: &[&'a Flight],
    prominent: bool,
) -> Vec<PlacedFlight<'a>> {
    let count = flights.iter().filter(|flight| flight.labels.is_some()).count();
    let covers: &[Cover] = &[Cover::Full, Cover::Small, Cover::Tag];
    let mut first =
        if count > MOST_IN_FULL { 2 } else { usize::from(!stage.seating.style.is_wide()) };
    let leeway = (count <= MOST_IN_FULL).then_some(if prominent { 260.0 } else { 120.0 });
    let mut placed = Vec::new();
    // Large labels for the first must not cost the last their places.
    loop {
        let (before, mut left) = (stage.room.clone(), MOST_DRAWN);
        let mut is_short = false;
        for &flight in flights {
            let Some((from, to)) = stage.seat(flight.from).zip(stage.seat(flight.to)) else {
                continue;
            };
            let course = Course { from, to, direction: (to - from).unit() };
            let spot = flight.labels.as_ref().filter(|_| left > 0).and_then(|labels| {
                left -= 1;
                let spot = covers[first..].iter().find_map(|&cover| {
                    let face = Face::of(flight, labels, cover);
                    let area = take_spot(flight, face.size, &course, stage, leeway)?;
                    is_short |= cover == Cover::Tag && first == 0;
                    Some((face, area))
                });
                is_short |= spot.is_none();
                spot
            });
            placed.push(PlacedFlight { flight, course, spot });
        }
        if !is_short || first + 1 == covers.len() || (prominent && first > 0) {
            return placed;
        }
        (stage.room, first) = (before, first + 1);
        placed.clear();
    }
}

/// On its way if it can be, or else beside it: as far off as its `leeway`, if it has any.
fn take_spot(
    flight: &Flight,
    size: Size,
    course: &Course,
    stage: &mut Stage<'_>,
    leeway: Option<f32>,
) -> Option<Area> {
    let Course { from, to, direction } = *course;
    let padding = if flight.ids.len() > 1 { PILE + 2.0 } else { 2.0 };
    let padded = Area { centre: from, size }.grown(padding);
    let margin =
        ((stage.seating.radius + 22.0 + padded.reach(direction)) / (to - from).length()).min(0.5);
    let (wanted, offset) = match flight.fate {
        Fate::Arrived => (1.0, Point::default()),
        Fate::Refused => (0.55, direction.turned() * 22.0),
        Fate::Lost => (0.5, point(0.0, size.height / 2.0 + 14.0)),
        Fate::Held => (0.3, Point::default()),
        Fate::Moving => (0.3 + 0.5 * flight.progress, Point::default()),
    };
    let along = |shift: f32| {
        from.towards(to, margin + (wanted + shift).within(0.0, 1.0) * (1.0 - 2.0 * margin)) + offset
    };
    let on_way = [0.0, 0.15, -0.15, 0.3, -0.3, 0.5, -0.5, 0.75, -0.75].map(along);
    let lane = direction.turned() * (padded.reach(direction.turned()).min(30.0) + 2.0);
    let aside = || {
        let mut lanes = [1.0, -1.0, 2.0, -2.0].into_iter();
        lanes.find_map(|count| {
            stage.room.first_free(padded.size, &on_way.map(|at| at + lane * count))
        })
    };
    let stray = || {
        let limit = leeway?;
        let cost = |area: Area| {
            let apart = area.centre.distance_to_segment(on_way[8], on_way[7]);
            (apart < limit).then_some(apart + (area.centre - on_way[0]).length() * 0.3)
        };
        stage.room.best_spot(padded.size, Area::new(on_way[0], 0.0, 0.0), &cost)
    };
    let found = stage.room.first_free(padded.size, &on_way).or_else(stray).or_else(aside)?;
    stage.room.take(found);
    if flight.fate == Fate::Refused {
        // The answer to it must not hide the bounce.
        stage.room.take(Area::new(
            stage.edge(to, from).towards(found.nearest_to(to), 0.6),
            16.0,
            16.0,
        ));
    }
    Some(Area { size, ..found })
}

impl PlacedFlight<'_> {
    /// It is picked, and yet some of its labels found no room.
    pub fn is_slighted(&self) -> bool {
        self.flight.is_selected
            && self.spot.as_ref().is_none_or(|(face, _)| face.cover == Cover::Tag)
    }

    /// How many envelopes with labels it stands for, if it found no room.
    pub fn unplaced(&self) -> usize {
        if self.spot.is_none() && self.flight.labels.is_some() { self.flight.ids.len() } else { 0 }
    }

    /// Draws the envelope on `covers`, and its trail on `below`.
    pub fn draw(
        &self,
        covers: &mut Canvas,
        below: &mut Canvas,
        stage: &mut Stage<'_>,
        motion: Option<&Motion<'_>>,
    ) {
        let Self { flight, ref course, .. } = *self;
        let (subject, fate): (_, &str) = (Selection::Envelope(flight.ids[0]), flight.fate.into());
        let selected = if flight.is_selected { " selected" } else { "" };
        let class = format!("{fate} {}{selected}", flight.hue.class());
        let speck = course.from.towards(course.to, 0.3 + 0.4 * flight.progress)
            + course.direction.turned() * 5.0;
        let area = self.spot.as_ref().map_or(Area::new(speck, 6.0, 6.0), |(_, area)| *area);
        flight.ids.iter().for_each(|&id| stage.positions.add(Selection::Envelope(id), area));
        let waits =
            flight.is_new && stage.scene.flights.iter().any(|other| other.fate < Fate::Held);
        if flight.labels.is_some() {
            below.keyed(Key::of("trail", subject)).group(
                &format!("trail {class}"),
                None,
                |canvas| {
                    self.draw_trail(canvas, stage, motion);
                    if let Some(motion) = motion.filter(|_| flight.is_new) {
                        appear(canvas, course.from, motion.millis, waits);
                    }
                },
            );
            if self.spot.is_none() {
                return;
            }
        }
        let summary = flight.labels.as_ref().map_or("background traffic", |labels| &labels.summary);
        let title = format!("{} → {}: {summary}", flight.from, flight.to);
        let pick = (flight.fate >= Fate::Held).then_some((subject, title.as_str()));
        let layer = if self.spot.is_some() { covers } else { below };
        layer.keyed(Key::of("envelope", subject)).group(
            &format!("flight {class}"),
            pick,
            |canvas| {
                match &self.spot {
                    Some((face, area)) => face.draw(canvas, flight, *area),
                    None => canvas.part("speck").circle("speck", speck, 3.0),
                }
                motion
                    .iter()
                    .for_each(|motion| travel(canvas, flight, area.centre, course, motion, waits));
            },
        );
    }

    fn draw_trail(&self, canvas: &mut Canvas, stage: &Stage<'_>, motion: Option<&Motion<'_>>) {
        let Course { from, to, direction } = self.course;
        let at = self.spot.as_ref().map_or(from.towards(to, 0.5), |(_, area)| area.centre);
        match self.flight.fate {
            Fate::Lost => {
                canvas.path("course", format_args!("M{from}Q{} {at}", self.course.nearest_to(at)))
            }
            Fate::Refused => {
                let edge = stage.edge(to, from);
                canvas.line("course", from, edge);
                canvas.part("rebound").group("", None, |canvas| {
                    let turn = edge.towards(at, 0.25) + direction.turned() * 26.0;
                    canvas.path("rebound", format_args!("M{edge}Q{turn} {at}"));
                    motion.iter().for_each(|motion| appear(canvas, edge, motion.millis, true));
                });
            }
            _ => {
                let (tip, heading) = (stage.edge(to, at), (to - at).unit());
                canvas.path("course", format_args!("M{from}L{at}L{}", tip - heading * 6.0));
                canvas.arrowhead("point-of", tip, heading);
            }
        }
    }
}
