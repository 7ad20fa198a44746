//! Stalls: telling one, and playing it out.

use stopsign_scenario::{CallClaim, Expectation, Statement};
use stopsign_world::action::Action;
use stopsign_world::catalog::{CallState, Request};
use stopsign_world::reach::owes_progress;
use stopsign_world::time::Millis;
use stopsign_world::world::World;

use crate::names::{KEY, NameKind, Names};
use crate::origin::Origin;
use crate::schedule::{Played, Schedule, play};

/// What it costs to try for a stall, roughly, in events.
pub(crate) const STEPS_TO_SEE_PROGRESS: u64 = 1_000;
pub(crate) const STEPS_TO_SEE_A_STALL: u64 = 15_000;
/// How long a cluster with all rules on is given to recover before the write, shortest first.
const WAITS: [Millis; 5] = [0, 2_000, 5_000, 10_000, 30_000];
/// A guest is slow to ask, so a first look at one is short.
const SECONDS_TO_SUSPECT_A_GUEST: u32 = 5;
/// How long the write is watched, unless its deadline comes first.
const LONGEST_WATCH: Millis = 5_000;

/// Any cluster stalls if enough of it is cut off. A stall at the `end` of a schedule counts only if
/// the faults leave a way on. With rules off, it must also be their doing.
pub(crate) fn stalls(schedule: &Schedule, end: &World, origin: &Origin) -> bool {
    end.stalls_for_good() && is_to_blame(schedule, origin)
}

/// The same after 30 s, for a fraction of the work. It may only be a long wait.
pub(crate) fn seems_to_stall(schedule: &Schedule, end: &World, origin: &Origin) -> bool {
    let is_stalled = || match end.guest() {
        Some(_) => is_a_suspect_guest(end),
        None => !takes_a_write(end.clone()),
    };
    owes_progress(end) && is_stalled() && is_to_blame(schedule, origin)
}

pub(crate) fn is_a_suspect_guest(world: &World) -> bool {
    matches!(world.stall_within(SECONDS_TO_SUSPECT_A_GUEST), Ok(Some(_)))
}

/// Whether a write takes effect in 30 s. With a single call open at each machine, a stalled cluster has
/// far fewer retries to play than in [`World::makes_progress`].
fn takes_a_write(mut world: World) -> bool {
    let older_calls = world.catalog().calls().len();
    let ids: Vec<_> = world.machines().map(|machine| machine.id).collect();
    (0..60).any(|_| {
        for &at in &ids {
            // No scenario can write a line break, so these clients are nobody's.
            let (client, key) = (format!("\n{at}").into(), "\n".into());
            play(&mut world, &Action::Call { client, at, key, request: Request::Add(1) });
        }
        let is_of_no_use = play(&mut world, &Action::Run(500)) != Played::Done;
        let mut fresh = world.catalog().calls().skip(older_calls);
        is_of_no_use || fresh.any(|(id, _)| world.observer().calls.get(id).took_effect.is_some())
    })
}

fn is_to_blame(schedule: &Schedule, origin: &Origin) -> bool {
    schedule.setup.rules.all_on()
        || origin.play_with_rules_on(schedule).is_some_and(|(world, _)| world.makes_progress())
}

/// `expect stall` looks ahead in a copy of the world, which no reader sees. These statements show
/// the stall in the run itself: a write that gets no result, though it gets one in `with_rules_on`.
/// If there is no such write, they only let time pass.
pub(crate) fn play_out(stalled: &World, with_rules_on: &World, mut names: Names) -> Vec<Statement> {
    let client = names.fresh(NameKind::Client);
    let watch = Action::Run(stalled.setup().deadline.min(LONGEST_WATCH));
    let write =
        |at| Action::Call { client: client.clone(), at, key: KEY.into(), request: Request::Add(1) };
    let write_after = |wait, at| {
        let wait = (wait > 0).then_some(Action::Run(wait));
        let actions: Vec<_> = wait.into_iter().chain([write(at), watch.clone()]).collect();
        let outcome = |world: &World| {
            Some(world.catalog().call(world.catalog().latest_call_of(&client)?).state)
        };
        let succeeds = |state| matches!(state, CallState::Ok(_));
        outcome(&after(with_rules_on, &actions)?).filter(|&state| succeeds(state))?;
        let end = still_stalled(stalled, &actions)?;
        let claim = CallClaim::of(outcome(&end).filter(|&state| !succeeds(state))?, &end);
        let claim = Statement::Expect(Expectation::Call(client.clone(), claim));
        Some(actions.into_iter().map(Statement::Act).chain([claim]).collect())
    };
    if stalled.guest().is_some() {
        let gateway =
            stalled.machines().find(|machine| machine.is_running()).map(|gateway| gateway.id);
        let actions = Vec::from_iter(gateway.into_iter().flat_map(|at| [write(at), watch.clone()]));
        let shown =
            still_stalled(stalled, &actions).map(|_| actions.into_iter().map(Statement::Act));
        return shown.into_iter().flatten().collect();
    }
    let mut writes = WAITS.iter().flat_map(|&wait| stalled.machines().map(move |at| (wait, at.id)));
    writes.find_map(|(wait, at)| write_after(wait, at)).unwrap_or_else(|| {
        let waiting = Action::Run(WAITS[WAITS.len() - 1]);
        let holds = still_stalled(stalled, std::slice::from_ref(&waiting)).is_some();
        holds.then_some(Statement::Act(waiting)).into_iter().collect()
    })
}

fn after(world: &World, actions: &[Action]) -> Option<World> {
    let mut world = world.clone();
    actions.iter().all(|action| play(&mut world, action) == Played::Done).then_some(world)
}

/// The world after `actions`, unless they end the stall or violate a check.
fn still_stalled(world: &World, actions: &[Action]) -> Option<World> {
    let violations = |world: &World| world.observer().violations().len();
    after(world, actions).filter(|end| violations(end) == violations(world) && end.is_stalled())
}
