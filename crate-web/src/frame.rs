//! The whole page: which parts it has, in a lesson and live. The style sheets place them.

use std::rc::Rc;

use stopsign_app::model::Model;
use stopsign_world::setup::Topic;
use yew::prelude::*;

use crate::browser::files;
use crate::panels::{self, card};
use crate::views::header::Header;
use crate::views::{Algorithm, Page, code, headline, lesson, part, stage, transport};

/// The pictures and the timeline show `page`. All else shows `worded`, which in a rush is a little behind.
pub fn frame(page: &Page, worded: &Page) -> Html {
    let send = page.send.clone();
    let ondrop = move |event: DragEvent| {
        let dropped = event
            .data_transfer()
            .and_then(|transfer| transfer.files())
            .filter(|files| files.length() > 0);
        if dropped.is_some() {
            event.prevent_default();
            files::open_first(dropped, send.clone());
        }
    };
    let model = &worded.model;
    let is_behind = !Rc::ptr_eq(&page.model, model);
    let has_task = lesson::has_task(model);
    let has_side = shows_algorithm(model) || has_task || panels::has_side(model);
    // Not left to `:has()`, which the browser would work out again on every change to the page.
    let class = classes!(
        "page",
        model.layout().is_presenting().then_some("presenting"),
        model.study().map(|_| "in-lesson"),
        model.needs_controls().then_some("with-controls"),
        has_task.then_some("with-task"),
        has_side.then_some("with-side"),
        code::classes(model),
    );
    html! {
        <div {class} {ondrop} ondragover={|event: DragEvent| event.prevent_default()}>
            <Header ..worded.clone() />
            { part(worded, code::pane) }
            <main tabindex="-1" aria-busy={is_behind.then_some("true")}>
                { part(worded, headline::headline_and_problem) }
                { stage::stage(page, worded, card::CARDS) }
                { part(worded, side) }
                { part(worded, navigation) }
                if model.needs_controls() { { transport::transport(page, worded) } }
            </main>
        </div>
    }
}

/// A sentence that asks nothing has the algorithm beside it, until the reader opens the dock.
fn shows_algorithm(model: &Model) -> bool {
    model.study().is_some()
        && model.shows(Topic::Algorithm)
        && !lesson::has_task(model)
        && !panels::has_side(model)
}

fn side(page: &Page) -> Html {
    let shrink = html! { if !page.model.is_homework() { <panels::ShrinkRun ..page.clone() /> } };
    html! {
        <div class="side">
            { lesson::task(page).unwrap_or_default() }
            if shows_algorithm(&page.model) { <Algorithm ..page.clone() /> }
            <panels::Side page={page.clone()} above_checks={shrink} />
        </div>
    }
}

fn navigation(page: &Page) -> Html {
    lesson::navigation(page, lesson::next_in_course(page)).unwrap_or_default()
}
