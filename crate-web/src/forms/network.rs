//! Cutting and healing the network, and the way to its other troubles.

use stopsign_app::advice::one_way_cut;
use stopsign_app::model::Change;
use stopsign_core::NodeId;
use stopsign_words::narrate::describe_chaos;
use stopsign_world::action::{Action, ChaosMix, Cut};
use stopsign_world::text::harmless;
use yew::prelude::*;

use super::conditions;
use super::fields::{Fields, choice, on_submit, ticks};
use crate::views::{Page, widgets};

#[function_component]
pub fn Network(page: &Page) -> Html {
    let world = page.model.world();
    let ids: Vec<NodeId> = world.machines().map(|machine| machine.id).collect();
    let side = use_state(|| ids[..1].to_vec());
    let (everyone, set_side) = (ids.clone(), side.setter());
    let partition = on_submit(page, move |fields| {
        let side = fields.ids("side");
        let rest: Vec<_> = everyone.iter().copied().filter(|id| !side.contains(id)).collect();
        if side.is_empty() || rest.is_empty() {
            return Err("Tick some of the machines, but not all.".into());
        }
        Ok(Change::Act(Action::Cut(Cut::Partition([side, rest].into()))).into())
    });
    let cut = on_submit(page, |fields| {
        let (from, to) = (fields.id("from"), fields.id("to"));
        if from == to {
            return Err(
                "A node’s messages to itself never touch the network. Pick two machines.".into()
            );
        }
        Ok(Change::Act(Action::Cut(one_way_cut(from, to))).into())
    });
    let end = |label, name, chosen: NodeId| {
        choice(
            label,
            name,
            ids.iter().map(|&id| (id.0.to_string(), world.names().of(id))),
            &chosen.0.to_string(),
        )
    };
    let cuts = world.network().cuts();
    let listed_cut = |cut: &Cut| {
        let lift = page.button("link", "Lift", Change::Act(Action::Unblock(cut.clone())).into());
        html! { <li>{harmless(&cut.to_string())}{" "}{lift}</li> }
    };
    html! {
        <>
            { page.button("primary", "5 s of chaos", Change::Act(Action::Chaos(5000, ChaosMix::default())).into()) }
            { widgets::hint(&(describe_chaos(ChaosMix::default()) + " At the end it mends what it broke.")) }
            <form onsubmit={partition} oninput={move |event: InputEvent| Fields::of(&event).into_iter().for_each(|fields| set_side.set(fields.ids("side")))}>
                { ticks(world.names(), "Split these from the rest", "side", ids.iter().map(|&id| (id, "")), &side) }
                <button class="small">{"Partition"}</button>
            </form>
            <form class="inline" onsubmit={cut}>
                { end("From", "from", ids[0]) }{ end("To", "to", ids[1.min(ids.len() - 1)]) }
                <button class="small">{"Cut one way"}</button>
            </form>
            <ul class="records" aria-label="Cuts in force">{ for cuts.iter().map(listed_cut) }</ul>
            <div class="buttons">
                <button type="button" class="small" disabled={cuts.is_empty()} onclick={page.on(Change::Act(Action::Heal).into())}>{"Heal"}</button>
            </div>
            { conditions::links(page) }
            { conditions::machines(page) }
            { conditions::clients(page) }
            { conditions::chaos(page) }
            { conditions::in_force(page) }
        </>
    }
}
