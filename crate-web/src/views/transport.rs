//! The controls of time.

use stopsign_app::model::{Change, Form, Message, Move, SPEEDS, Show};
use stopsign_world::time::{Step, clock};
use stopsign_world::world::World;
use yew::prelude::*;

use super::costs::has_plot;
use super::timeline::Timeline;
use super::widgets::{select, value_of};
use super::{Page, part};
use crate::browser::measure::prefers_stillness;

/// Not `disabled`, which would lose the focus, and with it the keys, at either end of the run.
fn button(
    page: &Page,
    class: &'static str,
    label: &'static str,
    is_on: bool,
    message: Message,
) -> Html {
    let repeats = (!matches!(message, Message::Move(Move::TogglePlay))).then_some("");
    html! {
        <button type="button" {class} title={label} data-repeats={repeats} aria-disabled={(!is_on).then_some("true")} onclick={is_on.then(|| page.on(message))}>
            <span>{label}</span>
        </button>
    }
}

pub fn back_play_step(page: &Page, can_step: bool) -> Html {
    let model = &page.model;
    let (play_class, play_label) = if model.playback().is_playing() {
        ("primary pause", "Pause")
    } else {
        ("primary play", "Play")
    };
    let (step_label, step) = match model.goes_by_sentence() {
        true => ("Next", Move::Advance { instantly: prefers_stillness() }),
        false => ("Step", Move::Forward),
    };
    html! {
        <>
            { button(page, "back", "Back", model.timeline_step() > 0, Move::Back.into()) }
            { button(page, play_class, play_label, can_step || model.can_step(), Move::TogglePlay.into()) }
            { button(page, "forward", step_label, can_step, step.into()) }
        </>
    }
}

/// The timeline and the clock show `page`, and the buttons `worded`.
pub fn transport(page: &Page, worded: &Page) -> Html {
    let model = &page.model;
    let reading = |step: Step, world: &World| {
        let time = if model.trace().is_some() { String::new() } else { clock(world.now()) + " s" };
        [format!("step {step} of {}", model.last_step()), time]
    };
    html! {
        <section class={classes!("card", "transport", has_plot(model).then_some("plotted"))} aria-label="Playback">
            { part(worded, moves) }
            <Timeline ..page.clone() />
            <p class="clock" data-widest={reading(model.last_step(), model.shown_history().end()).concat()}>
                <span>{ for reading(model.timeline_step(), model.world()).map(|piece| html! { <span>{piece}</span> }) }</span>
            </p>
            if model.trace().is_none() { { part(worded, history) } }
        </section>
    }
}

fn moves(page: &Page) -> Html {
    let model = &page.model;
    let speeds = SPEEDS.iter().map(|speed| (speed.to_string(), format!("{speed}×")));
    let set_speed = page
        .send
        .reform(|event: Event| Show::Speed(value_of(&event).parse().unwrap_or(1.0)).into());
    html! {
        <div class="buttons moves">
            { button(page, "reset", "Reset", model.timeline_step() > 0, Move::Seek(0).into()) }
            { back_play_step(page, model.can_step()) }
            { select("Speed", speeds, Some(model.playback().speed().to_string()), set_speed) }
        </div>
    }
}

fn history(page: &Page) -> Html {
    let session = page.model.session();
    let form = |label: &str, form| page.form_toggle("small", label, form);
    html! {
        <div class="buttons history">
            { form("Run until", Form::RunUntil) }
            if session.branches().len() > 1 { { form(&format!("Branches · {}", session.branches().len()), Form::Branches) } }
            if session.can_redo() { { button(page, "small", "Redo", true, Change::Redo.into()) } }
            if session.can_undo() || session.can_redo() { { button(page, "small", "Undo", session.can_undo(), Change::Undo.into()) } }
        </div>
    }
}
