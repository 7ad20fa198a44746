//! Drawing envelopes between the machines.

use stopsign_world::selection::Selection;

use super::motion::{Course, Motion, appear, travel};
use super::positions::Positions;
use super::ring::{CROWD, Ring};
use super::{ClusterScene, Fate, Flight};
use crate::geometry::{Area, Point, Room, Size, Within, point};
use crate::lettering::text_width;
use crate::shape::{Canvas, Key};

const PILL_HEIGHT: f32 = 22.0;
const ARROW_WIDTH: f32 = 12.0;

pub(super) fn draw_flights(
    canvas: &mut Canvas,
    scene: &ClusterScene,
    ring: &Ring,
    room: &mut Room,
    motion: Option<Motion<'_>>,
    positions: &mut Positions,
) {
    let seat =
        |id| scene.nodes.iter().position(|node| node.id == id).map(|index| ring.seats[index]);
    let mut flights: Vec<_> = scene.flights.iter().collect();
    // Those placed first get the best spots.
    flights.sort_by_key(|flight| {
        (flight.fate.min(Fate::Held), !flight.is_selected, flight.label.is_none(), flight.ids[0])
    });
    let replies_wait = flights.iter().any(|flight| flight.fate < Fate::Held);
    for flight in flights {
        let Some((from, to)) = seat(flight.from).zip(seat(flight.to)) else { continue };
        let course = Course { from, to, direction: (to - from).unit() };
        let (area, text) = find_spot(flight, &course, ring, room);
        flight.ids.iter().for_each(|&id| positions.add(Selection::Envelope(id), area));
        let fate: &str = flight.fate.into();
        let class = format!(
            "flight {fate} {}{}",
            flight.hue.class(),
            if flight.is_selected { " selected" } else { "" }
        );
        let title = format!(
            "{} → {}: {}",
            flight.from,
            flight.to,
            flight.label.as_deref().unwrap_or("background traffic")
        );
        let subject = Selection::Envelope(flight.ids[0]);
        let pick = (flight.fate >= Fate::Held).then_some((subject, title.as_str()));
        if flight.fate == Fate::Refused {
            let (edge, bend) = (
                to - course.direction * (ring.node_radius + 4.0),
                course.direction.turned() * 26.0,
            );
            canvas.keyed(Key::of("rebound", subject)).group("", None, |canvas| {
                let turn = edge.towards(area.centre, 0.4) + bend;
                canvas.path("rebound", format_args!("M{edge}Q{turn} {}", area.centre));
                motion.iter().for_each(|motion| appear(canvas, edge, motion.millis, true));
            });
        }
        canvas.keyed(Key::of("envelope", subject)).group(&class, pick, |canvas| {
            draw_envelope(canvas, flight, area, text.as_deref(), course.direction);
            if let Some(motion) = &motion {
                travel(canvas, flight, area.centre, &course, motion, replies_wait && flight.is_new);
            }
        });
    }
}

/// A free spot on its way, and as much of its label as fits there.
fn find_spot(
    flight: &Flight,
    course: &Course,
    ring: &Ring,
    room: &mut Room,
) -> (Area, Option<String>) {
    let (others, held) = (flight.ids.len() - 1, if flight.fate == Fate::Held { "‖ " } else { "" });
    let more = if others > 0 { format!(" +{others}") } else { String::new() };
    let texts = flight.label.iter().flat_map(|label| {
        let kind = flight.kind;
        let count = (others > 0).then(|| flight.ids.len().to_string());
        [Some(format!("{held}{label}{more}")), Some(format!("{kind}{more}")), count]
            .into_iter()
            .flatten()
    });
    let length = (course.to - course.from).length();
    let mut last = (Area::new(course.from, 0.0, 0.0), None);
    for (cuts, text) in texts.map(Some).chain([None]).enumerate() {
        let width = text.as_ref().map_or(8.0, |text| text_width(text, 12.0) + 18.0 + ARROW_WIDTH);
        let shape =
            Area::new(Point::default(), width, if text.is_some() { PILL_HEIGHT } else { 8.0 });
        let margin = ((ring.node_radius + 16.0 + shape.reach(course.direction)) / length).min(0.5);
        let wanted = match flight.fate {
            Fate::Arrived => 1.0,
            Fate::Refused => 0.6,
            Fate::Lost => 0.5,
            Fate::Held => 0.25,
            Fate::Moving => 0.25 + 0.5 * flight.progress,
        };
        let sink = point(0.0, if flight.fate == Fate::Lost { 26.0 } else { 0.0 });
        let lane = if text.is_some() { 0.0 } else { 5.0 };
        // In a crowd, a label far from its link would seem to belong to another.
        let lanes = if ring.seats.len() > CROWD && flight.fate > Fate::Lost { 2 } else { 6 };
        let spots =
            [lane, 14.0, 28.0, -26.0, 50.0, -50.0].into_iter().take(lanes).flat_map(|aside| {
                [0.0, 0.15, -0.15, 0.3, -0.3, 0.5, -0.5, 0.75, -0.75].map(|shift: f32| {
                    let share = margin + (wanted + shift).within(0.0, 1.0) * (1.0 - 2.0 * margin);
                    course.from.towards(course.to, share) + course.direction.turned() * aside + sink
                })
            });
        let padded = Size { width: width + 4.0, height: shape.size.height + 4.0 };
        let (found, covered) = room.find(padded, spots);
        last = (Area { centre: found.centre, ..shape }, text);
        if covered == 0.0 || flight.fate == Fate::Refused || (flight.is_selected && cuts > 0) {
            room.take(found);
            break;
        }
    }
    last
}

fn draw_envelope(
    canvas: &mut Canvas,
    flight: &Flight,
    area: Area,
    text: Option<&str>,
    direction: Point,
) {
    let Some(text) = text else {
        return canvas.part("dot").circle(
            "dot",
            area.centre,
            if flight.label.is_some() { 4.0 } else { 3.0 },
        );
    };
    canvas.rect("pill", area, PILL_HEIGHT / 2.0);
    let ahead = point(if direction.x < -0.01 { -1.0 } else { 1.0 }, 0.0);
    let arrow = area.centre + ahead * (area.size.width / 2.0 - ARROW_WIDTH);
    let (tip, tail, side) =
        (arrow + direction * 5.0, arrow - direction * 5.0, direction.turned() * 4.0);
    let barbs = arrow + direction;
    canvas.path("arrow", format_args!("M{tail}L{tip}M{}L{tip}L{}", barbs + side, barbs - side));
    canvas.text("mono middle", area.centre - ahead * (ARROW_WIDTH / 2.0), text);
    if flight.fate == Fate::Lost {
        let half = point(area.size.width / 2.0 - 6.0, 0.0);
        canvas.part("struck").line("struck", area.centre - half, area.centre + half);
    }
}
