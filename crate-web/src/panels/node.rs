//! One machine: what can be done to it, and its memory beside its disk.

use stopsign_app::model::{Change, Form, Message, Show};
use stopsign_app::viewpoint::Panel;
use stopsign_words::inspect::{Holding, journal, machine_fields, memory_and_disk};
use stopsign_words::narrate::standing_label;
use stopsign_world::action::{Action, CrashPlan, CrashPoint, Cut};
use stopsign_world::host::Machine;
use stopsign_world::selection::Selection;
use stopsign_world::world::World;
use yew::prelude::*;

use crate::forms::fields::{input, on_submit};
use crate::views::{Page, widgets};

pub fn node(page: &Page) -> Html {
    let world = page.model.world();
    let picked = match page.model.selection() {
        Some(Selection::Node(id) | Selection::Slot(_, Some(id))) => world.machine(id),
        _ => None,
    };
    let chip = |machine: &Machine| {
        let is_picked = picked.is_some_and(|picked| picked.id == machine.id);
        page.toggle(
            "chip",
            &world.names().of(machine.id),
            is_picked,
            Show::Selection(Some(Selection::Node(machine.id))).into(),
        )
    };
    html! {
        <>
            <div class="buttons" role="group" aria-label="Machines">{ for world.machines().map(chip) }</div>
            { picked.map_or_else(|| widgets::hint("Pick a machine to act on it and look inside."), |machine| details(page, machine)) }
        </>
    }
}

fn details(page: &Page, machine: &Machine) -> Html {
    let (world, id) = (page.model.world(), machine.id);
    let row = |Holding { what, memory, disk, lost_in_crash }| {
        html! {
            <tr><th scope="row">{what}</th><td class={lost_in_crash.then_some("volatile")}>{memory}</td><td>{disk}</td></tr>
        }
    };
    let (records, name) = (journal(world, id), world.names().of(id));
    html! {
        <>
            <h3>{format!("{name} · {} ", standing_label(machine))}{ page.button("link", "Why?", Show::Panel(Panel::Why).into()) }</h3>
            <div class="buttons" role="group" aria-label={format!("Act on {name}")}>{ buttons(page, actions(page.model.world(), machine).concat()) }</div>
            { given_round(page, machine) }
            <table aria-label="Memory and disk">
                <thead><tr><td></td><th scope="col">{"Memory"}</th><th scope="col">{"Disk"}</th></tr></thead>
                <tbody>{ for memory_and_disk(world, id).into_iter().map(row) }</tbody>
            </table>
            <p class="hint"><span class="volatile">{"Underlined"}</span>{": a crash would lose it."}</p>
            if !records.is_empty() {
                <details><summary>{"Journal"}</summary><ul class="records">{ for records.into_iter().map(|line| html! { <li>{line}</li> }) }</ul></details>
            }
        </>
    }
}

/// For the machine's card.
pub fn brief(page: &Page, machine: &Machine) -> Html {
    let [usual, rare] = actions(page.model.world(), machine);
    html! {
        <>
            { widgets::fields(machine_fields(machine)) }
            <div class="buttons usual">{ buttons(page, usual) }</div>
            if !rare.is_empty() {
                <details><summary>{"More actions"}</summary><div class="buttons">{ buttons(page, rare) }</div>{ given_round(page, machine) }</details>
            }
        </>
    }
}

/// A campaign in a round of the user's choice.
fn given_round(page: &Page, machine: &Machine) -> Html {
    let at = machine.id;
    let onsubmit = on_submit(page, move |fields| {
        let round = fields.number("round")?.ok_or("Give the number of the round.")?;
        Ok(Change::Act(Action::CampaignInRound(at, round)).into())
    });
    html! {
        if machine.is_running() && machine.can_campaign() && machine.guest().is_none() {
            <form class="inline round" {onsubmit}>{ input("Round", "round", "number", "") }<button class="small">{"Campaign in it"}</button></form>
        }
    }
}

/// By key, so that no button turns into another under the focus.
fn buttons(page: &Page, actions: Vec<(String, Message)>) -> Html {
    let button = |(label, message): (String, Message)| {
        html! { <button key={label.clone()} type="button" class="small" onclick={page.on(message)}>{label.clone()}</button> }
    };
    actions.into_iter().map(button).collect()
}

/// The usual ones and the rare ones, each with its label.
fn actions(world: &World, machine: &Machine) -> [Vec<(String, Message)>; 2] {
    let at = machine.id;
    let act = |label: &str, action| (label.to_owned(), Change::Act(action).into());
    let arm =
        |label, point| act(label, Action::ArmCrash(at, CrashPlan { point, in_handover: false }));
    let (mut usual, mut rare) = (Vec::new(), Vec::new());
    if !machine.is_up {
        usual.push(act("Restart", Action::Restart(at)));
    } else if machine.is_paused {
        usual.extend([act("Resume", Action::Resume(at)), act("Crash", Action::Crash(at))]);
    } else {
        // The others are refused, which is worth seeing too.
        let leading = if machine.can_campaign() { &mut usual } else { &mut rare };
        leading.push(("Propose".into(), Show::Form(Some(Form::Propose)).into()));
        leading.push(act("Campaign", Action::Campaign(at)));
        usual.extend([act("Crash", Action::Crash(at)), act("Pause it", Action::Pause(at))]);
        let ahead =
            world.machines().filter(|other| other.configuration_id() > machine.configuration_id());
        let source = ahead.rev().max_by_key(|other| other.configuration_id()).map(|other| other.id);
        let handovers = if world.setup().manual_handover { &mut usual } else { &mut rare };
        handovers.push(act("Hand over", Action::Handover { at, from: None }));
        handovers.extend(source.map(|from| {
            act(
                &format!("Hand over from {}", world.names().of(from)),
                Action::Handover { at, from: Some(from) },
            )
        }));
        rare.extend([
            arm("Crash before sync", CrashPoint::BeforeSync),
            arm("Crash before send", CrashPoint::BeforeSend),
        ]);
        rare.extend(world.guest().is_none().then(|| act("Trim", Action::Trim(at))));
    }
    usual.push(match world.network().cuts().contains(&Cut::Isolate(at)) {
        true => act("Reconnect", Action::Unblock(Cut::Isolate(at))),
        false => act("Isolate", Action::Cut(Cut::Isolate(at))),
    });
    rare.extend((!machine.is_wiped).then(|| act("Wipe its disk", Action::Wipe(at))));
    [usual, rare]
}
