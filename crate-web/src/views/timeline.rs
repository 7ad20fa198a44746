//! The scrubber, with the marked moments and the places where branches part.

use std::rc::Rc;

use stopsign_app::model::{Branching, Message, Move, Study};
use stopsign_costs::{Axis, MARK_WIDTH, Plot, TimelineMark};
use stopsign_scenario::history::Moment;
use stopsign_world::text::harmless;
use web_sys::Element;
use yew::prelude::*;

use super::Page;
use super::costs::{self, CostPlot, Edition};
use super::widgets::{self, Same};
use crate::browser::measure::use_size;

/// Past each end, so that the thumb can be taken there.
const SCRUBBER_MARGIN: f32 = 9.0;

#[function_component]
pub fn Timeline(page: &Page) -> Html {
    let (model, frame) = (&page.model, use_node_ref());
    let width = use_size(&frame).map_or(0.0, |size| size.width);
    let (history, last) = (model.shown_history(), model.last_step());
    let axis = Axis::new(history, last, width);
    let left = |step| format!("left: {}px", axis.x_of(step) as u32);
    let shown = use_memo((Same(history.clone()), width, last), |_| {
        let marks = TimelineMark::all_along(axis).into_iter();
        Vec::from_iter(marks.map(|mark| (axis.x_of(mark.step), mark)))
    });
    let plot =
        use_memo((Edition::of(model), width, costs::has_plot(model)), |&(_, _, has_plot)| {
            has_plot.then(|| Rc::new(Plot::of(axis)))
        });
    let thumb = axis.x_of(model.timeline_step());
    let covered = shown.iter().map(|(x, _)| (x - thumb).abs() < MARK_WIDTH).collect::<Vec<_>>();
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
                <div class="track"><div ~style={format!("width: {}px", thumb as u32)}></div></div>
                // Apart, or a change in their number would replace the slider in the middle of a drag.
                <Marks placed={Same(shown)} {covered} send={page.send.clone()} />
                {fork}
            </div>
            if let Some(plot) = plot.as_ref().as_ref().filter(|_| !keeps_suspense) { { costs::summary(plot) } }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct MarksProps {
    /// Each with how far along it is.
    placed: Same<Vec<(f32, TimelineMark)>>,
    /// For each, whether it lies under the thumb.
    covered: Vec<bool>,
    send: Callback<Message>,
}

/// A component of its own, since most steps leave it as it is.
#[function_component]
fn Marks(MarksProps { placed: Same(placed), covered, send }: &MarksProps) -> Html {
    let mark = |((x, mark), is_covered): (&(f32, TimelineMark), &bool)| {
        let &TimelineMark { step, moment, ref name, label_shift } = mark;
        let class = classes!(
            "mark",
            (moment >= Moment::StopProposed).then_some("red"),
            (moment == Moment::Sealed).then_some("sealed"),
            is_covered.then_some("under-thumb")
        );
        let title = format!("Go to step {step}: {name}");
        let onclick = send.reform(move |_| Move::Seek(step).into());
        html! {
            <button type="button" {class} ~style={format!("left: {}px", *x as u32)} aria-label={title.clone()} {title} {onclick}>
                if let Some(shift) = label_shift { <span ~style={format!("margin-left: {}px", shift as i32)}>{name}</span> }
            </button>
        }
    };
    html! { <div>{ for placed.iter().zip(covered).map(mark) }</div> }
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
