//! The whole page: where each part stands.

use stopsign_app::viewpoint::View;
use stopsign_words::lesson::BeatKind;
use yew::prelude::*;

use crate::browser::files;
use crate::panels;
use crate::views::{Page, header, headline, lesson, stage, transport};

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
    // Not left to `:has()`, which the browser would work out again on every change to the page.
    let model = &page.model;
    let asks = model.study().is_some_and(|study| study.current().kind != BeatKind::Say);
    let class = classes!(
        "page",
        model.layout().is_presenting().then_some("presenting"),
        model.study().map(|_| "in-lesson"),
        asks.then_some("asking"),
        model.layout().form().map(|_| "with-form"),
        (model.layout().view() == View::Sequence).then_some("in-sequence"),
    );
    html! {
        <div {class} {ondrop} ondragover={|event: DragEvent| event.prevent_default()}>
            { header::header(page) }
            <main>
                { headline::headline_and_problem(page) }
                { lesson::lesson(page, lesson::next_in_course(page)).unwrap_or_default() }
                { transport::transport(page) }
                { stage::stage(page) }
                { panels::side(page, html! { <panels::ShrinkRun ..page.clone() /> }) }
            </main>
        </div>
    }
}
