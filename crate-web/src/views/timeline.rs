//! The scrubber, with the marked moments and the places where branches part.

use std::rc::Rc;

use stopsign_app::model::{Branching, Move, Study};
use stopsign_costs::{Axis, Plot};
use stopsign_scenario::history::{History, Moment};
use stopsign_world::text::harmless;
use stopsign_world::time::Step;
use web_sys::Element;
use yew::prelude::*;

use super::Page;
use super::costs::{self, CostPlot, Edition};
use super::widgets::{self, Same};
use crate::browser::measure::use_size;

const MARK_WIDTH: f32 = 16.0;
/// Past each end, so that the thumb can be taken there.
const SCRUBBER_MARGIN: f32 = 9.0;
const LABEL_CHARACTER_WIDTH: f32 = 6.6;
/// Of a long run's moments, only so many are looked at for each mark.
const SAMPLE: usize = 32;

#[function_component]
pub fn Timeline(page: &Page) -> Html {
    let (model, frame) = (&page.model, use_node_ref());
    let width = use_size(&frame).map_or(0.0, |size| size.width);
    let (history, last) = (model.shown_history(), model.last_step());
    let axis = Axis::new(history, last, width);
    let left = |step| format!("left: {}px", axis.x_of(step) as u32);
    let shown = use_memo((Same(history.clone()), width, last), |_| spaced_marks(axis));
    let plot =
        use_memo((Edition::of(model), width, costs::has_plot(model)), |&(_, _, has_plot)| {
            has_plot.then(|| Rc::new(Plot::of(axis)))
        });
    let mark = |(step, moment, has_label): (Step, Moment, bool)| {
        let class = if moment >= Moment::StopProposed { "mark red" } else { "mark" };
        let is_covered = (axis.x_of(step) - axis.x_of(model.timeline_step())).abs() < MARK_WIDTH;
        let class = classes!(
            class,
            (moment == Moment::Sealed).then_some("sealed"),
            is_covered.then_some("under-thumb")
        );
        let name = format!("Go to {moment} at {step}");
        html! {
            <button type="button" {class} ~style={left(step)} aria-label={name.clone()} title={name} onclick={page.on(Move::Seek(step).into())}>
                if has_label { <span>{moment.to_string()}</span> }
            </button>
        }
    };
    let mut others = model
        .session()
        .branches()
        .iter()
        .enumerate()
        .filter(|(index, _)| *index != model.session().current_branch());
    let fork = others.next_back().filter(|_| model.trace().is_none()).map(|(index, branch)| {
        let parting = history.parts_from(&branch.history);
        let class = if axis.x_of(parting) > 0.6 * width { "fork late" } else { "fork" };
        html! {
            <button type="button" {class} ~style={left(parting)} onclick={page.on(Branching::Switch(index).into())}>
                {format!("branch: {}", harmless(&branch.name))}
            </button>
        }
    });
    let keeps_suspense =
        model.is_on_lesson() && model.study().is_some_and(Study::has_question_ahead);
    let oninput = page.send.reform(widgets::seek_to_slider);
    html! {
        <>
            <div class={classes!("timeline", keeps_suspense.then_some("suspense"))} ref={frame}>
                <div>
                    if let Some(plot) = &*plot {
                        <CostPlot plot={Same(plot.clone())} send={page.send.clone()} />
                        <div class="to-come" ~style={left(model.timeline_step())}></div>
                        { scrubber(page, width) }
                    }
                </div>
                <input type="range" aria-label="Timeline" min="0" max={last.to_string()} value={model.timeline_step().to_string()} {oninput} />
                <div class="track"><div ~style={format!("width: {}px", axis.x_of(model.timeline_step()) as u32)}></div></div>
                // Apart, or a change in their number would replace the slider in the middle of a drag.
                <div>{ for shown.iter().copied().map(mark) }</div>
                {fork}
            </div>
            if let Some(plot) = plot.as_ref().as_ref().filter(|_| !keeps_suspense) { { costs::summary(plot) } }
        </>
    }
}

/// Takes the pointer from the slider, which can only space its steps evenly.
fn scrubber(page: &Page, width: f32) -> Html {
    let model = page.model.clone();
    let seek = page.send.reform(move |x: i32| {
        let axis = Axis::new(model.shown_history(), model.last_step(), width);
        Move::Seek(axis.step_at(x as f32 - SCRUBBER_MARGIN)).into()
    });
    let onclick = seek.reform(|event: MouseEvent| event.offset_x());
    let onpointermove = move |event: PointerEvent| {
        if event.target_unchecked_into::<Element>().has_pointer_capture(event.pointer_id()) {
            seek.emit(event.offset_x());
        }
    };
    let onpointerdown = |event: PointerEvent| {
        if event.button() == 0 {
            _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
        }
    };
    let style = format!("margin: 0 -{SCRUBBER_MARGIN}px");
    html! { <div class="scrubber" ~style={style} {onclick} {onpointerdown} {onpointermove}></div> }
}

/// The marks that have room, in order, and whether their labels do.
fn spaced_marks(axis: Axis<'_>) -> Vec<(Step, Moment, bool)> {
    let mut marks = marks(axis.history(), axis.x_of(axis.history().steps()));
    // The weightiest get room first, and of one kind the earliest.
    marks.sort_by_key(|&(step, moment)| (std::cmp::Reverse(moment), step));
    let (mut dots, mut labels): (Vec<f32>, Vec<(f32, f32)>) = Default::default();
    let mut shown = Vec::new();
    for (step, moment) in marks {
        let x = axis.x_of(step);
        let reach = moment.to_string().len() as f32 * LABEL_CHARACTER_WIDTH / 2.0 + 3.0;
        if dots.iter().all(|other| (other - x).abs() >= MARK_WIDTH * 0.8) {
            let has_room =
                labels.iter().all(|(other, other_reach)| (other - x).abs() >= reach + other_reach);
            dots.push(x);
            labels.extend(has_room.then_some((x, reach)));
            shown.push((step, moment, has_room));
        }
    }
    shown.sort_unstable();
    shown
}

/// The weightiest moment in each stretch of the run that is one mark wide.
fn marks(history: &History, width: f32) -> Vec<(Step, Moment)> {
    let stretch =
        (history.steps() as f32 * MARK_WIDTH / 2.0 / width.max(1.0)).ceil().max(1.0) as Step;
    let weightiest = |start: Step| {
        let within = history.moments_after(start).take_while(|(step, _)| *step <= start + stretch);
        within.take(SAMPLE).min_by_key(|&(step, moment)| (std::cmp::Reverse(moment), step))
    };
    (0..history.steps()).step_by(stretch as usize).filter_map(weightiest).collect()
}
