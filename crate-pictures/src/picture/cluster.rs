//! Drawing the cluster: machines on a ring, with their labels and links.

use std::f32::consts::{PI, TAU};

use stopsign_core::Seal;
use stopsign_world::selection::Selection;

use super::flights::{Positions, appear, draw_flights};
use super::geometry::{Area, Point, Room, Size, Within, point};
use super::svg::{Svg, px, text_width};
use super::{ClusterScene, Fate, Link, NodeFigure, NodeLook};

/// Asks for the step to be animated, starting from where the envelopes were.
pub struct Motion<'a> {
    pub from: &'a Positions,
    pub millis: u32,
}

/// Where the machines are.
pub(super) struct Ring {
    pub centre: Point,
    pub seats: Vec<Point>,
    pub node_radius: f32,
    is_compact: bool,
}

/// With more machines than this, the picture wants to be about as tall as it is wide.
pub const CROWD: usize = 6;
const LINE_HEIGHT: f32 = 16.0;
// Labels have one size whatever they say, so that they stay put from step to step.
const LABEL: Size = Size { width: 122.0, height: 3.0 * LINE_HEIGHT };
const COMPACT_LABEL: Size = Size { width: 92.0, height: 2.0 * LINE_HEIGHT };

impl Ring {
    fn new(scene: &ClusterScene, size: Size) -> Self {
        let is_phone = size.width < 400.0;
        let is_crowded = scene.nodes.len() > CROWD;
        let is_compact = size.width < 560.0 || (is_crowded && size.width < 700.0);
        let node_radius = (size.height.min(size.width) / if is_crowded { 24.0 } else { 11.0 })
            .within(if is_crowded { 16.0 } else { 23.0 }, 44.0);
        let (side, top) = match (is_phone, is_compact) {
            (true, _) => (22.0, 46.0),
            (false, true) => (COMPACT_LABEL.width + 22.0, 46.0),
            (false, false) => (LABEL.width + 18.0, if is_crowded { 62.0 } else { 14.0 }),
        };
        let down = (size.height / 2.0 - top - node_radius).max(node_radius);
        let across = (size.width / 2.0 - side - node_radius).within(node_radius, down * 3.6);
        let centre = point(size.width / 2.0, size.height / 2.0);
        let start = if is_phone { 1.5 * PI } else { PI };
        let on_ellipse = |turn: f32| {
            point(across * (start + turn * TAU).cos(), down * (start + turn * TAU).sin())
        };

        // Equal angles would crowd the ends of a flat ellipse, so a crowd is spaced by distance.
        const SAMPLES: usize = 128;
        let outline: Vec<_> =
            (0..=SAMPLES).map(|index| on_ellipse(index as f32 / SAMPLES as f32)).collect();
        let mut length = 0.0;
        let distances: Vec<_> = outline
            .windows(2)
            .map(|pair| {
                length += (pair[1] - pair[0]).length();
                length
            })
            .collect();
        let seat = |turn: f32| {
            let index =
                distances.partition_point(|&distance| distance < turn * length).min(SAMPLES - 1);
            let (near, far) = (outline[index], outline[index + 1]);
            centre + far.towards(near, (distances[index] - turn * length) / (far - near).length())
        };
        let seats = turns(scene.founders, scene.nodes.len()).into_iter().map(seat).collect();
        Self { centre, seats, node_radius, is_compact }
    }
}

/// Each machine's share of the way round. A newcomer halves the widest gap, so nobody has to move.
fn turns(founders: usize, machines: usize) -> Vec<f32> {
    let mut turns: Vec<_> =
        (0..founders.min(machines)).map(|place| place as f32 / founders as f32).collect();
    let mut sorted = [&turns[..], &[1.0]].concat();
    while turns.len() < machines {
        let gaps = (1..sorted.len()).map(|end| (end, sorted[end - 1].midpoint(sorted[end])));
        let appeal = |&(end, middle): &(usize, f32)| {
            sorted[end] - sorted[end - 1] - (middle - 0.5).abs() / 1000.0
        };
        let widest = gaps.max_by(|one, other| appeal(one).total_cmp(&appeal(other)));
        let (end, middle) = widest.unwrap_or((0, 0.0));
        sorted.insert(end, middle);
        turns.push(middle);
    }
    turns
}

/// The picture, and where it put the envelopes.
pub fn draw_cluster(
    scene: &ClusterScene,
    size: Size,
    motion: Option<Motion<'_>>,
) -> (String, Positions) {
    let ring = Ring::new(scene, size);
    let described: Vec<_> =
        scene.nodes.iter().map(|node| format!("{}: {}", node.id, node.heading)).collect();
    let mut svg = Svg::new(size, "cluster", &format!("The cluster. {}.", described.join("; ")));
    let mut room = Room::new(size);
    let extent = 2.0 * ring.node_radius + 12.0;
    ring.seats.iter().for_each(|&seat| room.take(Area::new(seat, extent, extent)));
    let labels: Vec<_> =
        ring.seats.iter().map(|&seat| place_label(seat, &ring, &mut room)).collect();

    scene.links.iter().for_each(|link| draw_link(&mut svg, link, &ring));
    for flight in scene.flights.iter().filter(|flight| flight.label.is_some()) {
        let ends =
            [flight.from, flight.to].map(|id| scene.nodes.iter().position(|node| node.id == id));
        if let [Some(one), Some(other)] = ends
            && !scene.links.iter().any(|link| link.ends == [one.min(other), one.max(other)])
        {
            svg.line("link passing", ring.seats[one], ring.seats[other]);
        }
    }
    let bubble = scene.refusal.as_ref().and_then(|(id, name, note)| {
        let seat = ring.seats[scene.nodes.iter().position(|node| node.id == *id)?];
        Some((place_bubble(seat, name, note, &ring, &mut room), seat, name, note))
    });
    for ((node, &seat), label) in scene.nodes.iter().zip(&ring.seats).zip(labels) {
        draw_node(&mut svg, node, seat, label, &ring);
    }
    let bounces = scene.flights.iter().any(|flight| flight.fate == Fate::Refused);
    let millis = motion.as_ref().map(|motion| motion.millis);
    let positions = draw_flights(&mut svg, scene, &ring, &mut room, motion);
    if let Some((area, seat, name, note)) = bubble {
        svg.group("bubble", None, |svg| {
            millis.into_iter().for_each(|millis| appear(svg, seat, millis, bounces));
            let direction = (seat - area.centre).unit();
            let (base, side) = (
                area.centre + direction * (area.reach(direction) - 12.0),
                direction.turned() * 8.0,
            );
            let tip = seat - direction * (ring.node_radius + 7.0);
            svg.path("alarm-fill", format_args!("M{tip}L{}L{}Z", base + side, base - side));
            svg.rect("alarm-fill", area, 8.0);
            svg.text("name middle", area.centre - point(0.0, 9.0), name);
            svg.text("note middle", area.centre + point(0.0, 10.0), note);
        });
    }
    (svg.finish(), positions)
}

/// Places around `seat` for a box of `size`, those that face `preferred` first.
fn around(seat: Point, size: Size, gap: f32, preferred: Point) -> Vec<Point> {
    let (x, y) = (size.width / 2.0 + gap, size.height / 2.0 + gap);
    let near = gap * 0.2;
    let mut offsets = [point(x, 0.0), point(-x, 0.0), point(0.0, -y), point(0.0, y)];
    let facing = |offset: &Point| -(offset.unit().x * preferred.x + offset.unit().y * preferred.y);
    let mut corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)]
        .map(|(across, down)| point(across * (x - near), down * y));
    for places in [&mut offsets, &mut corners] {
        places.sort_by(|one, other| facing(one).total_cmp(&facing(other)));
    }
    offsets.into_iter().chain(corners).map(|offset| seat + offset).collect()
}

/// With room for as many lines as fit. Where none does, the slot grid still names the role.
fn place_label(seat: Point, ring: &Ring, room: &mut Room) -> Option<Area> {
    let (full, gap) = if ring.is_compact { (COMPACT_LABEL, 8.0) } else { (LABEL, 12.0) };
    let outwards = (seat - ring.centre).unit();
    let area = [full, Size { height: LINE_HEIGHT, ..full }].into_iter().find_map(|size| {
        let (area, covered) = room.find(size, around(seat, size, ring.node_radius + gap, outwards));
        (covered < size.height * 4.0).then_some(area)
    })?;
    room.take(area);
    Some(area)
}

fn place_bubble(seat: Point, name: &str, note: &str, ring: &Ring, room: &mut Room) -> Area {
    let size =
        Size { width: text_width(name, 13.0).max(text_width(note, 10.5)) + 22.0, height: 46.0 };
    let upwards = point((seat - ring.centre).unit().x, -1.0).unit();
    let places = [20.0, 44.0]
        .into_iter()
        .flat_map(|gap| around(seat, size, ring.node_radius + gap, upwards));
    let (area, _) = room.find(size, places);
    room.take(area);
    area
}

fn draw_link(svg: &mut Svg, link: &Link, ring: &Ring) {
    let [one, other] = link.ends.map(|place| ring.seats[place]);
    let near = |end: Point, far: Point| end + (far - end).unit() * (ring.node_radius + 18.0);
    let (class, cross) = match link.cut_towards {
        [true, true] => ("link severed", Some(one.towards(other, 0.5))),
        [true, false] => ("link", Some(near(one, other))),
        [false, true] => ("link", Some(near(other, one))),
        [false, false] if ring.seats.len() > CROWD => ("link faint", None),
        [false, false] => ("link", None),
    };
    svg.line(class, one, other);
    if let Some(at) = cross {
        svg.cross("cut", at, 4.0);
    }
}

fn draw_node(svg: &mut Svg, node: &NodeFigure, seat: Point, label: Option<Area>, ring: &Ring) {
    let radius = ring.node_radius;
    let look: &str = node.look.into();
    let class = format!(
        "node {look} {}{}",
        node.hue.class(),
        if ring.is_compact { " compact" } else { "" }
    );
    let title = format!("{}: {}", node.id, node.heading);
    svg.group(&class, Some((Selection::Node(node.id), &title)), |svg| {
        if node.is_selected || node.is_acting {
            svg.circle(
                if node.is_selected { "halo selected" } else { "halo" },
                seat,
                radius + 10.0,
            );
        }
        svg.circle("backing", seat, radius);
        svg.circle("body", seat, radius);
        if let Some(share) = node.timer.filter(|&share| share > 0.0) {
            let (reach, angle) = (radius + 5.0, share.min(0.995) * TAU);
            let (start, end) =
                (seat - point(0.0, reach), seat + point(angle.sin(), -angle.cos()) * reach);
            svg.path(
                "timer",
                format_args!("M{start}A{0} {0} 0 {1} 1 {end}", px(reach), u8::from(angle > PI)),
            );
        }
        if node.look == NodeLook::Down {
            svg.cross("struck", seat, radius * 0.7);
        }
        let name = node.id.to_string();
        let small = text_width(&name, 20.0) > radius * 1.4;
        svg.text(if small { "id small middle" } else { "id middle" }, seat, &name);
        if node.seal != Seal::Open {
            let class = if node.seal == Seal::Decided { "stop decided" } else { "stop pending" };
            svg.octagon(class, seat + point(0.76, -0.76) * radius.max(21.0), 10.0);
        }
        if let Some(label) = label {
            draw_label(svg, node, seat, label);
        }
    });
}

fn draw_label(svg: &mut Svg, node: &NodeFigure, seat: Point, label: Area) {
    // The last note is the more pressing.
    let room_for_notes = (label.size.height / LINE_HEIGHT) as usize - 1;
    let notes = &node.notes[node.notes.len().saturating_sub(room_for_notes)..];
    let Area { centre, size } = label;
    let (anchor, x) = match centre.x - seat.x {
        apart if apart > size.width / 2.0 => ("", centre.x - size.width / 2.0 + 3.0),
        apart if apart < -size.width / 2.0 => ("end", centre.x + size.width / 2.0 - 3.0),
        _ => ("middle", centre.x),
    };
    let slack = (size.height - LINE_HEIGHT * (notes.len() + 1) as f32) / 2.0;
    let hug = ((seat.y - centre.y) / size.height).within(-1.0, 1.0).round() * slack;
    let top = centre.y + hug - LINE_HEIGHT * notes.len() as f32 / 2.0;
    let is_tight = text_width(&node.heading, 10.0) > size.width;
    let heading = node.heading.replace(" · ", if is_tight { " " } else { " · " });
    svg.text(&format!("heading {anchor}"), point(x, top), &heading);
    for (line, note) in notes.iter().enumerate() {
        svg.text(&format!("note {anchor}"), point(x, top + LINE_HEIGHT * (line + 1) as f32), note);
    }
}
