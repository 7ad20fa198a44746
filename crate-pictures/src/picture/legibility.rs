//! The geometry of the slot grid and the sequence, judged from the shapes alone.

use stopsign_scenario::history::History;
use stopsign_words::lesson::{BeatKind, Lesson};
use stopsign_world::names::Names;
use stopsign_world::selection::Selection;
use stopsign_world::world::World;

use super::measuring::{CROWDED, NAMED, ROUNDING, has_class, lessons, record, text_of};
use super::sequence::{SequenceFilter, SequenceScene, draw_sequence, sequence_steps};
use super::slots::{CellLook, SlotsFocus, SlotsLayout, SlotsScene, draw_slots};
use crate::geometry::{Area, Size, point};
use crate::shape::{Form, Shape};

/// From what a phone of 320 pixels leaves inside a card, to what a screen of 2,560 does.
const WIDTHS: [f32; 9] = [272.0, 286.0, 341.0, 430.0, 559.0, 560.0, 840.0, 1366.0, 2500.0];
const GRID_HEIGHTS: [f32; 3] = [124.0, 190.0, 600.0];

fn holds(outer: Area, inner: Area) -> bool {
    let half = point(inner.size.width, inner.size.height) * 0.5;
    [inner.centre - half, inner.centre + half]
        .iter()
        .all(|&corner| outer.distance_to(corner) <= ROUNDING)
}

/// Each text must lie in the shape that its group drew before it, or else in `outer`.
fn collect(group: &Shape, outer: Area, texts: &mut Vec<(String, Area)>, name: &dyn Fn() -> String) {
    let mut shape_under = outer;
    for shape in &group.children {
        if let Form::Rect { x, y, width, height, .. } = shape.form
            && has_class(shape, &["box", "tint", "plate", "alarm-fill"])
        {
            let (width, height) = (width as f32, height as f32);
            shape_under =
                Area::new(point(x as f32 + width / 2.0, y as f32 + height / 2.0), width, height);
            assert!(holds(outer, shape_under), "{} leaves its place: {}", group.class, name());
        } else if let Some((words, area)) = text_of(shape) {
            assert!(holds(shape_under, area), "`{words}` leaves its shape: {}", name());
            texts.push((words, area));
        } else {
            collect(shape, shape_under, texts, name);
        }
    }
}

/// The picture's texts, none of which may leave its shape or cover another.
fn legible_texts(picture: &Shape, size: Size, name: &dyn Fn() -> String) -> Vec<String> {
    let name = || format!("{size:?}, {}", name());
    let whole = Area::new(point(size.width, size.height) * 0.5, size.width, size.height);
    let mut texts = Vec::new();
    collect(picture, whole, &mut texts, &name);
    texts.sort_by(|one, other| one.1.centre.y.total_cmp(&other.1.centre.y));
    for (index, (words, area)) in texts.iter().enumerate() {
        let near = texts[index + 1..]
            .iter()
            .take_while(|(_, other)| other.centre.y < area.centre.y + 14.0);
        for (other_words, other) in near {
            assert!(
                area.grown(-0.6).overlap(*other) == 0.0,
                "`{words}` covers `{other_words}`: {}",
                name()
            );
        }
    }
    texts.into_iter().map(|(words, _)| words).collect()
}

/// The grid as the page shows it after a leap, with `before` slots scrolled away until then.
fn grid(
    world: &World,
    pointed: Option<Selection>,
    layout: SlotsLayout,
    height: f32,
    before: &mut usize,
) -> SlotsScene {
    let (focus, columns) = (SlotsFocus::of(world, pointed), layout.columns);
    let most = (SlotsScene::last_slot(world).max(focus.slot.unwrap_or(0)) as usize + 1)
        .saturating_sub(columns);
    *before = focus.slots_before(*before, columns, true, world).min(most);
    let mut scene = SlotsScene::of(world, *before as u64 + 1..=(*before + columns) as u64, pointed);
    let hidden = scene.rows_beyond(height);
    scene.hide_rows(hidden, focus.rows_above(0, world.machines().len() - hidden));
    scene
}

fn check_grid(world: &World, pointed: Option<Selection>, size: Size, name: &dyn Fn() -> String) {
    let layout = SlotsLayout::new(size.width, world.names());
    let scene = grid(world, pointed, layout, size.height, &mut 0);
    let texts = legible_texts(&draw_slots(&scene, layout, size.height), size, name);

    let (slot, machine) = match pointed {
        Some(Selection::Slot(slot, machine)) => (Some(slot), machine),
        Some(Selection::Node(id)) => (None, Some(id)),
        Some(_) => (None, None),
        None => (SlotsScene::slot_in_action(world), world.event().machine),
    };
    assert!(slot.is_none_or(|slot| scene.slots.contains(&slot)), "no slot: {}", name());
    let heads_row_of = |id, words: &String| match words.strip_suffix('…') {
        Some(start) => world.names().of(id).starts_with(start),
        None => *words == world.names().of(id),
    };
    let has_row = |id| texts.iter().any(|words| heads_row_of(id, words));
    assert!(machine.is_none_or(has_row), "no row: {}", name());

    let cells = Vec::from_iter(scene.rows.iter().flat_map(|row| &row.cells).flatten());
    // A guest does not say in which ballot it voted.
    let mut votes = cells.iter().filter(|cell| cell.look == CellLook::Voted);
    assert!(votes.all(|cell| cell.ballot.is_some() == world.guest().is_none()));
    let mut unclaimed = texts;
    for ballot in cells.iter().filter_map(|cell| cell.ballot).map(|ballot| ballot.to_string()) {
        let shown = unclaimed.iter().position(|words| words.trim_start_matches("in ") == ballot);
        unclaimed
            .swap_remove(shown.unwrap_or_else(|| panic!("no {ballot} at {size:?}: {}", name())));
    }
}

fn check_sequence(history: &History, world: &World, widths: &[f32], name: &dyn Fn() -> String) {
    let steps = sequence_steps(history, &SequenceFilter::default());
    let end = steps.partition_point(|&step| step <= world.steps());
    let scene = SequenceScene::of(history, world, &steps, end.saturating_sub(10)..end, &[]);
    for &width in widths {
        let size = Size { width, height: 420.0 };
        let texts = legible_texts(&draw_sequence(&scene, size), size, name).join(" ");
        let arrivals = scene.arrows.iter().filter_map(|arrow| scene.rows.get(arrow.to_row));
        // Beside a refusal or in double-width letters, a phone has no room for all of a value.
        let parts = arrivals
            .flat_map(|row| row.label.parts.iter().take(if row.alarm.is_empty() { 3 } else { 2 }));
        for part in parts.filter(|part| part.is_ascii()) {
            assert!(texts.contains(part), "no `{part}` at {width}: {}", name());
        }
    }
}

#[test]
fn every_beat_of_every_lesson_is_legible_at_every_size() {
    for (lesson, history) in lessons() {
        for (index, beat) in Lesson::of(&history).beats.iter().enumerate() {
            let (world, name) =
                (&history.at(beat.last_step).world, || format!("{lesson}: {}", beat.text));
            for (width, height) in
                WIDTHS.into_iter().zip(GRID_HEIGHTS.into_iter().cycle().skip(index))
            {
                check_grid(world, beat.points_at, Size { width, height }, &name);
            }
            check_sequence(&history, world, &WIDTHS, &name);
        }
    }
}

#[test]
fn on_a_phone_the_slots_that_a_beat_speaks_of_are_in_sight() {
    let (layout, mut unseen) = (SlotsLayout::new(286.0, &Names::default()), Vec::new());
    for (lesson, history) in lessons() {
        let mut before = 0;
        for beat in Lesson::of(&history).beats {
            let step = if matches!(beat.kind, BeatKind::Challenge(_)) {
                beat.first_step
            } else {
                beat.last_step
            };
            let scene = grid(&history.at(step).world, beat.points_at, layout, 136.0, &mut before);
            let text = beat.text.to_lowercase();
            let mentions = text.split("slot ").skip(1);
            let slots = mentions.filter_map(|rest| {
                rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
            });
            unseen.extend(
                slots
                    .filter(|slot| !scene.slots.contains(slot))
                    .map(|slot| format!("{lesson}, slot {slot}: {text}")),
            );
        }
    }
    assert!(unseen.is_empty(), "{unseen:#?}");
}

#[test]
fn chaos_is_legible_at_every_size() {
    let long = "propose 1 WWWWWWWWWWWW\npropose 1 \"日本語日本語日本語\"\ncall WWWWWWWWWWWWWWWW at 1 put WWWWWWWW WWWWWWWW\n";
    let starts = [
        "nodes 1\n",
        "",
        "nodes 1 20 300\n",
        "mode rotating\nnodes 1 2 3 4 5\n",
        "disable adopt-votes\n",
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
        for sample in 0..120 {
            history.seek(&mut playhead, history.steps() * sample / 120);
            let (world, sample) = (&playhead.world, sample as usize);
            let name = || format!("step {} of {text}", world.steps());
            let widths = Vec::from_iter(WIDTHS.into_iter().skip(sample % 3).step_by(3));
            for &width in &widths {
                check_grid(
                    world,
                    None,
                    Size { width, height: GRID_HEIGHTS[sample / 3 % 3] },
                    &name,
                );
            }
            check_sequence(&history, world, &widths, &name);
        }
    }
}
