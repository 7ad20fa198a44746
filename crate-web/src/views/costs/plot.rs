//! Each call's wait, and the times without a write, above the timeline.

use std::collections::BTreeMap;
use std::fmt::Write;

use stopsign_app::model::{Message, Model, Move};
use stopsign_costs::{Band, Dot, Plot};
use stopsign_pictures::picture::Hue;
use stopsign_world::time::{Millis, Span, clock};
use yew::prelude::*;

use crate::views::widgets::Same;

/// With fewer pixels of width than this for each dot, they are drawn smaller.
const DENSE_SPACING: f32 = 4.0;

/// With no calls, or with the clock standing, there is nothing to plot.
pub fn has_plot(model: &Model) -> bool {
    let end = model.shown_history().end();
    end.catalog().calls().len() > 0 && end.now() > 0
}

pub fn summary(plot: &Plot) -> Html {
    let [calls, gap] = plot.service.summary();
    html! { <p class="cost-summary"><span>{calls}</span>{" "}<span>{gap}</span></p> }
}

#[derive(PartialEq, Properties)]
pub struct CostPlotProps {
    pub plot: Same<Plot>,
    pub send: Callback<Message>,
}

#[function_component]
pub fn CostPlot(CostPlotProps { plot: Same(plot), send }: &CostPlotProps) -> Html {
    let line = |&(wait, height): &(Millis, f32)| {
        html! { <div class="level" ~style={format!("bottom: {}%", (height * 100.0) as u32)}><span>{Span(wait).to_string()}</span></div> }
    };
    let band =
        |Band { left, right, .. }: &Band| format!("M{} 0H{}V100H{0}Z", *left as u32, *right as u32);
    let label = |Band { gap, label, .. }: &Band| {
        let ((left, text), step) = (label.as_ref()?, gap.first_step);
        let name = format!("{text}, from {} s. Go there", clock(gap.start));
        let onclick = send.reform(move |_| Move::Seek(step).into());
        Some(
            html! { <button type="button" class="outage" ~style={format!("left: {}px", *left as u32)} aria-label={name} {onclick}>{text}</button> },
        )
    };
    // The drawing is stretched to the height that the styles give it, and its strokes are not.
    let view = format!("0 0 {} 100", plot.width.max(1.0));
    let is_dense = plot.dots.len() as f32 * DENSE_SPACING > plot.width;
    html! {
        <div class={classes!("cost-plot", is_dense.then_some("dense"))}>
            <div role="img" aria-label={plot.description()}>
                <svg class="bands" viewBox={view.clone()} preserveAspectRatio="none">
                    <path d={String::from_iter(plot.bands.iter().map(band))} />
                </svg>
                <div class="waits">
                    { for plot.grid.iter().map(line) }
                    <svg viewBox={view} preserveAspectRatio="none">{ dots(&plot.dots) }</svg>
                </div>
                <div class="configurations" ~style={stripes(plot)}></div>
            </div>
            { for plot.bands.iter().filter_map(label) }
        </div>
    }
}

/// One path for each colour, however many calls there are.
fn dots(dots: &[Dot]) -> Html {
    let mut paths = BTreeMap::<_, String>::new();
    for dot in dots {
        let class = dot.epoch_index.map_or("unanswered", |index| Hue(Some(index)).class());
        let y = 100 - (dot.height * 100.0) as u32;
        _ = write!(paths.entry(class).or_default(), "M{} {y}h.01", dot.x as u32);
    }
    let holes = paths.get("unanswered").map(|path| ("hole", path.clone()));
    paths.into_iter().chain(holes).map(|(class, d)| html! { <path {class} {d} /> }).collect()
}

/// The track, in the colour of each configuration from where it starts.
fn stripes(plot: &Plot) -> String {
    let ends = plot.epochs.iter().skip(1).map(|&(x, _)| x).chain([plot.width]);
    let stripe = |(&(_, index), end): (&(f32, usize), f32)| {
        format!(", var(--{}) 0 {}px", Hue(Some(index)).class(), end.ceil() as u32)
    };
    let stripes = String::from_iter(plot.epochs.iter().zip(ends).map(stripe));
    format!("background: linear-gradient(90deg{stripes})")
}
