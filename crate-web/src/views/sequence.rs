//! The space-time diagram.

use std::rc::Rc;

use stopsign_pictures::picture::{
    SEQUENCE_HEAD_HEIGHT, SEQUENCE_ROW_HEIGHT, SequenceFilter, SequenceScene, draw_sequence,
    update_sequence_steps,
};
use stopsign_scenario::history::History;
use stopsign_world::time::Step;
use yew::prelude::*;

use super::Page;
use super::widgets::{self, Same};
use crate::browser::measure::{Axis, use_scroll, use_size};

/// Browsers cannot scroll much further than this.
const MOST_PIXELS: f32 = 8_000_000.0;

type Source = (Same<History>, SequenceFilter);

/// The steps that have rows.
#[derive(Default)]
struct Rows {
    source: Option<Source>,
    steps: Vec<Step>,
    revision: u32,
}

impl Rows {
    fn update(&mut self, source: Source) {
        let (Same(history), filter) = &source;
        let first_stale = match &self.source {
            Some(earlier) if *earlier == source => return,
            Some((Same(earlier), same)) if same == filter => history.parts_from(earlier),
            _ => 0,
        };
        update_sequence_steps(&mut self.steps, first_stale, history, filter);
        (self.source, self.revision) = (Some(source), self.revision + 1);
    }
}

#[function_component]
pub fn Sequence(page: &Page) -> Html {
    let (model, scroller) = (&page.model, use_node_ref());
    let size = use_size(&scroller);
    let filter = model.sequence_filter();
    let (history, world) = (model.shown_history(), model.shown());
    let found = use_mut_ref(Rows::default);
    let mut found = found.borrow_mut();
    found.update((Same(history.clone()), filter));
    let all = &found.steps;
    let steps = &all[..all.partition_point(|&step| step <= model.step())];

    let height = size.map_or(0.0, |size| size.height) - SEQUENCE_HEAD_HEIGHT;
    // The last rows are left for the envelopes still in flight.
    let rows = ((height / SEQUENCE_ROW_HEIGHT) as usize).max(4) - 2;
    let hidden = steps.len().saturating_sub(rows);
    let unit = SEQUENCE_ROW_HEIGHT.min(MOST_PIXELS / hidden.max(1) as f32);
    let (first, onscroll) =
        use_scroll(&scroller, Axis::Down, unit, hidden, (model.step(), hidden), |_| hidden);
    let window = first.min(hidden)..steps.len().min(first.min(hidden) + rows);
    // While an explanation points at steps, they alone are lit.
    let selection = model.selection().filter(|_| model.focus().lit().is_empty());
    // Each row can cost a replay.
    let shape = use_memo(
        (found.revision, model.step(), window, model.focus().lit().clone(), selection, size),
        |(_, _, window, lit, selection, size)| {
            let mut scene = SequenceScene::of(history, world, steps, window.clone(), lit);
            scene.hide(model.layout().hidden(), world);
            if let Some(selection) = *selection {
                scene.light(selection, history, world);
            }
            size.map(|size| Rc::new(draw_sequence(&scene, size)))
        },
    );

    html! {
            <div class="frame sequence-scroller" ref={scroller} {onscroll} tabindex="0" role="group" aria-label="Sequence diagram">
                <div>{ widgets::picture(page, (*shape).clone()) }</div>
            </div>
    }
}
