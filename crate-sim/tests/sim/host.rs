//! Duties of the host that a scenario cannot observe, or not briefly.

use std::collections::BTreeSet;
use std::rc::Rc;

use stopsign_core::{NodeId, Seal};
use stopsign_world::action::Action;
use stopsign_world::envelope::{Kind, Payload};
use stopsign_world::event::{Fact, Refusal};
use stopsign_world::host::Machine;
use stopsign_world::limits::{CHECKPOINT_EVERY_SLOTS, CHUNK, WINDOW};
use stopsign_world::rule::Rule;
use stopsign_world::world::World;

use crate::chaos::setup_for;
use crate::{act, play};

/// Shows `holds` the machine of each event in some chaotic runs, before the event and after it.
/// It returns whether the event was one that it cares about, and many must be.
fn throughout_chaos(holds: impl FnMut(&Machine, &Machine, &World) -> bool) {
    throughout_chaos_without(&[], holds);
}

fn throughout_chaos_without(
    off: &[Rule],
    mut holds: impl FnMut(&Machine, &Machine, &World) -> bool,
) {
    let mut cases = 0;
    for seed in 1..=54 {
        let mut setup = setup_for(seed);
        setup.rules = setup.rules.without(off.iter().copied());
        let mut world = World::new(Rc::new(setup)).unwrap();
        let mut earlier = world.clone();
        let watch = |world: &World| {
            if let Some(id) = world.event().machine {
                let (before, after) = (earlier.machine(id).unwrap(), world.machine(id).unwrap());
                cases += u32::from(holds(before, after, world));
            }
            earlier = world.clone();
        };
        world.apply_watching(&Action::Chaos(4000, Default::default()), watch).unwrap();
    }
    assert!(cases >= 100, "only {cases} cases");
}

#[test]
fn an_envelope_of_another_configuration_is_refused_and_changes_nothing() {
    throughout_chaos(|before, after, world| {
        let event = world.event();
        let foreign = event.envelope().is_some_and(|envelope| {
            matches!(envelope.payload, Payload::Core(_))
                && envelope.configuration != before.configuration_id()
        });
        assert_eq!(event.refusal == Some(Refusal::MISMATCH), foreign);
        if foreign {
            assert_eq!(before.node_fingerprint(), after.node_fingerprint());
            assert_eq!(before.disk.journal, after.disk.journal);
            assert_eq!(before.applied(), after.applied());
            let by_host = |fact: &Fact| matches!(fact, Fact::Sent(sent) if matches!(sent.kind(), Kind::Status | Kind::Checkpoint));
            assert!(event.facts.iter().all(by_host), "{event:?}");
        }
        foreign
    });
}

#[test]
fn a_voter_forwards_only_to_the_leader_that_it_now_believes_in() {
    throughout_chaos_without(&[Rule::FollowHighestBallot, Rule::RelayCalls], |_, after, world| {
        let forward = world.event().sent().find(|sent| sent.kind() == Kind::Forward);
        let case = forward.zip(after.node().filter(|node| node.is_voter));
        case.inspect(|(forward, node)| assert_eq!(Some(forward.to), node.leader_hint)).is_some()
    });
}

#[test]
fn the_floor_is_always_that_of_the_saved_checkpoint_and_never_far_behind() {
    throughout_chaos(|before, after, _| {
        let Some(node) = after.node() else { return false };
        let saved = after.disk.checkpoint.as_ref().unwrap();
        assert_eq!(node.memory_floor, saved.applied);
        assert_eq!(node.configuration, saved.configuration.core_id());
        assert!(after.applied() <= saved.applied + CHECKPOINT_EVERY_SLOTS);
        before.node().is_some_and(|earlier| earlier.memory_floor < node.memory_floor)
    });
}

#[test]
fn a_restart_loses_nothing_that_was_applied_promised_or_voted() {
    throughout_chaos(|_, after, world| {
        let Some(node) = after.node().filter(|_| world.steps() % 16 == 0) else { return false };
        let mut copy = world.clone();
        let restart = [Action::Crash(after.id), Action::Restart(after.id)];
        if after.applied_stop().is_some()
            || restart.iter().any(|action| copy.apply(action).is_err())
        {
            return false;
        }
        let again = copy.machine(after.id).unwrap();
        assert_eq!(again.applied(), after.applied());
        let restored = again.node().unwrap();
        assert_eq!(restored.promised, node.promised);
        for tenant in node.held_slots().into_iter().filter(|held| held.slot > node.memory_floor) {
            let kept = restored.held(tenant.slot).unwrap();
            assert_eq!((kept.state, kept.value), (tenant.state, tenant.value));
            assert!(kept.promise >= tenant.promise && kept.vote == tenant.vote);
        }
        true
    });
}

#[test]
fn each_voter_has_an_election_timeout_of_its_own() {
    let timeouts = |seed| {
        let world = play(&format!("nodes 1 2 3 4 5 6 7 8 9\nseed {seed}"));
        let nodes = world.machines().map(|machine| machine.node().unwrap());
        nodes.map(|node| node.election_timeout_ticks).collect::<Vec<_>>()
    };
    let drawn: BTreeSet<_> = (1..=16).map(timeouts).collect();
    assert_eq!(drawn.len(), 16);
    for ticks in drawn {
        assert!(ticks.iter().all(|ticks| (10..=19).contains(ticks)));
        assert_eq!(BTreeSet::from_iter(ticks).len(), 9);
    }
}

#[test]
fn a_leader_is_elected_while_a_round_trip_fits_the_shortest_timeout() {
    for seed in 1..=16 {
        play(&format!("seed {seed}\nlatency 240ms\nexpect progress"));
    }
}

#[test]
fn a_leader_that_overestimates_a_peer_is_made_to_campaign_again() {
    let lone_votes = "propose 5 x\n".repeat(CHUNK + 1);
    play(&format!(
        "nodes 1 2 3 4 5
         disable step-down
         disable go-quiet
         campaign 5
         settle
         {lone_votes}
         drop all

         # n2's prepare for a second chunk tells n1 that n2 has decided the first.
         campaign 2
         deliver all prepare
         deliver all from 5
         deliver all from 3
         deliver prepare to 1
         drop all
         crash 5

         campaign 1
         drop prepare to 2
         settle
         crash 4
         propose 1 a
         drop accept to 2
         run 1999ms
         expect node 1 leader
         expect sent 1 accept from 1 to 2
         expect log 1 nothing
         run 100ms
         expect log 1 a"
    ));
}

/// The others have a higher floor than n2, so the last decisions pass through n2's full window.
/// Replayed, they would take the places of the first slots.
#[test]
fn decisions_beyond_the_window_do_not_spoil_a_restart() {
    let proposals = "propose 1 x\nsettle\n".repeat(WINDOW - 1);
    let last = WINDOW + 2;
    let mut world = play(&format!(
        "handover manual
         disable refuse-when-sealed
         campaign 1
         settle
         propose 1 a
         propose 1 b
         reconfigure 1 to 1 2 3
         settle
         trim 1
         trim 3
         {proposals}
         expect abandoned {last}"
    ));
    let n2 = |world: &World| world.machine(NodeId(2)).unwrap().clone();
    assert_eq!(n2(&world).node().unwrap().prefix, last as u64);
    act(&mut world, "crash 2\nrestart 2");
    assert_eq!((n2(&world).applied(), n2(&world).seal()), (3, Seal::Decided));
}

#[test]
fn a_removed_machine_is_safe_to_switch_off_once_a_majority_has_the_state() {
    let safe = |world: &World, id| {
        world.machine(NodeId(id)).unwrap().is_safe_to_switch_off(world.catalog())
    };
    let mut world = play(
        "campaign 1
         settle
         reconfigure 1 to 4 5 6 learners 7 8
         isolate 5
         isolate 6
         run 2s
         expect node 4 7 8 configuration 2",
    );
    assert!(!safe(&world, 1), "learners do not count");
    act(&mut world, "heal\nisolate 6\nrun 1s");
    assert_eq!([1, 2, 3, 4, 7].map(|id| safe(&world, id)), [true, true, true, false, false]);
    act(&mut world, "wipe 1\nwipe 2\nwipe 3");
    assert!(world.makes_progress());
}
