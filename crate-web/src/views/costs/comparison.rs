//! The figures of two branches, side by side.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use stopsign_app::model::Model;
use stopsign_costs::{Replay, Row, Stats};
use stopsign_world::text::harmless;
use stopsign_world::time::{Span, Step};
use yew::platform::{spawn_local, time::sleep};
use yew::prelude::*;

use super::edition::Edition;
use crate::views::Page;

const SLICE_STEPS: Step = 20_000;

/// Of the whole of the current branch. They take a replay, which leaves the page free between slices.
#[hook]
fn use_stats(model: &Model) -> Option<Rc<Stats>> {
    let history = model.shown_history().clone();
    let (replay, stats) = (use_mut_ref(|| Replay::new(&history)), use_state(|| None));
    let show = stats.setter();
    use_effect_with(Edition::of(model), move |_| {
        if !replay.borrow_mut().follow(&history) {
            show.set(None);
        }
        let is_wanted = Rc::new(Cell::new(true));
        let is_still_wanted = is_wanted.clone();
        spawn_local(async move {
            while is_still_wanted.get() {
                if replay.borrow_mut().work(SLICE_STEPS) {
                    return show.set(Some(Rc::new(replay.borrow_mut().stats())));
                }
                sleep(Duration::ZERO).await;
            }
        });
        move || is_wanted.set(false)
    });
    (*stats).clone()
}

#[function_component]
pub fn CostComparison(page: &Page) -> Html {
    let other = page.model.other_half();
    let mut halves = [&*page.model, &other];
    if page.model.compared().is_some_and(|other| other.is_on_left) {
        halves.reverse();
    }
    let shows_details = use_state(|| false);
    let (left, right) = (use_stats(halves[0]), use_stats(halves[1]));
    let cell = |Row { value, detail, .. }: Row, differs: bool| {
        html! {
            <td>
                <span class={differs.then_some("differs")}>{value}</span>
                if *shows_details && !detail.is_empty() { {" "}<small>{detail}</small> }
            </td>
        }
    };
    let row = |(left, right): (Row, Row)| {
        let differs = left.value != right.value;
        html! { <tr><th scope="row">{left.name}</th>{ cell(left, differs) }{ cell(right, differs) }</tr> }
    };
    let rows = |left: &Stats, right: &Stats| {
        let right_alone = right.counts.kinds().filter(|&kind| left.counts.sent(kind) == 0);
        let kinds = left.counts.kinds().chain(right_alone).filter(|_| *shows_details);
        let kinds = kinds.map(|kind| (left.row_of(kind), right.row_of(kind)));
        html! {
            <>
                <tbody>{ for left.rows().into_iter().zip(right.rows()).map(row) }</tbody>
                <tbody class="kinds">{ for kinds.map(row) }</tbody>
            </>
        }
    };
    let heading = |model: &Model| {
        let time = model.shown_history().end().now();
        html! { <th scope="col">{harmless(&model.session().branch().name)}{" "}<small>{format!("in {}", Span(time))}</small></th> }
    };
    let (toggle, is_open) = (shows_details.setter(), *shows_details);
    html! {
        <section class="card costs" aria-label="Costs">
            <div class="card-head">
                <h2>{"What each branch cost"}</h2>
                <button type="button" class="small" aria-expanded={is_open.to_string()} onclick={move |_| toggle.set(!is_open)}>{if is_open { "Less" } else { "More" }}</button>
            </div>
            if let Some((left, right)) = left.zip(right) {
                <table>
                    <thead><tr><td></td>{ for halves.map(heading) }</tr></thead>
                    { rows(&left, &right) }
                </table>
            } else {
                <p class="hint">{"Counting…"}</p>
            }
        </section>
    }
}
