//! The space-time diagram.

use stopsign_sim::picture::{
    SEQUENCE_HEAD_HEIGHT, SEQUENCE_ROW_HEIGHT, SequenceScene, draw_sequence, sequence_steps,
};
use yew::prelude::*;

use super::Page;
use super::widgets::{self, Same};
use crate::browser::measure::{Axis, use_scroll, use_size};

/// Browsers cannot scroll much further than this.
const MOST_PIXELS: f32 = 8_000_000.0;

#[function_component]
pub fn Sequence(page: &Page) -> Html {
    let (model, scroller) = (&page.model, use_node_ref());
    let size = use_size(&scroller);
    let filter = model.sequence_filter();
    let (history, trace) = (model.session.history(), model.trace.as_ref());
    let all = use_memo(
        (Same(history.clone()), trace.map(|trace| Same(trace.history().clone())), filter),
        |(.., filter)| {
            trace.map_or_else(
                || sequence_steps(history, filter),
                |trace| trace.sequence_steps(filter),
            )
        },
    );
    let steps = &all[..all.partition_point(|&step| step <= model.step())];

    let height = size.map_or(0.0, |size| size.height) - SEQUENCE_HEAD_HEIGHT;
    // The last rows are left for the envelopes still in flight.
    let rows = ((height / SEQUENCE_ROW_HEIGHT) as usize).max(4) - 2;
    let hidden = steps.len().saturating_sub(rows);
    let unit = SEQUENCE_ROW_HEIGHT.min(MOST_PIXELS / hidden.max(1) as f32);
    let (first, onscroll) =
        use_scroll(&scroller, Axis::Down, unit, (model.step(), hidden), |_| hidden);
    let window = first.min(hidden)..steps.len().min(first.min(hidden) + rows);
    // While an explanation points at steps, they alone are lit.
    let selection = model.selection.filter(|_| model.lit.is_empty());
    // Each row can cost a replay.
    let svg = use_memo(
        (Same(all.clone()), model.step(), window, model.lit.clone(), selection, size),
        |(_, _, window, lit, selection, size)| {
            let mut scene = match trace {
                Some(trace) => trace.sequence_scene(steps, window.clone()),
                None => SequenceScene::of(history, model.world(), steps, window.clone(), lit),
            };
            if let Some(selection) = *selection {
                scene.light(selection, trace.is_none().then_some((&**history, model.world())));
            }
            AttrValue::from(size.map(|size| draw_sequence(&scene, size)).unwrap_or_default())
        },
    );

    html! {
            <div class="frame sequence-scroller" ref={scroller} {onscroll} tabindex="0" role="group" aria-label="Sequence diagram">
                <div ~style={format!("height: calc(100% + {}px)", (hidden as f32 * unit) as u32)}>
                    { widgets::picture(page, (*svg).clone()) }
                </div>
            </div>
    }
}
