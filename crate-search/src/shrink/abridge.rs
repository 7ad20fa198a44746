//! Ways to leave out most of a long schedule at a stroke.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::rc::Rc;

use stopsign_core::Quorums;
use stopsign_world::action::Action;
use stopsign_world::host::Standing;
use stopsign_world::setup::Setup;
use stopsign_world::world::World;

use crate::names::KEY;
use crate::schedule::{Schedule, play};

/// Endings of the schedule, shortest first, each on a fresh cluster like the one that it met. This
/// sheds the earlier slots, handovers and machines. `world` is at the start.
pub(super) fn endings(schedule: &Schedule, mut world: World) -> Vec<Schedule> {
    let lengths = std::iter::successors(Some(1), |length| Some(length + length / 4 + 1));
    let lengths: Vec<_> = lengths.take_while(|&length| length < schedule.actions.len()).collect();
    let (mut endings, mut configuration) = (Vec::new(), world.current_configuration().id);
    for (index, action) in schedule.actions.iter().enumerate() {
        let ending = &schedule.actions[index..];
        let has_handed_over = configuration != world.current_configuration().id;
        if has_handed_over || lengths.contains(&ending.len()) {
            configuration = world.current_configuration().id;
            let actions = [&lead_in(&world), ending].concat();
            endings.push(Schedule { setup: Rc::new(setup_like(&world)), actions });
        }
        play(&mut world, action);
    }
    endings.reverse();
    endings
}

/// A set-up that begins in the latest configuration.
pub(super) fn setup_like(world: &World) -> Setup {
    let configuration = world.current_configuration();
    let (voters, quorums) = (configuration.voters(), configuration.membership.quorums());
    Setup {
        voters: voters.to_vec(),
        learners: configuration.learners.clone(),
        proposers: configuration.proposers.clone(),
        mode: configuration.mode,
        quorums: (quorums != Quorums::majorities(voters.len())).then_some(quorums),
        ..Setup::clone(world.setup())
    }
}

/// Gives a fresh cluster the leader and the faults of `world`.
fn lead_in(world: &World) -> Vec<Action> {
    let leader = world.machines().find(|machine| machine.standing() == Standing::Leader);
    let election =
        leader.into_iter().flat_map(|leader| [Action::Campaign(leader.id), Action::Settle]);
    let conditions = world.conditions().in_force().iter().cloned().map(Rc::new).map(Action::Set);
    let cuts = world.network().cuts().iter().cloned().map(Action::Cut);
    let crashes = world.machines().filter_map(|machine| match machine.crash_plan {
        _ if !machine.is_up => Some(Action::Crash(machine.id)),
        plan => plan.map(|plan| Action::ArmCrash(machine.id, plan)),
    });
    election.chain(conditions).chain(cuts).chain(crashes).collect()
}

/// The actions without each kind in turn, and with the calls on one key alone.
pub(super) fn without_a_kind(actions: &[Action]) -> Vec<Vec<Action>> {
    let kind = |action: &Action| match action {
        Action::Intervene(intervention, _) => {
            (discriminant(action), Some(discriminant(intervention)))
        }
        _ => (discriminant(action), None),
    };
    let (mut kinds, mut keys) = (Vec::new(), BTreeSet::new());
    for action in actions {
        if !kinds.contains(&kind(action)) {
            kinds.push(kind(action));
        }
        if let Action::Call { key, .. } = action {
            keys.insert(key);
        }
    }
    let without = |gone| actions.iter().filter(|action| kind(action) != gone).cloned().collect();
    let on_one_key = |kept: &Rc<str>| {
        let on_plain_key = |mut action| {
            if let Action::Call { key, .. } = &mut action {
                *key = (key == kept).then(|| KEY.into())?;
            }
            Some(action)
        };
        actions.iter().cloned().filter_map(on_plain_key).collect()
    };
    keys.into_iter().map(on_one_key).chain(kinds.into_iter().map(without)).collect()
}
