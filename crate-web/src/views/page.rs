//! A view's hold on the page.

use std::rc::Rc;

use stopsign_app::model::{Form, Message, Model, Show};
use yew::prelude::*;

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

    /// A cross, which `name` stands for.
    pub fn close_button(&self, name: &'static str, message: Message) -> Html {
        html! { <button type="button" class="close" aria-label={name} title={name} onclick={self.on(message)}></button> }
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
