//! The space-time diagram, with its filters.

use std::rc::Rc;

use stopsign_core::NodeId;
use stopsign_sim::envelope::Kind;
use stopsign_sim::picture::{
    SEQUENCE_HEAD_HEIGHT, SEQUENCE_ROW_HEIGHT, SequenceFilter, SequenceScene, draw_sequence,
    sequence_steps,
};
use stopsign_sim::selection::Selection;
use strum::VariantArray;
use yew::prelude::*;

use super::{Page, widgets};
use crate::browser::measure::{Axis, use_scroll, use_size};
use crate::forms::fields::{select, value_of};

/// Browsers cannot scroll much further than this.
const MOST_PIXELS: f32 = 8_000_000.0;

/// Compares by identity, and keeps the thing alive so that its address stays its own.
struct Same<T>(Rc<T>);

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[function_component]
pub fn Sequence(page: &Page) -> Html {
    let (model, scroller) = (&page.model, use_node_ref());
    let size = use_size(&scroller);
    let chosen = use_state(SequenceFilter::default);
    let past_of = chosen.past_of.filter(|&step| step <= model.last_step());
    let filter = SequenceFilter { quiet: model.shows_quiet, past_of, ..(*chosen).clone() };
    let (history, trace) =
        (model.session.history(), model.trace.as_ref().map(|trace| &trace.history));
    let all = use_memo(
        (Same(history.clone()), trace.cloned().map(Same), filter.clone()),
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
    let picked = match model.selection {
        Some(Selection::Step(step)) => Some(step),
        _ => None,
    };
    // While an explanation points at steps, they alone are lit.
    let selection = model.selection.filter(|_| model.lit.is_empty());
    // Each row can cost a replay.
    let svg = use_memo(
        (Same(all.clone()), model.step(), window, model.lit.clone(), selection, size),
        |(_, step, window, lit, selection, size)| {
            let mut scene = match trace {
                Some(trace) => trace.sequence_scene(*step, steps, window.clone()),
                None => SequenceScene::of(history, model.world(), steps, window.clone(), lit),
            };
            if let Some(selection) = *selection {
                scene.light(selection, trace.is_none().then_some((&**history, model.world())));
            }
            AttrValue::from(size.map(|size| draw_sequence(&scene, size)).unwrap_or_default())
        },
    );

    let change = |edit: fn(&mut SequenceFilter, &str)| {
        let chosen = chosen.clone();
        Callback::from(move |event: Event| {
            let mut filter = (*chosen).clone();
            edit(&mut filter, &value_of(&event));
            chosen.set(filter);
        })
    };
    let any = |label: &str| [(String::new(), label.to_owned())].into_iter();
    let nodes = any("All nodes").chain(
        model.cluster_scene().nodes.into_iter().map(|it| (it.id.0.to_string(), it.id.to_string())),
    );
    let kinds = any("All kinds")
        .chain(Kind::VARIANTS.iter().map(|kind| (kind.to_string(), kind.to_string())));
    let target = picked.unwrap_or(model.step());
    let toggle_past = {
        let (chosen, filter) = (chosen.clone(), filter.clone());
        move |_| chosen.set(SequenceFilter { past_of: past_of.xor(Some(target)), ..filter.clone() })
    };
    html! {
        <>
            <div class="filters">
                { select("Filter by node", nodes, filter.node.map(|id| id.0.to_string()), change(|filter, value| filter.node = value.parse().ok().map(NodeId))) }
                { select("Filter by kind", kinds, filter.kind.map(|kind| kind.to_string()), change(|filter, value| {
                    filter.kind = Kind::VARIANTS.iter().copied().find(|kind| kind.to_string() == value);
                })) }
                <input type="number" min="1" placeholder="Any slot" aria-label="Filter by slot"
                    oninput={change(|filter, value| filter.slot = value.parse().ok()).reform(Event::from)} />
                <label class="tick">
                    <input type="checkbox" checked={past_of.is_some()} onchange={toggle_past} />
                    {format!("Only the causal past of step {}", past_of.unwrap_or(target))}
                </label>
            </div>
            <div class="frame sequence-scroller" ref={scroller} {onscroll} tabindex="0" role="group" aria-label="Sequence diagram">
                <div style={format!("height: calc(100% + {}px)", (hidden as f32 * unit) as u32)}>
                    { widgets::picture(page, (*svg).clone()) }
                </div>
            </div>
        </>
    }
}
