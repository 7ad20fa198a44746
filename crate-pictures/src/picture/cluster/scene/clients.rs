//! The calls on show: one for each gateway that has had any lately.

use stopsign_core::NodeId;
use stopsign_world::catalog::{CallId, CallState};
use stopsign_world::event::Route;
use stopsign_world::host::{Machine, OpenCall};
use stopsign_world::notation::{call_label, call_result};
use stopsign_world::selection::Selection;
use stopsign_world::time::{Millis, Span};
use stopsign_world::world::World;

use crate::picture::hue::Hue;

const MOST_CLIENTS: usize = 4;
/// How long a call stays in the picture once it has ended.
const LINGER: Millis = 3000;
/// How many of the latest calls are looked through for those.
const LOOK_BACK: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct ClientFigure {
    pub call: CallId,
    pub gateway: NodeId,
    pub name: String,
    /// `put k x`.
    pub request: String,
    pub look: CallLook,
    /// From the fullest wording to the shortest.
    pub status: [String; 2],
    /// How much has passed of its grace, or else of the time to its deadline, from 0 to 1.
    pub elapsed: Option<f32>,
    /// Where its gateway has sent it.
    pub route: Option<(NodeId, Hue)>,
    /// Where it goes when the grace ends.
    pub successor: Option<(NodeId, Hue)>,
    /// How many other calls are open at its gateway.
    pub others: usize,
    pub is_selected: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum CallLook {
    Waiting,
    InGrace,
    Served,
    Failed,
}

impl ClientFigure {
    fn of(id: CallId, gateway: &Machine, world: &World, is_selected: bool) -> Self {
        let (catalog, setup, now) = (world.catalog(), world.setup(), world.now());
        let (call, open) =
            (catalog.call(id), gateway.open_calls().iter().find(|open| open.id == id));
        let (route, grace) =
            (open.and_then(OpenCall::live_route), open.and_then(|open| open.grace));
        let (waited, result) = (Span(call.waited(now)), call_result(call.state, catalog));
        let (look, status) = match (call.state, route, grace) {
            (CallState::Ok(_), ..) => {
                (CallLook::Served, [format!("got {result} in {waited}"), format!("got {result}")])
            }
            (CallState::Unknown | CallState::Unavailable, ..) => {
                (CallLook::Failed, [format!("{result} · {waited}"), result])
            }
            (_, _, Some((next, ends))) => {
                let left = Span(ends.saturating_sub(now));
                let status = [format!("grace: {left}, then {}", next.to), format!("grace: {left}")];
                (CallLook::InGrace, status)
            }
            (_, Some(route), _) => {
                let status = [
                    format!("waits for {} · {waited}", route.to),
                    format!("waits for {}", route.to),
                ];
                (CallLook::Waiting, status)
            }
            _ => (CallLook::Waiting, [format!("has no route · {waited}"), "has no route".into()]),
        };
        let share = |ends: Millis, whole: Millis| {
            1.0 - (ends.saturating_sub(now) as f32 / whole.max(1) as f32).min(1.0)
        };
        let name = catalog.shown(catalog.client_name(call.client));
        let label = call_label(id, catalog);
        let target = |route: Route| (route.to, Hue::of_id(route.configuration, world));
        Self {
            call: id,
            gateway: gateway.id,
            request: label.get(name.len() + 2..).unwrap_or_default().into(),
            name,
            look,
            status: status.map(|words| world.names().put_in(words)),
            elapsed: match grace {
                Some((_, ends)) => Some(share(ends, setup.grace)),
                None => open.map(|open| share(open.deadline, setup.deadline)),
            },
            route: route.map(target),
            successor: grace.map(|(next, _)| target(next)),
            others: gateway.open_calls().len() - usize::from(open.is_some()),
            is_selected,
        }
    }

    pub fn description(&self) -> String {
        format!("{} at {}: {}, {}", self.name, self.gateway, self.request, self.status[0])
    }
}

/// At each gateway the call that is picked, or in its grace, or has waited longest, or ended last.
pub(super) fn clients(world: &World, selection: Option<Selection>) -> Vec<ClientFigure> {
    let catalog = world.catalog();
    let picked = match selection {
        Some(picked @ Selection::Call(id)) if picked.exists_in(world) => Some(id),
        _ => None,
    };
    let figure = |machine: &Machine| {
        let open = machine.open_calls();
        let ended = || {
            let mut latest = catalog.calls().rev().take(LOOK_BACK);
            let (id, call) = latest.find(|(_, call)| call.gateway == machine.id)?;
            (world.now() - call.ended_at? <= LINGER).then_some(id)
        };
        let id = picked
            .filter(|&id| catalog.call(id).gateway == machine.id)
            .or(open.iter().find(|call| call.grace.is_some()).or(open.first()).map(|call| call.id))
            .or_else(ended)?;
        Some(ClientFigure::of(id, machine, world, picked == Some(id)))
    };
    let mut clients: Vec<_> = world.machines().filter_map(figure).collect();
    while clients.len() > MOST_CLIENTS {
        let spare = |test: fn(&ClientFigure) -> bool| {
            clients.iter().rposition(|client| !client.is_selected && test(client))
        };
        let index = spare(|client| client.look == CallLook::Served).or(spare(|_| true));
        clients.remove(index.unwrap_or(0));
    }
    clients
}
