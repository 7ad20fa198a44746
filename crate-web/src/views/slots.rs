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

#[function_component]
pub fn Slots(page: &Page) -> Html {
    let (model, scroller, ruler) = (&page.model, use_node_ref(), use_node_ref());
    let size = use_size(&scroller);
    let layout = SlotsLayout::new(size.map_or(0.0, |size| size.width));
    let (last_slot, columns) = (SlotsScene::last_slot(model.shown()), layout.columns);
    let picked = match model.selection() {
        Some(Selection::Slot(slot, _)) => Some(slot.min(last_slot + MOST_VACANT_SLOTS)),
        _ => None,
    };
    let hidden = (last_slot.max(picked.unwrap_or(0)) as usize + 1).saturating_sub(columns);
    // Abandoned votes can lie far above the end of the log.
    let applied = model.shown().observer().log.highest_slot() as usize;
    let latest = applied.saturating_sub(columns / 2);
    let was_picked = use_mut_ref(|| None);
    let newly_picked = picked.filter(|_| was_picked.replace(picked) != picked);
    let cue = (model.step(), picked, columns, model.version().generation);
    let (first, onscroll) =
        use_scroll(&scroller, Axis::Across, layout.column_width, cue, |first| {
            let wanted = newly_picked
                .or(SlotsScene::slot_in_action(model.shown()))
                .map(|slot| slot as usize - 1);
            let out_of_sight = wanted.filter(|wanted| !(first..first + columns).contains(wanted));
            let leapt = !model.playback().has_moved_on() && wanted.is_none() && picked.is_none();
            out_of_sight
                .map_or(if leapt { latest } else { first }, |wanted| {
                    wanted.saturating_sub(columns / 2)
                })
                .min(hidden)
        });

    let first = first.min(hidden) as Slot + 1;
    let scene =
        SlotsScene::of(model.shown(), first..=first + columns as Slot - 1, model.selection());
    let rows: Vec<_> = scene.rows.iter().filter_map(|row| row.machine()).collect();
    let height = use_size(&ruler).map_or(0.0, |size| size.height);
    let shape = use_memo((scene, layout, height), |(scene, layout, height)| {
        draw_slots(scene, *layout, *height)
    });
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
    let width = format!("width: calc(100% + {}px)", (hidden as f32 * layout.column_width) as u32);
    html! {
        <div class="slot-scroller" ref={scroller} {onscroll} {onkeydown} tabindex="0" role="group"
            aria-label="Slot grid. Enter picks a cell, and the arrow keys move on from it.">
            // The style sheet says how much height the rows should share.
            <div class="ruler" ref={ruler}></div>
            <div ~style={width}>{ widgets::picture(page, size.map(|_| Rc::clone(&shape))) }</div>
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
