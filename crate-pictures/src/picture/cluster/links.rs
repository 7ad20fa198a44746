//! Drawing the links between machines: whole, cut, slow or lossy, in either direction.

use stopsign_world::selection::Selection;

use super::scene::links::{Connection, Way};
use super::sizes::CROWD;
use super::stage::Stage;
use crate::geometry::{Area, Point, Room, Size};
use crate::lettering::Font;
use crate::shape::{Canvas, Key};

/// How far each direction lies from the middle, where the two differ.
const LANE: f32 = 4.5;

fn pick_of(connection: &Connection, stage: &Stage<'_>) -> Selection {
    let [one, other] = connection.ends.map(|index| stage.scene.nodes[index].id);
    Selection::link(one, other)
}

pub(super) fn draw_links(canvas: &mut Canvas, stage: &mut Stage<'_>) {
    let scene = stage.scene;
    for connection in &scene.connections {
        let pick = pick_of(connection, stage);
        let seats = connection.ends.map(|index| stage.seating.seats[index]);
        let middle = Area::new(seats[0].towards(seats[1], 0.5), 12.0, 12.0);
        stage.positions.add(pick, middle);
        let is_alike = connection.towards[0] == connection.towards[1];
        canvas.keyed(Key::of("connection", pick)).group(
            "",
            Some((pick, &description(connection, stage))),
            |canvas| {
                let target =
                    if connection.is_selected { "link-target selected" } else { "link-target" };
                canvas.line(target, seats[0], seats[1]);
                if is_alike {
                    canvas.line(class_of(connection.towards[0], stage), seats[0], seats[1]);
                } else {
                    (0..2).for_each(|end| {
                        draw_lane(
                            canvas,
                            connection.towards[end],
                            seats[1 - end],
                            seats[end],
                            stage,
                        )
                    });
                }
                if is_alike && connection.towards[0].is_cut {
                    canvas.part("cut").cross("cut", middle.centre, 5.0);
                }
            },
        );
    }
}

fn description(connection: &Connection, stage: &Stage<'_>) -> String {
    let names = connection.ends.map(|index| stage.scene.nodes[index].id);
    let mut words = format!("Link of {} and {}", names[0], names[1]);
    for (way, to) in connection.towards.iter().zip(names).filter(|(way, _)| **way != Way::default())
    {
        words += &format!(", to {to}: {}{}", if way.is_cut { "cut" } else { "" }, way.label());
    }
    words
}

fn class_of(way: Way, stage: &Stage<'_>) -> &'static str {
    match way {
        Way { is_cut: true, .. } => "link severed",
        Way { loss: Some(_), .. } | Way { is_filtered: true, .. } => "link lossy",
        Way { latency: Some(_), .. } => "link slow",
        _ if stage.scene.nodes.len() > CROWD => "link faint",
        _ => "link",
    }
}

/// One direction, on its right, with an arrowhead if it gets through and a cross if it does not.
fn draw_lane(canvas: &mut Canvas, way: Way, from: Point, to: Point, stage: &Stage<'_>) {
    let direction = (to - from).unit();
    let (side, class) = (direction.turned() * LANE, class_of(way, stage));
    let end = stage.edge(to, from) + side;
    canvas.line(class, from + side, end - direction * 6.0);
    if way.is_cut {
        let apart = ((to - from).length() * 0.1).min(16.0);
        canvas.cross("cut", end - direction * apart, 5.0);
    } else {
        canvas.arrowhead(
            if way == Way::default() { "lane-head" } else { "lane-head troubled" },
            end,
            direction,
        );
    }
}

/// Keeps envelopes off the crosses of a small cluster, where each of them matters.
pub(super) fn reserve_cuts(stage: &mut Stage<'_>) {
    let scene = stage.scene;
    for connection in scene.connections.iter().filter(|_| scene.nodes.len() <= 4) {
        if connection.towards.iter().all(|way| way.is_cut) {
            let [one, other] = connection.ends.map(|index| stage.seating.seats[index]);
            stage.room.take(Area::new(one.towards(other, 0.5), 12.0, 12.0));
        }
    }
}

/// One label if both directions are alike, or else one for each that names its receiver.
pub(super) fn label_links(canvas: &mut Canvas, stage: &mut Stage<'_>) {
    let scene = stage.scene;
    for connection in &scene.connections {
        let [one, other] = connection.ends.map(|index| stage.seating.seats[index]);
        let is_alike = connection.towards[0] == connection.towards[1];
        for (end, along) in [0.36, 0.64].into_iter().enumerate().take(if is_alike { 1 } else { 2 })
        {
            let (text, along) = match connection.towards[end].label() {
                label if label.is_empty() => continue,
                label if is_alike => (label, 0.5),
                label => (
                    format!("to {}: {label}", scene.names.of(scene.nodes[connection.ends[end]].id)),
                    along,
                ),
            };
            let spots = [0.0, 0.1, -0.1, 0.2, -0.2].map(|shift| one.towards(other, along + shift));
            let key = Key::of("trouble", pick_of(connection, stage)).numbered(end as u16);
            canvas.keyed(key).group("trouble", None, |canvas| {
                draw_caption(canvas, &mut stage.room, &text, &spots)
            });
        }
    }
}

/// A few words on a line, at the first of `spots` that is free. They are left out if none is.
pub(super) fn draw_caption(canvas: &mut Canvas, room: &mut Room, text: &str, spots: &[Point]) {
    let font = Font::plain(11.0);
    if let Some(area) = room.first_free(Size { width: font.width(text) + 8.0, height: 16.0 }, spots)
    {
        room.take(area);
        canvas.rect("backdrop", area, 8.0);
        canvas.write(font, "tinted middle", area.centre, text);
    }
}
