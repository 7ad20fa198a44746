//! What the page asks for at one step of a recorded run.

use std::hint::black_box;

use stopsign_app::session::Session;
use stopsign_core::Slot;
use stopsign_pictures::picture::{
    ClusterScene, SequenceFilter, SequenceScene, Size, SlotsLayout, SlotsScene, draw_cluster,
    draw_sequence, draw_slots, sequence_steps,
};
use stopsign_scenario::history::History;
use stopsign_words::explain::explain;
use stopsign_words::inspect::{changes, journal, memory_and_disk};
use stopsign_world::names::Names;
use stopsign_world::random::Random;
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;
use stopsign_world::world::World;

use super::scenarios::{EVENTS, SLOTS, Text, minute_of_chaos, record, some_steps, standstill};
use crate::case::Case;
use crate::meter::Meter;

const SAMPLES: usize = 200;
const SIZE: Size = Size { width: 900.0, height: 560.0 };
const ROWS: usize = 24;

type Work = fn(History, u64, &mut Meter);

pub(super) fn cases() -> Vec<Case> {
    let works: [(&str, &str, Work); 8] = [
        ("seek", "seeks", seek),
        ("seek, before and after, sequence rows", "seeks", seek_and_replay),
        ("step back", "steps", step_back),
        ("step past the end", "steps", step_on),
        ("why", "questions", why),
        ("memory and disk", "machines", inspect),
        ("draw cluster and slots", "steps", draw),
        ("filter the sequence", "filters", filter),
    ];
    let mut cases = Vec::new();
    for (name, unit, work) in works {
        let short = Case::new(format!("{name}: 60 s"), unit, move |inputs, meter| {
            work(record(&minute_of_chaos(inputs.seed)), inputs.seed, meter);
        });
        let long = Case::new(format!("{name}: a million events"), unit, move |inputs, meter| {
            work(record(&(EVENTS.text)(inputs.seed, 1_000_000)), inputs.seed, meter);
        });
        cases.extend([short, long.uncounted()]);
    }
    let calm: [(&str, Text); 2] =
        [("one leader", |seed| (SLOTS.text)(seed, 77_000)), ("standstill", standstill)];
    cases.extend(calm.map(|(name, text)| {
        let name = format!("why: a million events of {name}");
        let case = Case::new(name, "questions", move |inputs, meter| {
            why(record(&text(inputs.seed)), inputs.seed, meter);
        });
        case.uncounted()
    }));
    cases
}

/// Measures `after` together with each seek. The page copies its session on every message.
fn seeking(history: History, seed: u64, meter: &mut Meter, after: impl Fn(&Session)) {
    let steps = some_steps(history.steps(), seed, SAMPLES);
    let mut session = Session::new(history);
    for step in steps {
        meter.one(|| {
            session = session.clone();
            session.seek(step);
            after(&session);
        });
        assert_eq!(session.step(), step);
    }
}

fn seek(history: History, seed: u64, meter: &mut Meter) {
    seeking(history, seed, meter, |_| {});
}

fn seek_and_replay(history: History, seed: u64, meter: &mut Meter) {
    let steps = sequence_steps(&history, &SequenceFilter::default());
    seeking(history, seed, meter, |session| replay(session, &steps));
}

/// All that a seek can set off.
pub(super) fn browse(history: History, seed: u64, meter: &mut Meter) {
    let steps = sequence_steps(&history, &SequenceFilter::default());
    seeking(history, seed, meter, |session| {
        let scene = replay_rows(session, &steps);
        black_box(draw_sequence(&scene, SIZE));
        compare_with_step_before(session);
        draw_cluster_and_slots(session.world());
    });
}

fn replay(session: &Session, steps: &[Step]) {
    compare_with_step_before(session);
    black_box(replay_rows(session, steps));
}

fn compare_with_step_before(session: &Session) {
    black_box(changes(&session.history().at(session.step() - 1).world, session.world()));
}

fn replay_rows(session: &Session, steps: &[Step]) -> SequenceScene {
    let end = steps.partition_point(|&step| step <= session.step());
    let window = end.saturating_sub(ROWS)..end;
    let scene = SequenceScene::of(session.history(), session.world(), steps, window, &[]);
    assert_eq!(scene.rows.len(), end.min(ROWS));
    scene
}

fn step_back(history: History, _: u64, meter: &mut Meter) {
    let mut session = Session::new(history);
    session.seek(Step::MAX);
    for _ in 0..SAMPLES {
        let from = session.step();
        meter.one(|| {
            session.step_back(true);
            compare_with_step_before(&session);
        });
        assert_eq!(session.step(), from - 1);
    }
}

fn step_on(history: History, _: u64, meter: &mut Meter) {
    let mut session = Session::new(history);
    session.seek(Step::MAX);
    for _ in 0..SAMPLES {
        let from = session.step();
        meter.one(|| session.step_forward(0)).unwrap();
        assert!(session.step() > from);
    }
}

fn each_world(history: &History, seed: u64, count: usize, mut visit: impl FnMut(&World)) {
    some_steps(history.steps(), seed, count)
        .into_iter()
        .for_each(|step| visit(&history.at(step).world));
}

fn why(history: History, seed: u64, meter: &mut Meter) {
    let mut random = Random::new(seed, "selections");
    each_world(&history, seed, SAMPLES / 8, |world| {
        for selection in selections(world, &mut random) {
            let answers = meter.one(|| explain(&history, world, Some(selection)));
            assert!(!answers.is_empty(), "{selection} at step {}", world.steps());
        }
    });
}

/// Of each kind the latest, and one from anywhere in the past.
fn selections(world: &World, random: &mut Random) -> Vec<Selection> {
    let next = world.observer().log.highest_slot() + 1;
    let slots = [next, random.between(1, next as u32).into()];
    let mut all = vec![Selection::Step(world.steps())];
    all.extend(slots.map(|slot| Selection::Slot(slot, None)));
    for machine in world.machines() {
        all.push(Selection::Node(machine.id));
        all.extend(slots.map(|slot| Selection::Slot(slot, Some(machine.id))));
    }
    let mut calls = world.catalog().calls().map(|(id, _)| Selection::Call(id));
    all.extend(calls.next_back());
    all.extend(calls.nth(random.below(calls.len())));
    all.extend(
        world.network().envelopes().take(2).map(|envelope| Selection::Envelope(envelope.id)),
    );
    all
}

fn inspect(history: History, seed: u64, meter: &mut Meter) {
    each_world(&history, seed, SAMPLES / 4, |world| {
        for id in world.machines().map(|machine| machine.id) {
            let (rows, _) = meter.one(|| (memory_and_disk(world, id), journal(world, id)));
            assert!(!rows.is_empty());
        }
    });
}

fn draw(history: History, seed: u64, meter: &mut Meter) {
    each_world(&history, seed, SAMPLES, |world| meter.one(|| draw_cluster_and_slots(world)));
}

fn draw_cluster_and_slots(world: &World) {
    let (cluster, _) = draw_cluster(&ClusterScene::of(world, None, false), SIZE, None);
    let layout = SlotsLayout::new(SIZE.width, &Names::default());
    let first = SlotsScene::last_slot(world).saturating_sub(layout.columns as Slot) + 1;
    let scene = SlotsScene::of(world, first..=first + layout.columns as Slot - 1, None);
    let slots = draw_slots(&scene, layout, SIZE.height);
    assert!(!cluster.children().is_empty() && !slots.children().is_empty());
}

fn filter(history: History, _: u64, meter: &mut Meter) {
    let plain = SequenceFilter::default();
    let filters = [
        SequenceFilter {
            node: history.end().machines().map(|machine| machine.id).next(),
            ..plain.clone()
        },
        SequenceFilter { slot: Some(1), ..plain.clone() },
        SequenceFilter { past_of: Some(history.steps()), ..plain.clone() },
        plain,
    ];
    for filter in filters {
        assert!(!meter.one(|| sequence_steps(&history, &filter)).is_empty());
    }
}
