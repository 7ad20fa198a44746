//! Client calls: gateway, route, the grace and the deadline counting down, and the result.

use stopsign_app::ended_calls::ended_last;
use stopsign_app::model::Show;
use stopsign_words::narrate::{call_label, call_result};
use stopsign_world::catalog::{Call, CallId, CallState};
use stopsign_world::host::OpenCall;
use stopsign_world::selection::Selection;
use stopsign_world::time::{Millis, Span};
use stopsign_world::world::World;
use yew::prelude::*;

use crate::views::{Page, widgets};

const MOST_OPEN: usize = 16;
const MOST_ENDED: usize = 3;

pub fn calls(page: &Page) -> Option<Html> {
    let (world, catalog) = (page.model.world(), page.model.world().catalog());
    catalog.calls().next()?;
    let open: Vec<_> = world.machines().flat_map(|machine| machine.open_calls()).collect();
    let ended = ended_last(page.model.session().history(), world, MOST_ENDED).into_iter();
    let open_rows = open
        .iter()
        .take(MOST_OPEN)
        .map(|&open| row(page, open.id, catalog.call(open.id), Some(open)));
    Some(html! {
        <section class="calls" aria-label="Calls">
            <h3>{format!("Calls · {} open", open.len())}</h3>
            <ul class="rows">{ for open_rows.chain(ended.map(|id| row(page, id, catalog.call(id), None))) }</ul>
        </section>
    })
}

/// For the call's card.
pub fn brief(world: &World, id: CallId) -> Html {
    let call = world.catalog().call(id);
    let open = world.machines().flat_map(|machine| machine.open_calls()).find(|open| open.id == id);
    let result = call_result(call.state, world.catalog());
    let waited = Span(call.waited(world.now())).to_string();
    html! {
        <>
            { widgets::fields(vec![("result", result.to_string()), ("waited", waited)]) }
            if let Some(open) = open { { journey(open, call, world) } }
        </>
    }
}

fn row(page: &Page, id: CallId, call: &Call, open: Option<&OpenCall>) -> Html {
    let world = page.model.world();
    let result = call_result(call.state, world.catalog());
    let waited = Span(call.waited(world.now()));
    let result = match call.state {
        CallState::Pending => html! { <span class="hint">{result}</span> },
        CallState::Ok(_) => html! { <span class="result holds">{format!("ok · {result}")}</span> },
        _ => html! { <span class="result alarm">{result}</span> },
    };
    let is_picked = page.model.selection() == Some(Selection::Call(id));
    html! {
        <li key={id.0} class={is_picked.then_some("picked")}>
            <button type="button" class="row" onclick={page.on(Show::Selection(Some(Selection::Call(id))).into())}>
                <code>{call_label(id, world.catalog())}</code>{" "}<strong>{format!("at {}", world.names().of(call.gateway))}</strong>{" "}{result}{" "}<span class="hint took">{waited.to_string()}</span>
            </button>
            if let Some(open) = open { { journey(open, call, world) } }
        </li>
    }
}

fn journey(open: &OpenCall, call: &Call, world: &World) -> Html {
    let route = match open.live_route() {
        None if open.is_queued => "queued behind a pause".into(),
        None => "no route yet".into(),
        Some(route) if route.to == call.gateway => {
            format!("route: its own core, in C{}", route.configuration)
        }
        Some(route) => format!("route: {} in C{}", world.names().of(route.to), route.configuration),
    };
    let refusal = open.refusal.map(|error| {
        format!(" · refused with {}", stopsign_world::event::Refusal::Core(error).name())
    });
    let countdown = |label: String, ends: Millis, whole: Millis| {
        let left = ends.saturating_sub(world.now());
        let style =
            format!("background-size: {}%", u64::from(left) * 100 / u64::from(whole.max(1)));
        html! { <p class="countdown"><span>{format!("{label} {}", Span(left))}</span><span class="bar" ~style={style}></span></p> }
    };
    html! {
        <div class="journey">
            <p>{route}{refusal}</p>
            if let Some((successor, ends)) = open.grace { { countdown(format!("grace, then {}:", world.names().of(successor.to)), ends, world.setup().grace) } }
            { countdown("deadline:".into(), open.deadline, world.setup().deadline) }
        </div>
    }
}
