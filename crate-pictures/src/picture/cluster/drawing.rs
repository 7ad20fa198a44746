//! Putting the picture together: who gets room first, and what lies over what.

use stopsign_world::selection::Selection;

use super::bubble::PlacedBubble;
use super::clients::{draw_clients, draw_routes};
use super::flights::{PlacedFlight, place_flights};
use super::floor::Floor;
use super::foot::{draw_foot, foot_of};
use super::links::{draw_links, label_links, reserve_cuts};
use super::motion::Motion;
use super::nodes::draw_node;
use super::positions::Positions;
use super::quorums::draw_quorums;
use super::scene::ClusterScene;
use super::scene::flights::{Fate, Flight};
use super::seating::Seating;
use super::stage::Stage;
use crate::geometry::{Area, Room, Size};
use crate::shape::{Canvas, Shape};

/// The picture, and where it put things.
pub fn draw_cluster(
    scene: &ClusterScene,
    pixels: Size,
    motion: Option<Motion<'_>>,
) -> (Shape, Positions) {
    draw_cluster_on(&Floor::new(scene, pixels), scene, motion)
}

/// The same, for one who draws step after step.
pub fn draw_cluster_on(
    floor: &Floor,
    scene: &ClusterScene,
    motion: Option<Motion<'_>>,
) -> (Shape, Positions) {
    let Floor { pixels, size, bounds, ring, .. } = *floor;
    let foot = foot_of(size);
    let seating = Seating::new(ring, bounds, scene.founders, scene.nodes.len());
    let mut stage =
        Stage { scene, seating, room: Room::new(bounds), positions: Positions::new(size, pixels) };
    let [mut ground, mut routes, mut trails, mut nodes, mut covers] =
        std::array::from_fn(|_| Canvas::default());

    for (index, node) in scene.nodes.iter().enumerate() {
        let area = stage.seating.node_area(index);
        stage.room.take(area);
        stage.positions.add(Selection::Node(node.id), area);
        draw_node(&mut nodes, node, scene.names.given_to(node.id), index, &stage.seating);
    }
    for &(_, card) in &stage.seating.cards {
        stage.room.take(card.grown(3.0));
        stage.positions.add_writing(card);
    }
    stage.positions.add_writing(foot);
    draw_quorums(&mut ground, &stage);
    draw_links(&mut ground, &mut stage);
    draw_clients(&mut nodes, &mut ground, &mut stage);
    reserve_cuts(&mut stage);
    // What is picked must not move from under the pointer, so it goes first only if it has to.
    let room = stage.room.clone();
    let (mut flights, mut bubble) = place_traffic(&mut stage, foot, false);
    if flights.iter().any(PlacedFlight::is_slighted) {
        stage.room = room;
        (flights, bubble) = place_traffic(&mut stage, foot, true);
    }
    for flight in flights.iter().rev() {
        flight.draw(&mut covers, &mut trails, &mut stage, motion.as_ref());
    }
    draw_routes(&mut routes, &mut stage);
    label_links(&mut routes, &mut stage);
    let is_foot_taken = bubble.as_ref().is_some_and(|bubble| bubble.is_in_foot);
    let quorums = if is_foot_taken { &[] } else { &scene.quorums[..] };
    draw_foot(&mut nodes, quorums, foot, flights.iter().map(PlacedFlight::unplaced).sum());
    if let Some(bubble) = bubble {
        bubble.draw(&mut routes, &stage, motion.map(|motion| motion.millis));
    }
    [trails, routes, nodes, covers].into_iter().for_each(|layer| ground.cover_with(layer));
    let picture = ground.finish_magnified(pixels, size, "cluster", scene.description());
    (picture.named(&scene.names), stage.positions)
}

/// First this step's envelopes, then its refusal, then those that are held and those that move.
fn place_traffic<'a>(
    stage: &mut Stage<'a>,
    foot: Area,
    favours_picked: bool,
) -> (Vec<PlacedFlight<'a>>, Option<PlacedBubble<'a>>) {
    let mut ranks: [Vec<&Flight>; 4] = Default::default();
    for flight in &stage.scene.flights {
        let rank = match flight.fate {
            _ if favours_picked && flight.is_selected => 0,
            Fate::Refused | Fate::Arrived | Fate::Lost => 1,
            Fate::Held => 2,
            Fate::Moving => 3,
        };
        ranks[rank].push(flight);
    }
    let mut flights = place_flights(stage, &ranks[..2].concat(), true);
    let bubble = PlacedBubble::of(stage, foot);
    flights.extend(place_flights(stage, &ranks[2..].concat(), false));
    (flights, bubble)
}
