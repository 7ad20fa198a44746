//! Slow and lossy links, slow disks, timeouts, steady calls and chaos. Each form writes a statement,
//! so it takes every spelling that a scenario does.

use stopsign_app::advice;
use stopsign_app::model::{Change, Message};
use stopsign_app::regions::REGIONS;
use stopsign_core::NodeId;
use stopsign_scenario::parse_action;
use stopsign_world::action::{Action, ChaosKind};
use stopsign_world::condition::Condition;
use stopsign_world::names::Names;
use stopsign_world::text::listed;
use strum::VariantArray;
use yew::prelude::*;

use super::fields::{Fields, input, machine, on_submit, ticks};
use crate::views::Page;

fn statement(text: &str) -> Result<Message, String> {
    let action = parse_action(text).map_err(|problem| {
        format!("That cannot be done: {}; {}.", problem.message, problem.help)
    })?;
    Ok(Change::Act(action).into())
}

/// ` 1 2 3`, for the ticked machines.
fn ticked(fields: &Fields, name: &str) -> String {
    fields.ids(name).iter().map(|id| format!(" {}", id.0)).collect()
}

fn machine_ticks(page: &Page, legend: &'static str, name: &'static str) -> Html {
    let machines = page.model.world().machines().map(|machine| machine.id).collect::<Vec<_>>();
    html! { <Ticks {legend} {name} {machines} names={page.model.world().names().clone()} /> }
}

#[derive(PartialEq, Properties)]
struct TicksProps {
    legend: &'static str,
    name: &'static str,
    machines: Vec<NodeId>,
    names: Names,
}

/// Keeps its ticks while the run moves on.
#[function_component]
fn Ticks(TicksProps { legend, name, machines, names }: &TicksProps) -> Html {
    let chosen = use_state(Vec::new);
    let (set_chosen, name) = (chosen.setter(), *name);
    let oninput = move |event: InputEvent| {
        Fields::of(&event).into_iter().for_each(|fields| set_chosen.set(fields.ids(name)))
    };
    html! { <div {oninput}>{ ticks(names, legend, name, machines.iter().map(|&id| (id, "")), &chosen) }</div> }
}

pub fn links(page: &Page) -> Html {
    let onsubmit = on_submit(page, |fields| {
        let end = |word, name| {
            Some(ticked(fields, name))
                .filter(|ids| !ids.is_empty())
                .map(|ids| format!(" {word}{ids}"))
        };
        let ends: String =
            [end("from", "senders"), end("to", "receivers")].into_iter().flatten().collect();
        let amount = fields.text_or("amount", "200ms");
        let keyword = if amount.ends_with('%') { "loss" } else { "latency" };
        statement(&format!("{keyword} {amount}{ends}"))
    });
    let preset = |label, count| {
        let (title, onclick) =
            (listed(&REGIONS[..count]), page.on(Change::SpreadOverRegions(count).into()));
        html! { <button type="button" class="small" {title} {onclick}>{label}</button> }
    };
    html! {
        <details>
            <summary>{"Slow and lossy links"}</summary>
            <form {onsubmit}>
                <div class="buttons">{ preset("Three regions", 3) }{ preset("Five regions", 5) }</div>
                { machine_ticks(page, "Senders (all, if none is ticked)", "senders") }
                { machine_ticks(page, "Receivers (likewise)", "receivers") }
                { input("Latency or loss", "amount", "text", "200ms") }
                <p class="hint">{"Such as 200ms, 5ms..40ms or 20%. 0% ends a loss."}</p>
                <button class="small">{"Set the links"}</button>
            </form>
        </details>
    }
}

pub fn machines(page: &Page) -> Html {
    let disk = on_submit(page, |fields| {
        statement(&format!("disk {} {}", fields.id("machine").0, fields.text_or("sync", "50ms")))
    });
    let timeout = on_submit(page, |fields| {
        statement(&format!("timeout {}", fields.text_or("timeout", "1s..2s")))
    });
    let world = page.model.world();
    let suggested = advice::gateway(world, page.model.selection());
    html! {
        <details>
            <summary>{"Slow disks and timeouts"}</summary>
            <form onsubmit={disk}>
                { machine(world, "Disk of", "machine", suggested) }
                { input("Each sync takes", "sync", "text", "50ms") }
                <button class="small">{"Set the disk"}</button>
            </form>
            if world.guest().is_none() {
                <form onsubmit={timeout}>
                    { input("Election timeout", "timeout", "text", "1s..2s") }
                    <button class="small">{"Set the timeout"}</button>
                </form>
            }
        </details>
    }
}

pub fn clients(page: &Page) -> Html {
    let onsubmit = on_submit(page, |fields| match ticked(fields, "gateways") {
        none if none.is_empty() => Err("Tick the machines that are to get calls.".into()),
        ids => statement(&format!("clients at{ids} every {}", fields.text_or("every", "100ms"))),
    });
    let in_force = page.model.world().conditions().in_force();
    let are_calling = in_force.iter().any(|condition| matches!(condition, Condition::Clients(..)));
    let stop = page.on(Change::Act(Action::Set(Condition::ClientsOff.into())).into());
    html! {
        <details>
            <summary>{"A steady load"}</summary>
            <form {onsubmit}>
                { machine_ticks(page, "Clients call at", "gateways") }
                { input("Each gets one every", "every", "text", "100ms") }
                <div class="buttons">
                    <button class="small">{"Start the load"}</button>
                    <button type="button" class="small" disabled={!are_calling} onclick={stop}>{"Stop the load"}</button>
                </div>
            </form>
        </details>
    }
}

pub fn chaos(page: &Page) -> Html {
    let faults =
        || ChaosKind::VARIANTS.iter().filter(|&&kind| kind != ChaosKind::Call).map(<&str>::from);
    let onsubmit = on_submit(page, move |fields| {
        match Vec::from_iter(faults().filter(|name| fields.is_ticked(name))).join(" ") {
            none if none.is_empty() => Err("Tick the kinds of fault that may come.".into()),
            kinds => statement(&format!("chaos {} with {kinds}", fields.text_or("length", "5s"))),
        }
    });
    html! {
        <details>
            <summary>{"Chaos of some kinds"}</summary>
            <form {onsubmit}>
                <fieldset>
                    <legend>{"Faults"}</legend>
                    <div class="buttons">{ for faults().map(|name| html! { <label class="tick chip"><input type="checkbox" {name} />{name}</label> }) }</div>
                </fieldset>
                { input("Lasting", "length", "text", "5s") }
                <button class="small">{"Let these strike"}</button>
            </form>
        </details>
    }
}

pub fn in_force(page: &Page) -> Html {
    let conditions = page.model.world().conditions().in_force().iter();
    html! { <ul class="records" aria-label="Conditions in force">{ for conditions.map(|condition| html! { <li>{condition.to_string()}</li> }) }</ul> }
}
