//! Drawing the links between machines: whole, cut, slow or lossy.

use stopsign_world::selection::Selection;

use super::ring::{CROWD, Ring};
use super::{ClusterScene, Connection};
use crate::geometry::{Point, Room, Size};
use crate::lettering::text_width;
use crate::shape::{Canvas, Key};

pub(super) fn draw_links(canvas: &mut Canvas, scene: &ClusterScene, ring: &Ring, room: &mut Room) {
    for connection in &scene.connections {
        draw_connection(canvas, connection, scene, ring);
    }
    for connection in scene.connections.iter().filter(|link| link.cut_towards != [true, true]) {
        label_trouble(canvas, connection, scene, ring, room);
    }
}

fn key(role: &'static str, connection: &Connection, scene: &ClusterScene) -> Key {
    let [first, second] = connection.ends.map(|index| scene.nodes[index].id);
    Key::of(role, Selection::Node(first)).numbered(second.0)
}

fn draw_connection(
    canvas: &mut Canvas,
    connection: &Connection,
    scene: &ClusterScene,
    ring: &Ring,
) {
    let [one, other] = connection.ends.map(|index| ring.seats[index]);
    let near = |end: Point, far: Point| end + (far - end).unit() * (ring.node_radius + 18.0);
    let cross = match connection.cut_towards {
        [true, true] => Some(one.towards(other, 0.5)),
        [true, false] => Some(near(one, other)),
        [false, true] => Some(near(other, one)),
        [false, false] => None,
    };
    let trouble = &connection.trouble_towards;
    let class = match connection.cut_towards {
        [true, true] => "link severed",
        _ if trouble.iter().any(|way| way.loss.is_some()) => "link lossy",
        _ if trouble.iter().any(|way| way.latency.is_some()) => "link slow",
        [false, false] if ring.seats.len() > CROWD => "link faint",
        _ => "link",
    };
    let [first, second] = connection.ends.map(|index| scene.nodes[index].id);
    let (pick, name) =
        (Selection::link(first, second), format!("The link of {first} and {second}"));
    canvas.keyed(Key::of("connection", pick)).group("", Some((pick, &name)), |canvas| {
        canvas.line("link-target", one, other);
        canvas.line(class, one, other);
    });
    if let Some(at) = cross {
        canvas.keyed(key("cut", connection, scene)).cross("cut", at, 4.0);
    }
}

/// One label if both directions are alike, or else one for each that names its receiver. A label
/// that finds no room is left out.
fn label_trouble(
    canvas: &mut Canvas,
    connection: &Connection,
    scene: &ClusterScene,
    ring: &Ring,
    room: &mut Room,
) {
    let [one, other] = connection.ends.map(|index| ring.seats[index]);
    let is_alike = connection.trouble_towards[0] == connection.trouble_towards[1];
    let ways = [("trouble", 0.36), ("trouble-back", 0.64)].into_iter().enumerate();
    for (end, (role, along)) in ways.take(if is_alike { 1 } else { 2 }) {
        let (text, along) = match connection.trouble_towards[end].label() {
            label if label.is_empty() => continue,
            label if is_alike => (label, 0.5),
            label => (format!("to {}: {label}", scene.nodes[connection.ends[end]].id), along),
        };
        let size = Size { width: text_width(&text, 9.5) + 4.0, height: 15.0 };
        let spots = [0.0, 0.1, -0.1, 0.2, -0.2].map(|shift| one.towards(other, along + shift));
        let (area, covered) = room.find(size, spots);
        if covered == 0.0 {
            room.take(area);
            canvas.keyed(key(role, connection, scene)).text("trouble middle", area.centre, &text);
        }
    }
}
