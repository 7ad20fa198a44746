//! Drawing the cluster: machines on a ring, with their labels and links.

use std::f32::consts::{PI, TAU};

use stopsign_core::Seal;
use stopsign_world::selection::Selection;

use super::flights::draw_flights;
use super::links::draw_links;
use super::motion::{Motion, appear};
use super::positions::Positions;
use super::ring::{COMPACT_LABEL, LABEL, LINE_HEIGHT, Ring};
use super::{Bubble, ClusterScene, DiskLook, Fate, NodeFigure, NodeLook};
use crate::geometry::{Area, Point, Room, Size, Within, point, px};
use crate::lettering::text_width;
use crate::shape::{Canvas, Key, Shape};

/// The picture, and where it put the envelopes.
pub fn draw_cluster(
    scene: &ClusterScene,
    size: Size,
    motion: Option<Motion<'_>>,
) -> (Shape, Positions) {
    let ring = Ring::new(scene, size);
    let mut canvas = Canvas::default();
    let mut room = Room::new(size);
    let extent = 2.0 * ring.node_radius + 12.0;
    ring.seats.iter().for_each(|&seat| room.take(Area::new(seat, extent, extent)));
    let labels: Vec<_> =
        ring.seats.iter().map(|&seat| place_label(seat, &ring, &mut room)).collect();

    draw_links(&mut canvas, scene, &ring, &mut room);
    for flight in scene.flights.iter().filter(|flight| flight.label.is_some()) {
        let ends =
            [flight.from, flight.to].map(|id| scene.nodes.iter().position(|node| node.id == id));
        if let [Some(one), Some(other)] = ends
            && !scene
                .connections
                .iter()
                .any(|connection| connection.ends == [one.min(other), one.max(other)])
        {
            let key = Key::of("passage", Selection::Envelope(flight.ids[0]));
            canvas.keyed(key).line("link passing", ring.seats[one], ring.seats[other]);
        }
    }
    let bubble = scene.refusal.as_ref().and_then(|Bubble { at: id, name, note }| {
        let seat = ring.seats[scene.nodes.iter().position(|node| node.id == *id)?];
        Some((place_bubble(seat, name, note, &ring, &mut room), seat, name, note))
    });
    for ((node, &seat), label) in scene.nodes.iter().zip(&ring.seats).zip(labels) {
        draw_node(&mut canvas, node, seat, label, &ring);
    }
    let bounces = scene.flights.iter().any(|flight| flight.fate == Fate::Refused);
    let millis = motion.as_ref().map(|motion| motion.millis);
    let mut positions = Positions::new(size);
    for (node, &seat) in scene.nodes.iter().zip(&ring.seats) {
        positions.add(Selection::Node(node.id), Area::new(seat, extent, extent));
    }
    for connection in &scene.connections {
        let [one, other] = connection.ends.map(|index| scene.nodes[index].id);
        let middle = ring.seats[connection.ends[0]].towards(ring.seats[connection.ends[1]], 0.5);
        positions.add(Selection::link(one, other), Area::new(middle, 8.0, 8.0));
    }
    draw_flights(&mut canvas, scene, &ring, &mut room, motion, &mut positions);
    if let Some((area, seat, name, note)) = bubble {
        canvas.part("bubble").group("bubble", None, |canvas| {
            millis.into_iter().for_each(|millis| appear(canvas, seat, millis, bounces));
            let direction = (seat - area.centre).unit();
            let (base, side) = (
                area.centre + direction * (area.reach(direction) - 12.0),
                direction.turned() * 8.0,
            );
            let tip = seat - direction * (ring.node_radius + 7.0);
            canvas.path("alarm-fill", format_args!("M{tip}L{}L{}Z", base + side, base - side));
            canvas.rect("alarm-fill", area, 8.0);
            canvas.text("name middle", area.centre - point(0.0, 9.0), name);
            canvas.text("note middle", area.centre + point(0.0, 10.0), note);
        });
    }
    let described: Vec<_> = scene.nodes.iter().map(description).collect();
    (canvas.finish(size, "cluster", format!("The cluster. {}.", described.join("; "))), positions)
}

fn description(node: &NodeFigure) -> String {
    let pause = if node.is_paused { ", paused" } else { "" };
    let disk = if node.disk == DiskLook::Instant { "" } else { ", slow disk" };
    format!("{}: {}{pause}{disk}", node.id, node.heading.join(" · "))
}

/// Spots around `seat` for a box of `size`, those that face `preferred` first.
fn around(seat: Point, size: Size, gap: f32, preferred: Point) -> Vec<Point> {
    let (x, y) = (size.width / 2.0 + gap, size.height / 2.0 + gap);
    let near = gap * 0.2;
    let mut offsets = [point(x, 0.0), point(-x, 0.0), point(0.0, -y), point(0.0, y)];
    let facing = |offset: &Point| -(offset.unit().x * preferred.x + offset.unit().y * preferred.y);
    let mut corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)]
        .map(|(across, down)| point(across * (x - near), down * y));
    for spots in [&mut offsets, &mut corners] {
        spots.sort_by(|one, other| facing(one).total_cmp(&facing(other)));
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
    let spots = [20.0, 44.0]
        .into_iter()
        .flat_map(|gap| around(seat, size, ring.node_radius + gap, upwards));
    let (area, _) = room.find(size, spots);
    room.take(area);
    area
}

fn draw_node(
    canvas: &mut Canvas,
    node: &NodeFigure,
    seat: Point,
    label: Option<Area>,
    ring: &Ring,
) {
    let radius = ring.node_radius;
    let look: &str = node.look.into();
    let class = format!(
        "node {look} {}{}{}",
        node.hue.class(),
        if node.is_paused { " paused" } else { "" },
        if ring.is_compact { " compact" } else { "" }
    );
    let pick = Selection::Node(node.id);
    canvas.keyed(Key::of("node", pick)).group(&class, Some((pick, &description(node))), |canvas| {
        if node.is_selected || node.is_acting {
            canvas.part("halo").circle(
                if node.is_selected { "halo selected" } else { "halo" },
                seat,
                radius + 10.0,
            );
        }
        canvas.circle("backing", seat, radius);
        canvas.circle("body", seat, radius);
        if let Some(share) = node.timer.filter(|&share| share > 0.0) {
            let (reach, angle) = (radius + 5.0, share.min(0.995) * TAU);
            let (start, end) =
                (seat - point(0.0, reach), seat + point(angle.sin(), -angle.cos()) * reach);
            canvas.part("timer").path(
                "timer",
                format_args!("M{start}A{0} {0} 0 {1} 1 {end}", px(reach), u8::from(angle > PI)),
            );
        }
        if node.look == NodeLook::Down {
            canvas.part("struck").cross("struck", seat, radius * 0.7);
        }
        let name = node.id.to_string();
        let small = text_width(&name, 20.0) > radius * 1.4;
        canvas.text(if small { "id small middle" } else { "id middle" }, seat, &name);
        if node.seal != Seal::Open {
            let class = if node.seal == Seal::Decided { "stop decided" } else { "stop pending" };
            canvas.part("seal").octagon(class, seat + point(0.76, -0.76) * radius.max(21.0), 10.0);
        }
        draw_hold_ups(canvas, node, seat, radius.max(21.0) * 0.76);
        if let Some(label) = label {
            draw_label(canvas, node, seat, label);
        }
    });
}

/// Badges at the lower corners, `reach` across and down from `seat`: two bars, and a drum.
fn draw_hold_ups(canvas: &mut Canvas, node: &NodeFigure, seat: Point, reach: f32) {
    if node.is_paused {
        let at = seat + point(-reach, reach);
        canvas.part("pause").group("pause-badge", None, |canvas| {
            canvas.circle("", at, 10.0);
            canvas.path("", format_args!("M{}v9m5.5 0v-9", at - point(2.75, 4.5)));
        });
    }
    if node.disk != DiskLook::Instant {
        let class = if node.disk == DiskLook::Syncing { "drum syncing" } else { "drum" };
        let corner = seat + point(reach - 8.0, reach - 5.0);
        let outline = format_args!("M{corner}a8 3 0 0 1 16 0v10a8 3 0 0 1-16 0Za8 3 0 0 0 16 0");
        canvas.part("disk").path(class, outline);
    }
}

fn draw_label(canvas: &mut Canvas, node: &NodeFigure, seat: Point, label: Area) {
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
    let is_tight = text_width(&node.heading.join(" · "), 10.0) > size.width;
    let heading = node.heading.join(if is_tight { " " } else { " · " });
    canvas.text(&format!("heading {anchor}"), point(x, top), &heading);
    for (line, note) in notes.iter().enumerate() {
        canvas.text(
            &format!("note {anchor}"),
            point(x, top + LINE_HEIGHT * (line + 1) as f32),
            note,
        );
    }
}
