//! The page's frame and its pictures.

mod cluster;
mod editor;
mod filters;
mod header;
pub mod headline;
pub mod lesson;
mod picture;
mod sequence;
mod slots;
pub mod stage;
mod timeline;
pub mod transport;
pub mod widgets;

use std::rc::Rc;

use stopsign_app::model::{Form, Message, Model, Show};
use stopsign_app::viewpoint::View;
use stopsign_words::lesson::BeatKind;
use yew::prelude::*;

use crate::browser::files;
use crate::panels;
pub use cluster::Cluster;
pub use sequence::Sequence;
pub use slots::Slots;

/// What every view gets: the model to show, and the way to ask.
#[derive(Clone, Properties)]
pub struct Page {
    pub model: Rc<Model>,
    pub send: Callback<Message>,
}

impl PartialEq for Page {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.model, &other.model)
    }
}

impl Page {
    /// A handler that sends `message`.
    pub fn on<Event: 'static>(&self, message: Message) -> Callback<Event> {
        self.send.reform(move |_| message.clone())
    }

    pub fn button(&self, class: &'static str, label: &str, message: Message) -> Html {
        html! { <button type="button" {class} onclick={self.on(message)}>{label.to_owned()}</button> }
    }

    pub fn form_toggle(&self, class: &'static str, label: &str, form: Form) -> Html {
        self.toggle(
            class,
            label,
            self.model.layout().form() == Some(form),
            Show::Form(Some(form)).into(),
        )
    }

    /// A button that is one of a set of choices.
    pub fn toggle(&self, class: &'static str, label: &str, is_on: bool, message: Message) -> Html {
        let pressed = if is_on { "true" } else { "false" };
        html! { <button type="button" {class} aria-pressed={pressed} onclick={self.on(message)}>{label.to_owned()}</button> }
    }
}

pub fn page(page: &Page) -> Html {
    let send = page.send.clone();
    let ondrop = move |event: DragEvent| {
        let dropped = event
            .data_transfer()
            .and_then(|transfer| transfer.files())
            .filter(|it| it.length() > 0);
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
                { headline::headline(page) }
                { lesson::lesson(page, lesson::next_in_course(page)) }
                { transport::transport(page) }
                { stage::stage(page) }
                { panels::side(page) }
            </main>
        </div>
    }
}
