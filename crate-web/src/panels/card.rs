//! The card beside what is picked in a picture: its fields, and what can be done to it.

use std::rc::Rc;

use stopsign_app::model::{Place, Show, next_to_pick};
use stopsign_app::viewpoint::Panel;
use stopsign_pictures::picture::{CardSpot, Positions};
use stopsign_words::narrate::{call_label, kind_name, standing_label};
use stopsign_world::selection::Selection;
use web_sys::Element;
use yew::prelude::*;

use super::{calls, envelopes, link, node};
use crate::browser::measure::use_size;
use crate::views::outcome::outcome;
use crate::views::stage::Cards;
use crate::views::widgets::Same;
use crate::views::{Cluster, Overlay, Page};

pub const CARDS: Cards = Cards { cluster, over };

fn cluster(page: &Page) -> Html {
    let own = page.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let is_on_picture = event.target_unchecked_into::<Element>().class_name() == "picture-box";
        let picked = match (&*event.key(), own.model.selection()) {
            _ if !is_on_picture => return,
            ("Enter", Some(selected)) if own.model.focus().card().is_none() => Some(selected),
            ("Enter" | "ArrowDown", _) => next_to_pick(&own.model, false),
            ("ArrowUp", _) => next_to_pick(&own.model, true),
            _ => return,
        };
        event.prevent_default();
        own.send.emit(Show::Pick(picked).into());
    };
    let onkeydown = page.model.trace().is_none().then_some(onkeydown);
    html! {
        <div class="picture-box" tabindex="0" role="group" {onkeydown}
            aria-label="Cluster. The up and down keys pick its nodes, envelopes and links, and Tab goes to their actions.">
            <Cluster page={page.clone()} overlay={overlay as Overlay} />
        </div>
    }
}

fn over(page: &Page, picture: Html) -> Html {
    html! { <div class="picture-box">{picture}{ overlay(page, &Rc::default()) }</div> }
}

fn overlay(page: &Page, positions: &Rc<Positions>) -> Html {
    html! {
        <div aria-live="polite">
            if let Some(picked) = page.model.focus().card() {
                <Card key={picked.to_string()} page={page.clone()} {picked} positions={Same(positions.clone())} />
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct CardProps {
    page: Page,
    picked: Selection,
    positions: Same<Positions>,
}

#[function_component]
fn Card(CardProps { page, picked, positions: Same(positions) }: &CardProps) -> Html {
    let node = use_node_ref();
    let spot = use_size(&node).and_then(|size| positions.card_beside(*picked, size));
    let Some((title, about, body)) = contents(page, *picked) else { return Html::default() };
    let [title, about] = [title, about].map(|words| page.model.world().names().put_in(words));
    let style = spot
        .as_ref()
        .map(|spot| format!("--left: {}px; --top: {}px", spot.left as i32, spot.top as i32));
    html! {
        <>
            { spot.as_ref().map(tether).unwrap_or_default() }
            <section class={classes!("pick-card", spot.is_some().then_some("placed"), matches!(picked, Selection::Envelope(_)).then_some("with-more-buttons"))} ~style={style.unwrap_or_default()} aria-label="Picked" ref={node}>
                <div class="card-head">
                    <h2>{title}</h2>
                    <span class="hint">{about}</span>
                    { page.close_button("Close the card", Show::CloseCard.into()) }
                </div>
                {body}
                { outcome(page, Place::Card) }
            </section>
        </>
    }
}

fn tether(CardSpot { tether: [[x, y], [to_x, to_y]], .. }: &CardSpot) -> Html {
    let path = format!("M{} {}L{} {}", *x as i32, *y as i32, *to_x as i32, *to_y as i32);
    html! { <svg class="tether" aria-hidden="true"><path d={path} /></svg> }
}

/// The card's title, the words beside it, and the rest.
fn contents(page: &Page, picked: Selection) -> Option<(String, String, Html)> {
    let world = page.model.world();
    let panel = |label, panel| page.button("link", label, Show::Panel(panel).into());
    let (title, about, body, more) = match picked {
        Selection::Node(id) => {
            let machine = world.machine(id)?;
            let more = panel("Memory and disk", Panel::Node);
            (id.to_string(), standing_label(machine).to_string(), node::brief(page, machine), more)
        }
        Selection::Envelope(id) => {
            let envelope = world.network().find(id)?;
            let (from, to) = (envelope.from, envelope.to);
            let about = format!("{from} → {to} · {}", envelopes::arrival(envelope, world));
            let body = html! { <envelopes::Opened page={page.clone()} {id} /> };
            let link = Show::Pick(Some(Selection::link(from, to)));
            (
                kind_name(envelope.kind()).to_string(),
                about,
                body,
                page.button("link", "Its link", link.into()),
            )
        }
        Selection::Call(id) => {
            let about = format!("at {}", world.catalog().call(id).gateway);
            let more = panel("All calls", Panel::Traffic);
            (call_label(id, world.catalog()), about, calls::brief(world, id), more)
        }
        Selection::Link(one, other) => {
            return Some((format!("{one} – {other}"), "link".into(), link::link(page, one, other)));
        }
        Selection::Slot(..) | Selection::Step(_) => return None,
    };
    Some((
        title,
        about,
        html! { <>{body}<p class="further">{ panel("Why?", Panel::Why) }{more}</p></> },
    ))
}
