//! The geometry of what is drawn, judged from the shapes alone.

use stopsign_words::lesson::Lesson;
use stopsign_world::selection::Selection;

use super::drawing::draw_cluster;
use super::scene::{ClusterScene, Founders};
use super::sizes::RIM;
use super::sizes::cluster_height;
use crate::geometry::{Area, Point, Size, point};
use crate::picture::measuring::{CROWDED, NAMED, ROUNDING, has_class, lessons, record, text_of};
use crate::shape::{Form, Shape};

/// From the least that a phone gives to the most that a projector does.
const SIZES: [(u16, u16); 16] = [
    (276, 220),
    (276, 400),
    (312, 380),
    (335, 300),
    (372, 460),
    (460, 640),
    (600, 220),
    (560, 330),
    (700, 290),
    (760, 480),
    (860, 260),
    (940, 520),
    (1330, 240),
    (1400, 430),
    (1880, 640),
    (2520, 1200),
];

fn sizes() -> [Size; 16] {
    SIZES.map(|(width, height)| Size { width: width.into(), height: height.into() })
}

/// What covers whatever is below it, and what is written on it.
#[derive(Debug)]
struct Body {
    area: Area,
    is_round: bool,
    class: String,
    texts: Vec<(String, Area)>,
}

impl Body {
    fn depth_in(&self, other: &Self) -> f32 {
        let (one, two) = (self.area, other.area);
        match (self.is_round, other.is_round) {
            (true, true) => {
                (one.size.width + two.size.width) / 2.0 - (one.centre - two.centre).length()
            }
            (true, false) => one.size.width / 2.0 - two.distance_to(one.centre),
            (false, true) => other.depth_in(self),
            (false, false) => f32::from(one.grown(-ROUNDING).overlap(two) > 0.0) * f32::MAX,
        }
    }
}

/// A tag lies over its node, within the room that the node has anyway, and clear of the id.
fn check_name_tag(group: &Shape, node: &Body) {
    let mut own = Vec::new();
    collect(group, &mut own);
    let [tag] = &own[..] else { panic!("{own:?}") };
    let reach = if node.is_round { node.area } else { node.area.grown(3.0) };
    assert!(holds(reach.grown(RIM), tag.area), "{tag:?} leaves {node:?}");
    assert!(
        !tag.texts.is_empty() && tag.texts.iter().all(|(_, area)| holds(tag.area, *area)),
        "{tag:?}"
    );
    assert!(
        node.texts.iter().all(|(_, id)| id.overlap(tag.area) == 0.0),
        "{tag:?} covers {node:?}"
    );
}

fn holds(outer: Area, inner: Area) -> bool {
    let half = point(inner.size.width, inner.size.height) * 0.5;
    [inner.centre - half, inner.centre + half]
        .iter()
        .all(|&corner| outer.distance_to(corner) <= ROUNDING)
}

/// A text belongs to the body that its group drew before it, or else is one itself.
fn collect(group: &Shape, bodies: &mut Vec<Body>) {
    let mut own = None;
    for shape in &group.children {
        if shape.key.role == "tag" {
            check_name_tag(shape, &bodies[own.unwrap()]);
            continue;
        }
        let area = match shape.form {
            Form::Rect { x, y, width, height, .. }
                if !has_class(shape, &["lit", "pile", "halo", "body", "inner"]) =>
            {
                let (width, height) = (width as f32, height as f32);
                Some(Area::new(
                    point(x as f32 + width / 2.0, y as f32 + height / 2.0),
                    width,
                    height,
                ))
            }
            Form::Circle { x, y, radius } if has_class(shape, &["backing"]) => {
                Some(Area::new(point(x as f32, y as f32), 0.0, 0.0).grown(radius as f32))
            }
            _ => text_of(shape).filter(|_| own.is_none()).map(|(_, area)| area),
        };
        if let Some(area) = area {
            own = Some(bodies.len());
            let (is_round, class) =
                (has_class(shape, &["backing"]), format!("{} {}", group.class, shape.class));
            bodies.push(Body { area, is_round, class, texts: Vec::new() });
        }
        match (text_of(shape), own) {
            (Some(text), Some(own)) => bodies[own].texts.push(text),
            _ => collect(shape, bodies),
        }
    }
}

#[track_caller]
fn checked(scene: &ClusterScene, size: Size, name: &str) -> Vec<Body> {
    let (picture, _) = draw_cluster(scene, size, None);
    let Form::Picture { drawn: [width, height], .. } = picture.form else { unreachable!() };
    let whole = Area::new(point(width as f32, height as f32) * 0.5, width as f32, height as f32);
    let mut bodies = Vec::new();
    collect(&picture, &mut bodies);
    for (index, body) in bodies.iter().enumerate() {
        assert!(holds(whole, body.area), "{name} at {size:?}: {body:?} leaves the picture");
        for other in &bodies[..index] {
            assert!(
                body.depth_in(other) <= ROUNDING,
                "{name} at {size:?}: {body:?} covers {other:?}"
            );
        }
        for (index, (words, area)) in body.texts.iter().enumerate() {
            assert!(holds(body.area, *area), "{name} at {size:?}: {words} leaves {body:?}");
            let is_clear = body.texts[..index]
                .iter()
                .all(|(_, other)| area.grown(-0.5).overlap(*other) == 0.0);
            assert!(is_clear, "{name} at {size:?}: {words} covers other words of {body:?}");
        }
    }
    for ring in picture.children.iter().filter(|shape| has_class(shape, &["overlap"])) {
        let Form::Circle { x, y, radius } = ring.form else { unreachable!() };
        let mut cards = bodies.iter().filter(|body| body.class.ends_with("unframed"));
        let crossed = cards.find(|card| {
            card.area.distance_to(point(x as f32, y as f32)) < radius as f32 - ROUNDING
        });
        assert!(crossed.is_none(), "{name} at {size:?}: a ring crosses {crossed:?}");
    }
    assert_eq!(bodies.iter().filter(|body| body.is_round).count(), scene.nodes.len());
    bodies
}

fn count(bodies: &[Body], class: &str) -> usize {
    bodies.iter().filter(|body| body.class.split(' ').any(|own| own == class)).count()
}

fn words(bodies: &[Body]) -> impl Iterator<Item = &str> {
    bodies.iter().flat_map(|body| &body.texts).map(|(words, _)| &**words)
}

fn each_beat(mut visit: impl FnMut(&ClusterScene, &str)) {
    let mut beats = 0;
    for (name, history) in lessons() {
        for beat in Lesson::of(&history).beats {
            let scene = ClusterScene::of(&history.at(beat.last_step).world, beat.points_at, false);
            visit(&scene, &format!("{name}: {}", beat.text));
            beats += 1;
        }
    }
    assert!(beats > 300);
}

#[test]
fn every_beat_of_every_lesson_holds_at_every_size_and_shows_what_it_points_at() {
    each_beat(|scene, name| {
        for size in sizes() {
            let bodies = checked(scene, size, name);
            assert_eq!(
                count(&bodies, "bubble"),
                scene.refusal.iter().count(),
                "{name} at {size:?}"
            );
            if scene.flights.iter().any(|flight| flight.is_selected) {
                assert!(
                    bodies.iter().any(
                        |body| body.class.contains("selected") && body.class.contains("flight")
                    ),
                    "{name} at {size:?}"
                );
            }
            if scene.clients.iter().any(|client| client.is_selected) {
                assert!(
                    bodies.iter().any(
                        |body| body.class.contains("selected") && body.class.contains("client")
                    ),
                    "{name} at {size:?}"
                );
            }
        }
    });
}

#[test]
fn at_the_height_that_it_asks_for_a_lesson_loses_no_promise_vote_tally_or_client() {
    each_beat(|scene, name| {
        // On a phone, a second newcomer takes the corner that the first machine's card was in.
        let skipped = if scene.nodes.len() > scene.founders.count + 1 { 2 } else { 0 };
        for width in [335.0, 480.0, 700.0, 832.0, 1300.0].into_iter().skip(skipped) {
            let size = Size { width, height: cluster_height(width, scene.nodes.len()) };
            let bodies = checked(scene, size, name);
            let is_cut = |words: &&str| words.contains('…') && !words.starts_with("slot");
            let cards = bodies.iter().filter(|body| body.class.trim() == "slab");
            let cut = cards.flat_map(|card| &card.texts).map(|(words, _)| &**words).find(is_cut);
            assert_eq!(cut, None, "{name} at {size:?}");
            if let [one, other] = &scene.quorums[..] {
                assert_ne!(one.description(), other.description(), "{name}");
            }
            let cards = count(&bodies, "slab") - count(&bodies, "client");
            let found = (cards, count(&bodies, "tally"), count(&bodies, "client"));
            assert_eq!(
                found,
                (scene.nodes.len(), scene.quorums.len(), scene.clients.len()),
                "{name} at {size:?}"
            );
        }
    });
}

#[test]
fn chaos_holds_at_every_size_and_every_envelope_is_labelled_or_counted() {
    let long = "propose 1 WWWWWWWWWWWW\npropose 1 \"日本語日本語日本語\"\ncall WWWWWWWWWWWWWWWW at 1 put WWWWWWWW WWWWWWWW\n";
    let starts = [
        "nodes 1\n",
        "proposers 4 5\n",
        "",
        "nodes 1 20 300 65535\n",
        "nodes 1 2 3 4 5\n",
        "nodes 1 2 3 4 5 6 7\n",
        CROWDED,
        NAMED,
        &format!("{CROWDED}{NAMED}"),
    ];
    for (seed, start) in starts.into_iter().enumerate() {
        let text = format!(
            "{start}seed {seed}\ncampaign 1\nsettle\n{long}clients at 1 every 40ms\nloss 5% to 1\nchaos 12s"
        );
        let history = record(&text);
        let mut playhead = history.at(0);
        for sample in 0..160 {
            history.seek(&mut playhead, history.steps() * sample / 160);
            let first = playhead
                .world
                .network()
                .envelopes()
                .next()
                .map(|envelope| Selection::Envelope(envelope.id));
            let scene = ClusterScene::of(
                &playhead.world,
                first.filter(|_| sample % 3 == 0),
                sample % 5 == 0,
            );
            for size in sizes().into_iter().skip(sample as usize % 4).step_by(4) {
                let name = format!("step {} of {text}", playhead.world.steps());
                let bodies = checked(&scene, size, &name);
                let labelled =
                    scene.flights.iter().filter(|flight| flight.labels.is_some()).count();
                let is_counted = words(&bodies).any(|words| words.ends_with(" in flight"));
                assert_eq!(count(&bodies, "flight") < labelled, is_counted, "{name} at {size:?}");
            }
        }
    }
}

#[test]
fn machines_keep_their_seats_and_clear_of_each_other_as_up_to_16_join() {
    let seats = |bodies: Vec<Body>| -> Vec<Point> {
        bodies.iter().filter(|body| body.is_round).map(|body| body.area.centre).collect()
    };
    let all = ClusterScene::of(record(&format!("{CROWDED}campaign 1\nsettle")).end(), None, false);
    let between = (0..24).map(|index| Size {
        width: 276.0 + (index * index) as f32 * 3.7,
        height: 220.0 + (index * 137 % 500) as f32,
    });
    for size in sizes().into_iter().chain(between) {
        let facing = [(2, 0b10), (5, 0b11000), (6, 0b111000), (10, 0b1010101010)];
        for (count, apart) in (1..=16).map(|count| (count, 0)).chain(facing) {
            let founders = Founders { count, apart };
            let mut before = Vec::new();
            for machines in [count, count + 1, count + 3, 16].map(|count| count.min(16)) {
                let scene = ClusterScene {
                    nodes: all.nodes[..machines].into(),
                    founders,
                    ..ClusterScene::default()
                };
                let now = seats(checked(&scene, size, &format!("{founders:?} of {machines}")));
                assert_eq!(now[..before.len()], before);
                before = now;
            }
        }
    }
}

#[test]
fn a_projector_gets_larger_type() {
    let scene = ClusterScene::of(record("campaign 1").end(), None, false);
    let (picture, _) = draw_cluster(&scene, Size { width: 1880.0, height: 760.0 }, None);
    assert!(matches!(picture.form, Form::Picture { width: 1880, drawn: [940, 380], .. }));
}

#[test]
fn the_card_of_what_is_picked_keeps_off_it_and_off_the_nodes() {
    let history = record("campaign 1\nsettle\ncall ann at 2 put k 1\npropose 1 x");
    let scene = ClusterScene::of(history.end(), None, false);
    let card = Size { width: 300.0, height: 140.0 };
    for (size, scale) in
        [(Size { width: 820.0, height: 420.0 }, 1.0), (Size { width: 1880.0, height: 760.0 }, 2.0)]
    {
        let (_, positions) = draw_cluster(&scene, size, None);
        let envelope = Selection::Envelope(scene.flights[0].ids[0]);
        let nodes: Vec<_> = scene.nodes.iter().map(|node| Selection::Node(node.id)).collect();
        for picked in [envelope, nodes[0], "link-2-3".parse().unwrap(), "call-0".parse().unwrap()] {
            let spot = positions.card_beside(picked, card).unwrap();
            let centre = point(spot.left + card.width / 2.0, spot.top + card.height / 2.0);
            let area = Area::new(centre * (1.0 / scale), card.width / scale, card.height / scale);
            for &thing in nodes.iter().chain([&picked]) {
                assert_eq!(
                    area.overlap(positions.of(thing).unwrap()),
                    0.0,
                    "{picked} covers {thing}"
                );
            }
            assert!(area.distance_to(positions.of(picked).unwrap().centre) < 160.0, "{picked}");
        }
        assert_eq!(positions.card_beside("slot-1".parse().unwrap(), card), None);
    }
}

#[test]
fn picking_an_envelope_moves_none() {
    let history = record(
        "campaign 1\nsettle\npropose 1 x\nhold accept to 2\npropose 1 y\ndeliver accept to 3",
    );
    let world = history.end();
    let centres = |selection| {
        let size = Size { width: 940.0, height: 420.0 };
        let (_, positions) = draw_cluster(&ClusterScene::of(world, selection, false), size, None);
        let ids = world.network().envelopes().map(|envelope| Selection::Envelope(envelope.id));
        Vec::from_iter(ids.map(|id| positions.of(id).unwrap().centre))
    };
    assert_eq!(centres(None).len(), 4);
    for flight in ClusterScene::of(world, None, false).flights.iter().skip(1) {
        assert_eq!(centres(Some(Selection::Envelope(flight.ids[0]))), centres(None));
    }
}
