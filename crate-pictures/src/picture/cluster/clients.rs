//! Drawing clients beside their gateways, and the routes of their calls.

use stopsign_core::NodeId;
use stopsign_world::selection::Selection;

use super::lines::{GAP, Line};
use super::links::draw_caption;
use super::scene::clients::ClientFigure;
use super::stage::Stage;
use crate::geometry::{Area, Size, point};
use crate::lettering::Font;
use crate::shape::{Canvas, Key};

/// The first that finds room is used. Each has its font's size, and how many lines it holds.
const CARDS: [(Size, f32, usize); 4] = [
    (Size { width: 184.0, height: 56.0 }, 12.0, 2),
    (Size { width: 144.0, height: 46.0 }, 11.0, 2),
    (Size { width: 108.0, height: 46.0 }, 11.0, 2),
    (Size { width: 64.0, height: 26.0 }, 11.0, 1),
];

/// Draws the cards on `cards`, and the lines to their gateways on `below`.
pub(super) fn draw_clients(cards: &mut Canvas, below: &mut Canvas, stage: &mut Stage<'_>) {
    let scene = stage.scene;
    for client in &scene.clients {
        let Some(seat) = stage.seat(client.gateway) else { continue };
        let skipped = usize::from(!stage.seating.style.is_wide());
        let around = Area::new(seat, 0.0, 0.0).grown(stage.seating.radius + 26.0);
        // A smaller card at the rim is better than a larger one among the envelopes.
        let mut choices = [false, true].into_iter().flat_map(|may_intrude| {
            let sizes = match may_intrude {
                false => &CARDS[skipped..3],
                true if scene.nodes.len() <= 4 || client.is_selected => &CARDS[2..],
                true => &CARDS[3..],
            };
            sizes.iter().map(move |card| (may_intrude, card))
        });
        let found = choices.find_map(|(may_intrude, &(size, font_size, lines))| {
            let cost = |area: Area| {
                let (apart, is_outside) = (area.distance_to(seat), stage.seating.is_outside(area));
                let gap =
                    (apart - around.size.width / 2.0).abs() + (area.centre - seat).length() * 0.2;
                (apart < 240.0 && (is_outside || may_intrude))
                    .then_some(gap + if is_outside { 0.0 } else { 200.0 })
            };
            Some((stage.room.best_spot(size, around, &cost)?, font_size, lines))
        });
        let Some((area, font_size, lines)) = found else { continue };
        stage.room.take(area.grown(4.0));
        let (pick, gateway) = (Selection::Call(client.call), Selection::Node(client.gateway));
        stage.positions.add(pick, area);
        let near = area.grown(-8.0).nearest_to(seat);
        below.keyed(Key::of("caller", gateway)).line("caller", near, seat);
        let look: &str = client.look.into();
        let class = format!("client {look}{}", if client.is_selected { " selected" } else { "" });
        cards.keyed(Key::of("client", gateway)).group(
            &class,
            Some((pick, &client.description())),
            |canvas| {
                draw_card(canvas, client, area, font_size, lines);
            },
        );
    }
}

fn draw_card(canvas: &mut Canvas, client: &ClientFigure, area: Area, font_size: f32, lines: usize) {
    let (inset, height) = if font_size > 11.0 { (10.0, 18.0) } else { (6.0, 15.0) };
    let lift = point(0.0, if client.elapsed.is_some() { 3.0 } else { 0.0 });
    let line =
        |index| Line::of(Area { centre: area.centre - lift, ..area }, inset, height, index, lines);
    let (strong, plain, mono) =
        (Font::strong(font_size), Font::plain(font_size), Font::mono(font_size));
    let width = line(0).width;
    canvas.rect("slab", area, if lines > 1 { 12.0 } else { 8.0 });
    let others = if client.others > 0 { format!(" +{}", client.others) } else { String::new() };
    let name = strong.fit(&client.name, width.min(90.0) - strong.width(&others)) + &others;
    canvas.write(strong, "", line(0).left, &name);
    if lines > 1 {
        let room = width - strong.width(&name) - GAP;
        if room > 30.0 {
            canvas.part("request").write(
                mono,
                "end",
                line(0).right(),
                &mono.fit(&client.request, room),
            );
        }
        canvas.write(plain, "status", line(1).left, &plain.first_to_fit(&client.status, width));
    }
    if let Some(elapsed) = client.elapsed {
        let start = point(
            line(0).left.x,
            area.centre.y + area.size.height / 2.0 - if lines > 1 { 8.0 } else { 5.0 },
        );
        canvas.part("gauge").line("gauge", start, start + point(width, 0.0));
        canvas.part("elapsed").line("gauge elapsed", start, start + point(width * elapsed, 0.0));
    }
}

/// An arrow from each gateway to where its call went, and during a grace to where it will go.
pub(super) fn draw_routes(canvas: &mut Canvas, stage: &mut Stage<'_>) {
    let scene = stage.scene;
    for client in &scene.clients {
        let (role, name) = match client.successor {
            Some(_) => ("route superseded", Some("old route")),
            None => ("route", client.is_selected.then_some("route")),
        };
        for (target, role, name) in
            [(client.route, role, name), (client.successor, "route next", Some("next route"))]
        {
            if let Some((to, hue)) = target.filter(|&(to, _)| to != client.gateway) {
                draw_route(canvas, stage, [client.gateway, to], (role, hue.class()), name);
            }
        }
    }
}

fn draw_route(
    canvas: &mut Canvas,
    stage: &mut Stage<'_>,
    ends: [NodeId; 2],
    (role, colour): (&'static str, &str),
    name: Option<&str>,
) {
    let [Some(from), Some(to)] = ends.map(|id| stage.seat(id)) else { return };
    // It bows towards the middle, since cards stand outside.
    let (middle, side) = (from.towards(to, 0.5), (to - from).turned() * 0.16);
    let bend =
        if side.dot(stage.seating.centre - middle) > 0.0 { middle + side } else { middle - side };
    let (start, end) = (stage.edge(from, bend), stage.edge(to, bend));
    let along = |share: f32| start.towards(bend, share).towards(bend.towards(end, share), share);
    let key = Key::of(role, Selection::Node(ends[0]));
    canvas.keyed(key).group(&format!("{role} {colour}"), None, |canvas| {
        let direction = (end - bend).unit();
        canvas.path("course", format_args!("M{start}Q{bend} {}", end - direction * 6.0));
        canvas.arrowhead("point-of", end, direction);
        if let Some(name) = name {
            draw_caption(canvas, &mut stage.room, name, &[0.5, 0.35, 0.65, 0.2, 0.8].map(along));
        }
    });
}
