//! Proposing a stop sign.

use std::rc::Rc;

use stopsign_app::advice::{self, EditedStopSign};
use stopsign_app::model::Change;
use stopsign_world::action::{Action, Reconfiguration};
use stopsign_world::configuration::Mode;
use yew::prelude::*;

use super::fields::{self, Fields, input, on_submit, ticks};
use crate::views::Page;

/// A number that is unreadable is left out, so that the ticks still count.
fn read(fields: &Fields, current_mode: Mode) -> Reconfiguration {
    let voters = fields.ids("voters");
    Reconfiguration {
        learners: fields.ids("learners").into_iter().filter(|id| !voters.contains(id)).collect(),
        configuration: fields.number("configuration").unwrap_or_default(),
        mode: Some(fields.mode()).filter(|&mode| mode != current_mode),
        quorums: fields.quorums(voters.len()).unwrap_or_default(),
        metadata: fields.text("metadata").into(),
        voters,
    }
}

#[function_component]
pub fn StopSign(page: &Page) -> Html {
    let world = page.model.world();
    let current = world.current_configuration();
    let edited = use_state(|| None);
    let next = advice::stop_sign(world, edited.as_ref());
    let (mode, model, set_edited) = (current.mode, page.model.clone(), edited.setter());
    let oninput = move |event: InputEvent| {
        if let Some(fields) = Fields::of(&event) {
            set_edited.set(Some(EditedStopSign::new(model.world(), read(&fields, mode))));
        }
    };
    let onsubmit = on_submit(page, move |fields| {
        let next = read(fields, mode);
        let (configuration, quorums) =
            (fields.number("configuration")?, fields.quorums(next.voters.len())?);
        let next = Reconfiguration { configuration, quorums, ..next };
        Ok(Change::Act(Action::Reconfigure { at: fields.id("at"), next: Rc::new(next) }).into())
    });

    let newcomers = advice::newcomers(world, &next);
    let machines = || {
        let known =
            world.machines().map(|machine| (machine.id, if machine.is_up { "" } else { "down" }));
        known.chain(newcomers.iter().map(|&id| (id, "new")))
    };
    let has_core = world.guest().is_none();
    let warning = advice::warning_about(world, &next);
    html! {
        <form {onsubmit} {oninput}>
            { ticks(world.names(), "Voters of the next configuration", "voters", machines(), &next.voters) }
            { fields::machine(world, "Proposed at", "at", advice::proposer(world, page.model.selection())) }
            { input("Configuration id", "configuration", "number", &(u64::from(current.id) + 1).to_string()) }
            { input("Metadata", "metadata", "text", "none") }
            <details>
                <summary>{if has_core { "Learners, mode and quorums" } else { "Learners" }}</summary>
                { ticks(world.names(), "Learners", "learners", machines().filter(|(id, _)| !next.voters.contains(id)), &next.learners) }
                if has_core {
                    { fields::mode(next.mode.unwrap_or(mode)) }
                    { fields::quorums() }
                }
            </details>
            if let Some(warning) = &warning { <p class="callout" role="alert">{warning.clone()}</p> }
            <button class="primary danger">{ if warning.is_some() { "Propose it anyway" } else { "Propose it" } }</button>
        </form>
    }
}
