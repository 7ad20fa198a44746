//! The slot grid. It scrolls through any number of slots, and follows the action.

use std::cell::Cell;
use std::rc::Rc;

use stopsign_app::model::Show;
use stopsign_core::{NodeId, Slot};
use stopsign_pictures::picture::{SlotsLayout, SlotsScene, draw_slots};
use stopsign_world::selection::Selection;
use yew::prelude::*;

use super::{Page, widgets};
use crate::browser::measure::{Axis, use_scroll, use_size};

/// A link can name any slot, but a browser cannot scroll to any.
const MOST_VACANT_SLOTS: Slot = 1000;

/// Where lower rows would not fit, only some machines have one, and the grid scrolls through them.
const LEAST_ROW_HEIGHT: f32 = 19.0;

/// The first of `shown` items in sight, moved so that `wanted` is among them.
fn keeping_in_sight(first: usize, shown: usize, wanted: usize) -> usize {
    if (first..first + shown).contains(&wanted) { first } else { wanted.saturating_sub(shown / 2) }
}

#[function_component]
pub fn Slots(page: &Page) -> Html {
    let (model, world, scroller) = (&page.model, page.model.shown(), use_node_ref());
    let size = use_size(&scroller);
    let layout = SlotsLayout::new(size.map_or(0.0, |size| size.width));
    let (last_slot, columns) = (SlotsScene::last_slot(world), layout.columns);
    let picked = match model.selection() {
        Some(Selection::Slot(slot, _)) => Some(slot.min(last_slot + MOST_VACANT_SLOTS)),
        _ => None,
    };
    let hidden = (last_slot.max(picked.unwrap_or(0)) as usize + 1).saturating_sub(columns);
    // What is selected comes before the action at the step where it was selected, and in a lesson.
    let selected_at = *use_memo(model.selection(), |_| model.step());
    let pointed = model.selection().filter(|_| selected_at == model.step() || model.is_on_lesson());
    let cue = (model.step(), model.selection(), model.version().generation);
    let (first, scroll_across) =
        use_scroll(&scroller, Axis::Across, layout.column_width, (cue, columns), |first| {
            match pointed.and(picked).or(SlotsScene::slot_in_action(world)) {
                Some(slot) => keeping_in_sight(first, columns, slot as usize - 1),
                None if model.playback().has_moved_on() || picked.is_some() => first,
                // Abandoned votes can lie far above the end of the log.
                None => (world.observer().log.highest_slot() as usize).saturating_sub(columns / 2),
            }
            .min(hidden)
        });
    let first = first.min(hidden) as Slot + 1;
    let mut scene = SlotsScene::of(world, first..=first + columns as Slot - 1, model.selection());

    let rows: Vec<_> = scene.rows.iter().filter_map(|row| row.machine()).collect();
    let height = size.map_or(f32::MAX, |size| size.height);
    let lacking = ((scene.height(LEAST_ROW_HEIGHT) - height) / LEAST_ROW_HEIGHT).ceil() as usize;
    let hidden_rows = lacking.min(rows.len().saturating_sub(1));
    let shown_rows = rows.len() - hidden_rows;
    let (top, scroll_down) =
        use_scroll(&scroller, Axis::Down, LEAST_ROW_HEIGHT, (cue, hidden_rows), |top| {
            let machine = match pointed {
                Some(Selection::Slot(_, Some(id)) | Selection::Node(id)) => Some(id),
                _ => world.event().machine,
            };
            let wanted = rows.iter().position(|&id| Some(id) == machine);
            wanted.map_or(top, |row| keeping_in_sight(top, shown_rows, row)).min(hidden_rows)
        });
    let in_sight = &rows[top.min(hidden_rows)..][..shown_rows];
    scene.rows.retain(|row| row.machine().is_none_or(|id| in_sight.contains(&id)));
    let shape = use_memo((scene, layout, size), |(scene, layout, size)| {
        size.map(|size| Rc::new(draw_slots(scene, *layout, size.height)))
    });
    let onscroll = move |event: Event| {
        scroll_across.emit(event.clone());
        scroll_down.emit(event);
    };
    // A key can come before the last one has been drawn.
    let (send, selection) = (page.send.clone(), Cell::new(model.selection()));
    let onkeydown = move |event: KeyboardEvent| {
        if let Some(cell) = neighbour(selection.get(), &event.key(), first, &rows)
            .filter(|_| !event.alt_key() && !event.meta_key())
        {
            event.prevent_default();
            selection.set(Some(cell));
            send.emit(Show::Selection(Some(cell)).into());
        }
    };
    let extent = format!(
        "width: calc(100% + {}px); height: calc(100% + {}px)",
        (hidden as f32 * layout.column_width) as u32,
        hidden_rows * LEAST_ROW_HEIGHT as usize
    );
    html! {
        <div class={classes!("slot-scroller", (hidden_rows > 0).then_some("with-more-rows"))} ref={scroller} {onscroll} {onkeydown} tabindex="0" role="group"
            aria-label="Slot grid. Enter picks a cell, and the arrow keys move on from it.">
            <div ~style={extent}>{ widgets::picture(page, (*shape).clone()) }</div>
        </div>
    }
}

/// The cell that `key` leads to.
fn neighbour(
    selection: Option<Selection>,
    key: &str,
    first: Slot,
    machines: &[NodeId],
) -> Option<Selection> {
    let Some(Selection::Slot(slot, machine)) = selection else {
        return (key == "Enter").then_some(Selection::Slot(first, None));
    };
    let row = machines.iter().position(|&id| Some(id) == machine).map_or(0, |index| index + 1);
    let (slot, row) = match key {
        "ArrowLeft" => (slot.max(2) - 1, row),
        "ArrowRight" => (slot + 1, row),
        "ArrowUp" => (slot, row.saturating_sub(1)),
        "ArrowDown" => (slot, machines.len().min(row + 1)),
        _ => return None,
    };
    Some(Selection::Slot(slot, row.checked_sub(1).map(|index| machines[index])))
}
