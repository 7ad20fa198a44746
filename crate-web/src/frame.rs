//! The whole page: which parts it has, in a lesson and live. The style sheets place them.

use stopsign_world::setup::Topic;
use yew::prelude::*;

use crate::browser::files;
use crate::panels::{self, card};
use crate::views::{Algorithm, Page, code, header::Header, headline, lesson, stage, transport};

pub fn frame(page: &Page) -> Html {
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
    let model = &page.model;
    let task = lesson::task(page);
    // A sentence that asks nothing has the algorithm beside it, until the reader opens the dock.
    let shows_algorithm = model.study().is_some()
        && model.shows(Topic::Algorithm)
        && task.is_none()
        && !panels::has_side(model);
    let has_side = shows_algorithm || task.is_some() || panels::has_side(model);
    // Not left to `:has()`, which the browser would work out again on every change to the page.
    let class = classes!(
        "page",
        model.layout().is_presenting().then_some("presenting"),
        model.study().map(|_| "in-lesson"),
        model.needs_controls().then_some("with-controls"),
        task.is_some().then_some("with-task"),
        has_side.then_some("with-side"),
        code::classes(model),
    );
    html! {
        <div {class} {ondrop} ondragover={|event: DragEvent| event.prevent_default()}>
            <Header ..page.clone() />
            { code::pane(page) }
            <main tabindex="-1">
                { headline::headline_and_problem(page) }
                { stage::stage(page, card::CARDS) }
                <div class="side">
                    { task.unwrap_or_default() }
                    if shows_algorithm { <Algorithm ..page.clone() /> }
                    <panels::Side page={page.clone()} above_checks={html! { if !model.is_homework() { <panels::ShrinkRun ..page.clone() /> } }} />
                </div>
                { lesson::navigation(page, lesson::next_in_course(page)).unwrap_or_default() }
                if model.needs_controls() { { transport::transport(page) } }
            </main>
        </div>
    }
}
