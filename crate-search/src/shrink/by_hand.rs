//! Rewriting time as deliveries, campaigns and ticks by hand.
//!
//! In a timed run every statement shifts all that follows, and each lost envelope takes a statement.
//! By hand, what is not delivered just stays in flight, and each step can be removed alone.

use stopsign_core::NodeId;
use stopsign_world::action::{Action, Intervention, Selector};
use stopsign_world::envelope::{Envelope, Kind, Pattern};
use stopsign_world::event::{Cause, Event};
use stopsign_world::host::Machine;
use stopsign_world::world::World;

use super::spell_out::selector_for;
use super::twin::Twin;
use crate::sameness::envelope_key;
use crate::schedule::Schedule;

/// As many as the longest timeout of a default set-up takes.
const MOST_TICKS: u32 = 20;

/// The hosts' timers cannot be fired by hand, so the result may well end otherwise.
pub(super) fn by_hand(schedule: &Schedule) -> Option<Schedule> {
    let mut world = World::new(schedule.setup.clone()).ok()?;
    let mut twin = Twin::new(world.clone());
    for action in &schedule.actions {
        let follow = |world: &World| follow(&mut twin, world.event());
        match action.whole() {
            Action::Run(_)
            | Action::Step(_)
            | Action::Settle
            | Action::Deliver(_)
            | Action::Intervene(..)
            | Action::Cut(_)
            | Action::Unblock(_)
            | Action::Heal => world.apply_watching(action, follow).ok()?,
            _ => {
                world.apply(action).ok()?;
                twin.act(action.clone());
            }
        }
    }
    Some(twin.into_schedule())
}

fn follow(twin: &mut Twin, event: &Event) {
    let mut has_come_of_itself = false;
    match &event.cause {
        Cause::Intervened(Intervention::Duplicate) => {
            for original in event.touched() {
                if let Some(selector) = counterpart(&twin.world, original) {
                    twin.act(Action::Intervene(Intervention::Duplicate, selector));
                }
            }
        }
        Cause::Arrived(envelope) | Cause::Queued(envelope) => {
            if let Some(selector) = counterpart(&twin.world, envelope) {
                twin.act(Action::Deliver(selector));
                has_come_of_itself = prepares(twin.world.event());
            }
        }
        Cause::Tick if !event.is_quiet() && !prepares(event) => {
            event
                .machine
                .into_iter()
                .for_each(|at| tick_until(twin, at, |own| is_like(own, event)));
        }
        _ => {}
    }
    if let Some(at) = event.machine.filter(|_| prepares(event) && !has_come_of_itself) {
        match twin.world.machine(at).is_some_and(Machine::can_campaign) {
            true => twin.act(Action::Campaign(at)),
            false => tick_until(twin, at, prepares),
        }
    }
}

fn prepares(event: &Event) -> bool {
    event.sent().any(|sent| sent.kind() == Kind::Prepare)
}

/// Whether it sends the kinds of envelope that matter in `model`, as far as a tick by hand can.
fn is_like(event: &Event, model: &Event) -> bool {
    let kinds = model.sent().map(Envelope::kind);
    let mut kinds = kinds.filter(|&kind| !kind.is_quiet() && kind != Kind::PreVote);
    kinds.all(|kind| event.sent().any(|sent| sent.kind() == kind))
}

/// Gives the fewest ticks that end in such an event, or none.
fn tick_until(twin: &mut Twin, at: NodeId, is_wanted: impl Fn(&Event) -> bool) {
    let (mut scout, tick) = (twin.world.clone(), Action::Tick { at, count: 1 });
    let count = (1..=MOST_TICKS).find(|_| scout.apply(&tick).is_ok() && is_wanted(scout.event()));
    count.into_iter().for_each(|count| twin.act(Action::Tick { at, count }));
}

/// The envelope with the same contents, or else the latest of its kind and slot on its link.
fn counterpart(world: &World, original: &Envelope) -> Option<Selector> {
    let (pattern, key) = (original.pattern(), envelope_key(original));
    let pattern = Pattern { name: None, ..pattern };
    let alike = world.network().moving().iter().filter(|envelope| envelope.matches(&pattern));
    let best = alike.max_by_key(|envelope| (envelope_key(envelope) == key, envelope.id))?;
    selector_for(world, best.id)
}
