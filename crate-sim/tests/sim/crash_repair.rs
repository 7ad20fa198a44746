//! A crash at every point from proposing a stop sign to the next configuration's first message.

use stopsign_core::NodeId;
use stopsign_world::catalog::{CallState, Datum, Entry};
use stopsign_world::envelope::Payload;
use stopsign_world::world::World;

use crate::chaos::has_converged;
use crate::{act, play};

const CRASHES: [&str; 5] =
    ["", "before sync", "before send", "before sync in handover", "before send in handover"];

/// The world after each event. One call has run before the stop sign. Another follows it, and is
/// forwarded to a sealed leader or chosen above the seal.
fn points(mode: &str, next: &str) -> Vec<World> {
    let mut world = play(&format!(
        "mode {mode}
         learners 7
         campaign 1
         settle
         call ann at 1 add visits 1
         propose 2 filler
         propose 3 filler
         settle
         expect call ann ok 1
         reconfigure 1 to {next}
         expect ok
         call bob at 3 add visits 10"
    ));
    let mut points = vec![world.clone()];
    for _ in 0..1000 {
        act(&mut world, "step");
        points.push(world.clone());
        let mut sent = world.network().envelopes();
        if sent.any(|envelope| {
            envelope.configuration == 2 && matches!(envelope.payload, Payload::Core(_))
        }) {
            return points;
        }
    }
    panic!("the next configuration never speaks");
}

/// Lets time pass until the crash has come, and returns whether it did.
fn await_crash(world: &mut World, victim: NodeId) -> bool {
    (0..400).any(|_| {
        let down = !world.machine(victim).unwrap().is_up;
        if !down {
            act(world, "step");
        }
        down
    })
}

fn assert_repaired(mut world: World, case: &str) {
    act(&mut world, "run 4s\ncall eve at 2 get visits\nrun 3s");
    assert!(world.observer().violations().is_empty(), "{case}");
    assert!(has_converged(&world), "{case}");

    let result =
        |client| world.catalog().call(world.catalog().latest_call_of(client).unwrap()).state;
    let read = |total| result("eve") == CallState::Ok(Datum::Number(total));
    match result("bob") {
        CallState::Ok(_) => assert!(read(11), "{case}"),
        CallState::Unknown => assert!(read(11) || read(1), "{case}"),
        _ => assert!(read(1), "{case}"),
    }

    let choices = &world.observer().choices;
    let mut chosen = (1..=choices.highest_slot()).flat_map(|slot| choices.chosen(slot));
    let stop_was_chosen = chosen.any(|tally| matches!(tally.entry, Entry::Stop(_)));
    assert_eq!(world.observer().log.epochs().len(), 1 + usize::from(stop_was_chosen), "{case}");
}

fn crash_everywhere(mode: &str, next: &str) {
    let mut crashes = [0; CRASHES.len()];
    for point in points(mode, next) {
        for victim in point.machines().map(|machine| machine.id) {
            for (kind, when) in CRASHES.iter().enumerate() {
                let mut crashed = point.clone();
                act(&mut crashed, &format!("crash {victim} {when}"));
                if !await_crash(&mut crashed, victim) {
                    continue;
                }
                crashes[kind] += 1;
                for absence in ["step 0", "run 1.2s"] {
                    let mut world = crashed.clone();
                    act(&mut world, &format!("{absence}\nrestart {victim}"));
                    let step = point.steps();
                    assert_repaired(
                        world,
                        &format!("step {step}: crash {victim} {when}, {absence}"),
                    );
                }
            }
        }
    }
    assert!(crashes.iter().all(|&count| count >= 20), "{crashes:?}");
}

#[test]
fn a_leader_replaces_a_voter() {
    crash_everywhere("leader", "2 3 4 learners 7");
}

#[test]
fn a_leader_hands_over_to_strangers() {
    crash_everywhere("leader", "4 5 7");
}

#[test]
fn owners_replace_a_voter() {
    crash_everywhere("rotating", "2 3 4 learners 7");
}

#[test]
fn owners_hand_over_to_strangers() {
    crash_everywhere("rotating", "4 5 7");
}

#[test]
fn a_proposer_that_crashes_in_the_act_loses_the_stop_sign_or_finishes_it() {
    for (mode, owner_or_leader) in [("leader", "campaign 1"), ("rotating", "propose 2 b")] {
        for (point, configuration) in [("sync", 1), ("send", 2)] {
            play(&format!(
                "mode {mode}
                 nodes 1 2
                 campaign 1
                 settle
                 crash 1 before {point}
                 reconfigure 1 to 1 2
                 expect sent 0 accept
                 restart 1
                 {owner_or_leader}
                 run 5s
                 expect node 1 2 configuration {configuration}
                 expect progress"
            ));
        }
    }
}
