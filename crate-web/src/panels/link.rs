//! A link: how each direction fares, and cutting or mending it.

use stopsign_app::advice::one_way_cut;
use stopsign_app::model::Change;
use stopsign_core::NodeId;
use stopsign_world::action::{Action, Cut};
use stopsign_world::condition::Share;
use stopsign_world::text::harmless;
use stopsign_world::time::Span;
use stopsign_world::world::World;
use yew::prelude::*;

use crate::views::Page;

/// `10ms`, or `5ms to 40ms, 20% lost`.
fn quality(world: &World, from: NodeId, to: NodeId) -> String {
    let latency = match world.conditions().latency(from, to).unwrap_or(world.setup().latency) {
        (least, most) if least == most => Span(least).to_string(),
        (least, most) => format!("{} to {}", Span(least), Span(most)),
    };
    match world.conditions().loss(from, to) {
        Share(0) => latency,
        loss => format!("{latency}, {loss} lost"),
    }
}

pub fn link(page: &Page, one: NodeId, other: NodeId) -> Html {
    let world = page.model.world();
    let cut_of = |from, to| world.network().cuts().iter().find(move |cut| cut.severs(from, to));
    let direction = |from, to| {
        let (state, label, action) = match cut_of(from, to) {
            None => {
                let cut = Action::Cut(one_way_cut(from, to));
                (quality(world, from, to), format!("Cut {from} → {to}"), cut)
            }
            Some(cut) => {
                let label = match cut {
                    _ if *cut == one_way_cut(from, to) => format!("Mend {from} → {to}"),
                    Cut::Isolate(id) => format!("Reconnect {id}"),
                    Cut::Partition(_) => "End the partition".into(),
                    Cut::Block(_) => harmless(&format!("Lift {cut}")),
                };
                ("cut".into(), label, Action::Unblock(cut.clone()))
            }
        };
        let [way, label] =
            [format!("{from} → {to}: "), label].map(|words| world.names().put_in(words));
        html! {
            <li key={label.clone() + &from.to_string()}>
                <span>{way}<span class="hint">{state}</span></span>
                { page.button("small", &label, Change::Act(action).into()) }
            </li>
        }
    };
    html! {
        <>
            <ul class="directions">{ direction(one, other) }{ direction(other, one) }</ul>
            if cut_of(one, other).or(cut_of(other, one)).is_none() {
                <div class="buttons">{ page.button("small", "Cut both ways", Change::CutLink(one, other).into()) }</div>
            }
        </>
    }
}
