//! Proposing a stop sign.

use std::rc::Rc;

use stopsign_world::action::{Action, Reconfiguration};
use stopsign_world::configuration::Mode;
use yew::prelude::*;

use super::fields::{self, Fields, input, on_submit, ticks};
use crate::model::Message;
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
    let next = use_state(|| Reconfiguration {
        voters: current.voters().into(),
        learners: current.learners.clone(),
        ..Reconfiguration::default()
    });
    let (mode, set_next) = (current.mode, next.setter());
    let oninput = move |event: InputEvent| {
        if let Some(next) = Fields::of(&event).map(|fields| read(&fields, mode)) {
            set_next.set(next);
        }
    };
    let onsubmit = on_submit(page, move |fields| {
        let next = read(fields, mode);
        let (configuration, quorums) =
            (fields.number("configuration")?, fields.quorums(next.voters.len())?);
        let next = Reconfiguration { configuration, quorums, ..next };
        Ok(Message::Act(Action::Reconfigure { at: fields.id("at"), next: Rc::new(next) }))
    });

    // One new machine is always on offer beyond those that are ticked.
    let is_named = |id| next.voters.contains(&id) || next.learners.contains(&id);
    let newcomers = world
        .unused_ids()
        .enumerate()
        .filter(|&(_, id)| is_named(id))
        .last()
        .map_or(1, |(index, _)| index + 2);
    let machines = || {
        let known = world.machines().map(|it| (it.id, if it.is_up { "" } else { "down" }));
        known.chain(world.unused_ids().take(newcomers).map(|id| (id, "new")))
    };
    let warning = world.warning_about(&next);
    html! {
        <form {onsubmit} {oninput}>
            { ticks("Voters of the next configuration", "voters", machines(), &next.voters) }
            { fields::machine(page, "Proposed at", "at", world.likely_proposer()) }
            { input("Configuration id", "configuration", "number", &(u64::from(current.id) + 1).to_string()) }
            { input("Metadata", "metadata", "text", "none") }
            <details>
                <summary>{"Learners, mode and quorums"}</summary>
                { ticks("Learners", "learners", machines().filter(|(id, _)| !next.voters.contains(id)), &next.learners) }
                { fields::mode(next.mode.unwrap_or(mode)) }
                { fields::quorums() }
            </details>
            if let Some(warning) = &warning { <p class="callout" role="alert">{warning.clone()}</p> }
            <button class="primary danger">{ if warning.is_some() { "Propose it anyway" } else { "Propose it" } }</button>
        </form>
    }
}
