//! Putting plain statements in the place of `chaos`, `loss` and `clients`.
//!
//! A twin of the run is made to do by hand what they did. Whether it ends alike is for the caller to see.

use std::rc::Rc;

use stopsign_world::action::{Action, Intervention, Selector, Which};
use stopsign_world::catalog::{CallId, Operation, Request};
use stopsign_world::condition::Condition;
use stopsign_world::envelope::{EnvelopeId, Pattern};
use stopsign_world::event::{CallMoment, Cause, Event, Fact, Loss};
use stopsign_world::world::World;

use super::twin::Twin;
use crate::schedule::Schedule;

/// A statement that makes events by itself.
#[derive(Clone, Copy, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum Generator {
    Chaos,
    Loss,
    Clients,
}

impl Generator {
    fn of(action: &Action) -> Option<Self> {
        match action.whole() {
            Action::Chaos(..) => Some(Self::Chaos),
            Action::Set(condition) => match **condition {
                Condition::Loss(..) => Some(Self::Loss),
                Condition::Clients(..) | Condition::ClientsOff => Some(Self::Clients),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether any of `actions` is one.
    pub fn is_among<'a>(actions: impl IntoIterator<Item = &'a Action>) -> bool {
        actions.into_iter().any(|action| Self::of(action).is_some())
    }

    fn may_have_made(self, event: &Event) -> bool {
        match (self, &event.cause) {
            (Self::Loss, _) => event.envelope().is_some(),
            (Self::Clients, cause) => matches!(cause, Cause::Call(_, CallMoment::Opened)),
            (Self::Chaos, cause) => {
                !matches!(cause, Cause::Arrived(_) | Cause::Tick | Cause::Clock)
            }
        }
    }
}

/// The schedule without `generator`. `None` if it has none, or cannot be played.
pub(super) fn spell_out(schedule: &Schedule, generator: Generator) -> Option<Schedule> {
    schedule.actions.iter().find(|action| Generator::of(action) == Some(generator))?;
    let mut world = World::new(schedule.setup.clone()).ok()?;
    let mut twin = Twin::new(world.clone());
    for action in &schedule.actions {
        let (mut events, kept_cuts) = (Vec::new(), world.network().cuts().len());
        let note = |world: &World| {
            events.extend(generator.may_have_made(world.event()).then(|| world.event().clone()));
        };
        world.apply_watching(action, note).ok()?;
        let is_own = Generator::of(action) == Some(generator);
        let passes_time = matches!(action.whole(), Action::Run(_) | Action::Step(_));
        match generator {
            Generator::Chaos if is_own => {
                events.iter().for_each(|event| strike(&mut twin, event, &world, kept_cuts));
                twin.run_to(world.now());
                twin = disarmed_like(twin, &world)?;
            }
            _ if is_own => {}
            Generator::Loss if events.iter().any(is_lost_by_chance) => {
                events.iter().for_each(|event| lose(&mut twin, event, passes_time));
                twin.run_to(world.now());
            }
            Generator::Clients if passes_time => {
                events.iter().for_each(|event| strike(&mut twin, event, &world, kept_cuts));
                twin.run_to(world.now());
            }
            _ => twin.act(action.clone()),
        }
    }
    Some(twin.into_schedule())
}

/// Does what caused `event` of the run that led to `world`, unless it comes by itself.
fn strike(twin: &mut Twin, event: &Event, world: &World, kept_cuts: usize) {
    let at = event.machine;
    let action = match &event.cause {
        Cause::Intervened(intervention) => {
            twin.run_to(event.time);
            let selector =
                event.touched().find_map(|touched| selector_for(&twin.world, touched.id));
            selector.map(|selector| Action::Intervene(intervention.clone(), selector))
        }
        Cause::Call(id, CallMoment::Opened) => {
            twin.run_to(event.time);
            let is_made = twin.world.catalog().calls().len() > id.0 as usize;
            let is_turned_away = event.facts.iter().any(|fact| matches!(fact, Fact::TurnedAway(_)));
            (!is_made && !is_turned_away).then(|| call(world, *id))
        }
        Cause::Healed if kept_cuts > 0 => {
            twin.run_to(event.time);
            let cuts = twin.world.network().cuts().iter().skip(kept_cuts).cloned();
            return cuts
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|cut| twin.act(Action::Unblock(cut)));
        }
        Cause::Healed => Some(Action::Heal),
        Cause::Cut(cut) => Some(Action::Cut(cut.clone())),
        Cause::Campaign => at.map(Action::Campaign),
        Cause::Reconfigure(next) => at.map(|at| Action::Reconfigure { at, next: next.clone() }),
        Cause::Crash => at.map(Action::Crash),
        Cause::ArmCrash(plan) => at.map(|at| Action::ArmCrash(at, *plan)),
        Cause::Restart => at.map(Action::Restart),
        Cause::Pause => at.map(Action::Pause),
        Cause::Resume => at.map(Action::Resume),
        Cause::Trim => at.map(Action::Trim),
        _ => None,
    };
    if let Some(action) = action {
        twin.run_to(event.time);
        twin.act(action);
    }
}

fn call(world: &World, id: CallId) -> Action {
    let (catalog, call) = (world.catalog(), world.catalog().call(id));
    let request = match call.operation {
        Operation::Put(datum) => Request::Put(catalog.text_of(datum).unwrap_or_default().into()),
        Operation::Get => Request::Get,
        Operation::Add(amount) => Request::Add(amount),
    };
    let (client, key) = (catalog.client_name(call.client), catalog.key_name(call.key));
    Action::Call { client: Rc::from(client), at: call.gateway, key: Rc::from(key), request }
}

fn is_lost_by_chance(event: &Event) -> bool {
    matches!(event.cause, Cause::Lost(_, Loss::Chance))
}

/// Where time passes, a lost envelope is dropped just before it would arrive.
fn lose(twin: &mut Twin, event: &Event, passes_time: bool) {
    let is_lost = is_lost_by_chance(event);
    let Some(envelope) = event.envelope().filter(|_| is_lost || !passes_time) else { return };
    if passes_time {
        twin.run_to(event.time.saturating_sub(1));
    }
    match selector_for(&twin.world, envelope.id) {
        Some(selector) if is_lost => twin.act(Action::Intervene(Intervention::Drop, selector)),
        Some(selector) => twin.act(Action::Deliver(selector)),
        None => {}
    }
}

/// It names no slot, so that it still fits when earlier slots are gone.
pub(super) fn selector_for(world: &World, id: EnvelopeId) -> Option<Selector> {
    let full = world.network().find(id)?.pattern();
    let pattern = Pattern { kind: full.kind, from: full.from, to: full.to, ..Pattern::default() };
    let alike = world.network().moving().iter().filter(|other| other.matches(&pattern));
    let earlier = alike.filter(|other| other.id < id).count() as u32;
    Some(Selector { pattern, which: Which::Nth(earlier + 1) })
}

/// `chaos` calls off the crashes that it armed in vain. No statement does, so they are never armed.
fn disarmed_like(mut twin: Twin, world: &World) -> Option<Twin> {
    let is_called_off = |id| world.machine(id).is_some_and(|machine| machine.crash_plan.is_none());
    loop {
        let armed = twin.world.machines().filter(|machine| machine.crash_plan.is_some());
        let Some(id) = armed.map(|machine| machine.id).find(|&id| is_called_off(id)) else {
            return Some(twin);
        };
        let mut schedule = twin.into_schedule();
        let arms = |action: &Action| matches!(action, Action::ArmCrash(at, _) if *at == id);
        schedule.actions.remove(schedule.actions.iter().rposition(arms)?);
        twin = Twin::new(World::new(schedule.setup).ok()?);
        schedule.actions.into_iter().for_each(|action| twin.act(action));
    }
}
