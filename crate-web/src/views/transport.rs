//! The controls of time.

use yew::prelude::*;

use super::timeline::Timeline;
use super::{Page, widgets};
use crate::forms::fields::{select, value_of};
use crate::model::{Form, Message, SPEEDS};

pub fn transport(page: &Page) -> Html {
    let model = &page.model;
    let (session, is_trace) = (&model.session, model.trace.is_some());
    let button = |class: &'static str, label: &'static str, enabled: bool, message| {
        html! { <button type="button" {class} disabled={!enabled} onclick={page.on(message)}>{label}</button> }
    };
    let form = |label: &str, form| {
        page.toggle("small", label, model.form == Some(form), Message::ShowForm(Some(form)))
    };
    let can_go_on = !is_trace || model.step() < model.last_step();
    let (play_class, play_label) =
        if model.playing.is_some() { ("primary pause", "Pause") } else { ("primary play", "Play") };
    let speeds = SPEEDS.iter().map(|speed| (speed.to_string(), format!("{speed}×")));
    let set_speed =
        page.send.reform(|event: Event| Message::SetSpeed(value_of(&event).parse().unwrap_or(1.0)));
    html! {
        <section class="card transport" aria-label="Playback">
            <div class="buttons">
                { button("", "Reset", model.step() > 0, Message::Seek(0)) }
                { button("back", "Back", model.step() > 0, Message::Back) }
                { button(play_class, play_label, can_go_on, Message::TogglePlay) }
                { button("forward", "Step", can_go_on, Message::Forward) }
                { select("Speed", speeds, Some(model.speed.to_string()), set_speed) }
            </div>
            <Timeline ..page.clone() />
            <p class="clock">
                <span>{format!("step {} of {}", model.step(), model.last_step())}</span>
                if !is_trace { <span>{widgets::clock(model.world().now())}</span> }
            </p>
            if !is_trace {
                <div class="buttons">
                    { form("Run until", Form::RunUntil) }
                    { form(&format!("Branches · {}", session.branches().len()), Form::Branches) }
                    { button("small", "Undo", session.can_undo(), Message::Undo) }
                    if session.can_redo() { { button("small", "Redo", true, Message::Redo) } }
                </div>
            }
        </section>
    }
}
