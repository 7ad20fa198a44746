//! The slot grid. It scrolls through any number of slots, and follows the action.

use std::cell::Cell;
use std::rc::Rc;

use stopsign_app::model::Show;
use stopsign_core::{NodeId, Slot};
use stopsign_pictures::picture::{
    LEAST_SLOT_ROW_HEIGHT, SlotsFocus, SlotsLayout, SlotsScene, draw_slots,
};
use stopsign_world::selection::Selection;
use yew::prelude::*;

use super::{Page, widgets};
use crate::browser::measure::{Axis, use_scroll, use_size};

/// A link can name any slot, but a browser cannot scroll to any.
const MOST_VACANT_SLOTS: Slot = 1000;

#[function_component]
pub fn Slots(page: &Page) -> Html {
    let (model, world, scroller) = (&page.model, page.model.shown(), use_node_ref());
    let size = use_size(&scroller);
    // A lesson's few slots can be drawn larger, since it is known how many will come.
    let most_slots = match model.study() {
        Some(_) => SlotsScene::last_slot(model.shown_history().end()) + 1,
        None => Slot::MAX,
    };
    let layout =
        SlotsLayout::for_at_most(most_slots, size.map_or(0.0, |size| size.width), world.names());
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
    let focus = SlotsFocus::of(world, pointed);
    let has_leapt = !model.playback().has_moved_on() && picked.is_none();
    let (before, scroll_across) = use_scroll(
        &scroller,
        Axis::Across,
        layout.column_width,
        hidden,
        (cue, columns),
        |before| focus.slots_before(before, columns, has_leapt, world).min(hidden),
    );
    let first = before.min(hidden) as Slot + 1;
    let mut scene = SlotsScene::of(world, first..=first + columns as Slot - 1, model.selection());

    let rows: Vec<_> = scene.rows.iter().filter_map(|row| row.machine()).collect();
    let hidden_rows = size.map_or(0, |size| scene.rows_beyond(size.height));
    let (above, scroll_down) = use_scroll(
        &scroller,
        Axis::Down,
        LEAST_SLOT_ROW_HEIGHT,
        hidden_rows,
        (cue, hidden_rows),
        |above| focus.rows_above(above, rows.len() - hidden_rows).min(hidden_rows),
    );
    scene.hide_rows(hidden_rows, above);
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
    html! {
        <div class={classes!("slot-scroller", (hidden_rows > 0).then_some("with-more-rows"))} ref={scroller} {onscroll} {onkeydown} tabindex="0" role="group"
            aria-label="Slot grid. Enter picks a cell, and the arrow keys move on from it.">
            <div>{ widgets::picture(page, (*shape).clone()) }</div>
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
