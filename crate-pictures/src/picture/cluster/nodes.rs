//! Drawing a machine, its badges and its card.

use std::f32::consts::{PI, TAU};

use stopsign_core::Seal;
use stopsign_world::selection::Selection;

use super::lines::{GAP, Line, draw_field};
use super::name_tag::draw_name_tag;
use super::scene::nodes::{DiskLook, NodeFigure, NodeLook};
use super::seating::Seating;
use super::sizes::{CardStyle, RIM};
use crate::geometry::{Area, Point, Within, point, px};
use crate::lettering::Font;
use crate::shape::{Canvas, Key};

pub(super) fn draw_node(
    canvas: &mut Canvas,
    node: &NodeFigure,
    name: Option<&str>,
    index: usize,
    seating: &Seating,
) {
    let (seat, radius) = (seating.seats[index], seating.radius);
    let look: &str = node.look.into();
    let states =
        [(node.is_paused, " paused"), (node.is_acting, " acting"), (node.is_selected, " selected")];
    let mut class = format!("node {look} {}", node.hue.class());
    class.extend(states.map(|(holds, name)| if holds { name } else { "" }));
    let pick = Selection::Node(node.id);
    canvas.keyed(Key::of("node", pick)).group(
        &class,
        Some((pick, &node.description())),
        |canvas| {
            let mut body = |role, class, radius: f32| match node.only_proposes {
                true => canvas.part(role).rect(
                    class,
                    Area::new(seat, 0.0, 0.0).grown(radius * 0.92),
                    radius * 0.4,
                ),
                false => canvas.part(role).circle(class, seat, radius),
            };
            if node.is_selected {
                body("halo", "halo selected", radius + RIM);
            }
            body("backing", "backing", radius);
            body("body", "body", radius);
            if node.look == NodeLook::Outbid {
                body("outbid", "inner", radius - 4.0);
            }
            if let Some(share) = node.timer.filter(|&share| share > 0.0 && !node.only_proposes) {
                let (reach, angle) = (radius + (radius * 0.2).min(5.0), share.min(0.995) * TAU);
                let (start, end) =
                    (seat - point(0.0, reach), seat + point(angle.sin(), -angle.cos()) * reach);
                canvas.part("timer").path(
                    "timer",
                    format_args!("M{start}A{0} {0} 0 {1} 1 {end}", px(reach), u8::from(angle > PI)),
                );
            }
            match name {
                Some(name) => draw_name_tag(canvas, node.id, name, seat, radius),
                None => draw_id(canvas, &node.id.to_string(), seat, radius),
            }
            draw_badges(canvas, node, seat, radius);
            if let Some(&(_, card)) = seating.cards.iter().find(|(own, _)| *own == index) {
                canvas.part("card").group("", None, |canvas| {
                    draw_card(canvas, node, card, seat, radius, seating.style)
                });
            }
        },
    );
}

/// As large as fits the circle. In a very small one, the number has to do.
fn draw_id(canvas: &mut Canvas, name: &str, seat: Point, radius: f32) {
    let room = radius * 1.72;
    let size_of =
        |text: &str| (room / Font::strong(1.0).width(text)).min(radius * 0.36 + 8.5).floor();
    let text = if size_of(name) >= 10.0 { name } else { &name[1..] };
    let font = Font::strong(size_of(text).max(9.0));
    canvas.part("id").write(font, "id middle", seat, &font.fit(text, room));
}

/// At the corners: the seal, two bars for a pause, a drum for a slow disk and a cross for a crash.
fn draw_badges(canvas: &mut Canvas, node: &NodeFigure, seat: Point, radius: f32) {
    let size = (radius * 0.36).within(5.0, 10.0);
    let reach = (radius * 0.76).max(radius + 4.0 - size).min(radius + RIM - size);
    let corner = |x: f32, y: f32| seat + point(x, y) * reach;
    if node.seal != Seal::Open {
        let class = if node.seal == Seal::Decided { "stop decided" } else { "stop pending" };
        canvas.part("seal").octagon(class, corner(1.0, -1.0), size);
    }
    if node.is_paused || node.look == NodeLook::Down {
        let (at, arm) = (corner(-1.0, 1.0), size * 0.4);
        let class = if node.is_paused { "pause-badge" } else { "crash-badge" };
        canvas.part("halt").group(class, None, |canvas| {
            canvas.circle("", at, size);
            if node.is_paused {
                let [one, other] = [-0.7, 0.7].map(|side| at + point(side * arm, -arm));
                canvas.path("", format_args!("M{one}v{0}M{other}v{0}", px(2.0 * arm)));
            } else {
                canvas.cross("", at, arm);
            }
        });
    }
    if node.disk != DiskLook::Instant {
        let class = if node.disk == DiskLook::Syncing { "drum syncing" } else { "drum" };
        let (r, lid, tall) = (px(size * 0.8), px(size * 0.3), px(size));
        let (start, across) = (corner(1.0, 1.0) - point(r as f32, size / 2.0), 2 * r);
        let outline = format_args!(
            "M{start}a{r} {lid} 0 0 1 {across} 0v{tall}a{r} {lid} 0 0 1-{across} 0Za{r} {lid} 0 0 0 {across} 0"
        );
        canvas.part("disk").path(class, outline);
    }
}

fn draw_card(
    canvas: &mut Canvas,
    node: &NodeFigure,
    room: Area,
    seat: Point,
    radius: f32,
    style: CardStyle,
) {
    let fields = &node.fields[..node.fields.len().min(style.fields)];
    // What it does not need of its room it leaves on the side that is away from the node.
    let slack = (room.size.height - style.height(fields.len())) / 2.0;
    let centre = room.centre + point(0.0, (seat.y - room.centre.y).within(-slack, slack));
    let card = Area::new(centre, style.width, style.height(fields.len()));
    let inset = if style.is_wide() {
        10.0
    } else if style.is_framed() {
        5.0
    } else {
        0.0
    };
    let line = |index| Line::of(card, inset, style.line_height(), index, fields.len() + 1);
    let font = Font::strong(style.font_size);
    let first_word = node.heading[0].split(' ').next().unwrap_or_default();
    let headings = [node.heading.join(" · "), node.heading[0].clone(), first_word.into()];
    let heading = font.first_to_fit(&headings, line(0).width);

    let near = card.nearest_to(seat);
    if style.is_framed() || (near - seat).length() > radius + 24.0 {
        canvas.part("tether").line("tether", near, seat + (near - seat).unit() * (radius + 1.0));
    }
    if !style.is_framed() {
        let (anchor, at): (_, fn(Line) -> Point) = match near.x - seat.x {
            apart if apart > 1.0 => ("", |line| line.left),
            apart if apart < -1.0 => ("end", Line::right),
            _ => ("middle", Line::middle),
        };
        canvas.rect("unframed", card, 0.0);
        canvas.write(font, anchor, at(line(0)), &heading);
        for field in fields {
            let font = Font::plain(style.font_size);
            let text = font.first_to_fit(
                &[field.to_string(), field.value.to_string(), field.short_name.clone()],
                style.width,
            );
            canvas.write(font, &format!("dim {anchor}"), at(line(1)), &text);
        }
        return;
    }
    canvas.rect("slab", card, if style.is_wide() { 9.0 } else { 6.0 });
    canvas.write(font, "", line(0).left, &heading);
    let small = Font::plain(11.0);
    if let Some(part) =
        node.part.filter(|part| font.width(&heading) + GAP + small.width(part) <= line(0).width)
    {
        canvas.part("part").write(small, "tinted end", line(0).right(), part);
    }
    for (index, field) in fields.iter().enumerate() {
        let line = line(index + 1);
        if field.is_new {
            let area = Area::new(line.middle(), line.width + inset, style.line_height() - 1.0);
            canvas.keyed(Key::part("new").numbered(index as u16)).rect("lit", area, 4.0);
        }
        draw_field(canvas, field, line, style.font_size);
    }
}
