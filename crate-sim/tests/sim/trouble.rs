//! Slow and lossy links, pauses, slow disks, timeouts and steady loads.

use stopsign_scenario::history::History;
use stopsign_sim::scenario::{ProblemKind, Run, Statement, parse, parse_action};
use stopsign_world::catalog::CallState;
use stopsign_world::event::{Cause, Event, Fact, Loss};
use stopsign_world::limits::MAX_WAITING;
use stopsign_world::random::Random;

use crate::{act, play};

const LED: &str = "campaign 1\nsettle\n";

fn events(text: &str) -> Vec<Event> {
    let mut events = Vec::new();
    let mut run = Run::new(parse(text).unwrap()).unwrap();
    run.finish(|world| events.push(world.event().clone())).unwrap();
    events
}

#[track_caller]
fn problem(text: &str) -> (ProblemKind, String) {
    let problem =
        parse(text).and_then(Run::new).and_then(|mut run| run.finish(|_| {})).unwrap_err();
    (problem.kind, problem.message)
}

#[test]
fn the_latest_latency_of_a_link_counts_and_only_one_way() {
    let world = play(
        "latency 70ms from 1\nlatency 5ms\nlatency 30ms from 1 to 3\nnodes 1 2 3 4\ncampaign 1\ncampaign 2",
    );
    let takes = |world: &stopsign_world::world::World, from, to| {
        let mut envelopes = world.network().envelopes();
        envelopes.find(|sent| (sent.from.0, sent.to.0) == (from, to)).unwrap().arrives_at
    };
    assert_eq!([(1, 2), (1, 3), (2, 1)].map(|(from, to)| takes(&world, from, to)), [70, 30, 5]);
    let world = play("latency 70ms from 1\nsettle\nlatency 20ms\ncampaign 1");
    assert_eq!(takes(&world, 1, 2), 20);
}

#[test]
fn loss_takes_its_share_of_the_links_named_and_outlasts_heal() {
    let all =
        events(&format!("loss 20% to 3\n{LED}isolate 2\nheal\nclients at 1 every 10ms\nrun 10s"));
    let count = |to, is_lost| {
        let fits = |event: &&Event| {
            event.envelope().is_some_and(|envelope| envelope.to.0 == to)
                && matches!(event.cause, Cause::Lost(_, Loss::Chance)) == is_lost
        };
        all.iter().filter(fits).count()
    };
    let percent = 100 * count(3, true) / (count(3, true) + count(3, false));
    assert!((17..23).contains(&percent), "{percent}");
    assert_eq!(count(2, true), 0);
    play("loss 100%\nrun 3s\nexpect stall\nloss 0%\nexpect progress");
}

#[test]
fn unblock_lifts_only_the_cut_that_it_names() {
    let world =
        play("block to 2\nisolate 3\npartition 1 | 2\nunblock to 2\nunblock partition 1 | 2");
    assert_eq!(
        Vec::from_iter(world.network().cuts().iter().map(|cut| cut.to_string())),
        ["isolate 3"]
    );
    assert!(problem("block to 2\nunblock to 3").1.ends_with("no such cut is in force"));
}

#[test]
fn a_paused_machine_does_nothing_and_then_all_that_waited_in_order() {
    let all = events(&format!(
        "{LED}pause 3\npropose 1 a\nrun 200ms\ncall ann at 3 put k v\npropose 1 b\nrun 2s\n\
         expect node 3 paused\nexpect node 3 applied 0\nresume 3\nexpect node 3 applied 2\n\
         settle\nexpect call ann ok v\nexpect elections 1"
    ));
    let own = all.iter().filter(|event| event.machine.is_some_and(|id| id.0 == 3));
    let own: Vec<_> =
        own.skip_while(|event| !matches!(event.cause, Cause::Pause)).skip(1).collect();
    let resumed = own.iter().position(|event| matches!(event.cause, Cause::Resume)).unwrap();
    let subject = |event: &&Event| match &event.cause {
        Cause::Queued(envelope) | Cause::Arrived(envelope) => Some(envelope.id),
        _ => None,
    };
    assert!(resumed > 10 && own[..resumed].iter().all(|event| event.facts.is_empty()));
    assert!(
        own[..resumed].iter().map(subject).eq(own[resumed + 1..][..resumed].iter().map(subject))
    );
}

#[test]
fn a_call_at_a_paused_machine_gets_its_deadline_and_never_takes_effect() {
    play(&format!(
        "{LED}pause 2\ncall ann at 2 put k v\nrun 3s\nexpect call ann unavailable\nresume 2\nrun 2s\n\
         expect node 1 2 3 key k nothing"
    ));
}

#[test]
fn a_long_pause_overflows_its_queue_and_is_survived() {
    let mut world = play(&format!("{LED}clients at 1 every 20ms\npause 3\nrun 60s\nclients off"));
    assert_eq!(world.machines().last().unwrap().backlog(), MAX_WAITING);
    act(&mut world, "resume 3\nrun 5s");
    assert!(world.machines().all(|machine| machine.applied() == 3000));
}

#[test]
fn a_slow_disk_holds_back_what_follows_a_write_and_a_crash_loses_both() {
    let start = format!("nodes 1 2\n{LED}disk 2 100ms\npropose 1 x\nrun 109ms\n");
    let waits = "expect sent 0 accepted\nexpect chosen 1 nothing\n";
    play(&format!("{start}{waits}run 1ms\nexpect sent 1 accepted\nexpect chosen 1 x"));
    let world = play(&format!("{start}crash 2\nrun 10ms\nrestart 2\nsettle\n{waits}"));
    assert!(world.machines().last().unwrap().node().unwrap().held(1).is_none());
}

#[test]
fn a_write_that_comes_during_a_sync_waits_for_the_next() {
    let all = events(&format!(
        "{LED}disk 2 100ms\nisolate 3\npropose 1 a\nrun 30ms\npropose 1 b\npropose 1 c\nrun 200ms"
    ));
    let chosen = all.iter().flat_map(|event| {
        event.facts.iter().filter(|fact| matches!(fact, Fact::Chosen { .. })).map(|_| event.time)
    });
    assert_eq!(Vec::from_iter(chosen), [110, 210, 210]);
}

#[test]
fn settle_waits_for_no_disk_and_a_mended_disk_ends_its_sync() {
    play(
        "disk 1 1h\ndisk 2 1h\ncampaign 1\nsettle\npropose 1 x\nsettle\nexpect node 1 2 3 applied 1",
    );
    play(&format!("{LED}disk 1 1h\npropose 1 x\nrun 50ms\ndisk 1 0ms\nrun 50ms\nexpect log 1 x"));
}

#[test]
fn the_timeout_decides_when_an_election_comes_in_either_format_and_after_a_restart() {
    for format in ["format 1", "format 2"] {
        play(&format!(
            "{format}\ntimeout 3s..4s\nrun 2.9s\nexpect elections 0\nrun 5s\nexpect leader"
        ));
        play(&format!(
            "{format}\n{LED}timeout 5s..6s\ncrash 2\nrestart 2\ncrash 1\nrun 4.9s\nexpect elections 1\n\
             run 5s\nexpect elections at least 2"
        ));
    }
}

#[test]
fn clients_call_on_time_whatever_becomes_of_the_calls() {
    play(&format!(
        "{LED}clients at 1 2 every 100ms\nrun 1s\nclients off\nrun 1s\nexpect answered\nexpect node 1 key load 20"
    ));
    let world = play(&format!(
        "{LED}crash 2\ncrash 3\nclients at 1 every 2ms\nrun 4s\ncall ann at 1 get k\nsettle\nexpect stall\n\
         restart 2\nexpect progress"
    ));
    assert_eq!(world.catalog().calls().len(), 2001);
    assert!(world.catalog().calls().all(|(_, call)| !matches!(call.state, CallState::Ok(_))));
}

#[test]
fn clients_wait_for_a_machine_that_is_still_to_come() {
    let world =
        play(&format!("clients at 4 every 100ms\n{LED}run 1s\nreconfigure 1 to 1 2 4\nrun 950ms"));
    assert_eq!(world.catalog().calls().len(), 10);
}

#[test]
fn chaos_keeps_to_the_kinds_that_it_is_given() {
    for seed in 1..=8 {
        let has = |mix: &str, test: fn(&Cause) -> bool| {
            let text = format!("seed {seed}\nchaos 8s {mix}\nrun 10s\nexpect progress");
            events(&text).iter().any(|event| test(&event.cause))
        };
        assert!(!has("without reconfigure", |cause| matches!(
            cause,
            Cause::Reconfigure(_) | Cause::Pause
        )));
        assert!(!has("with crashes and cuts", |cause| matches!(
            cause,
            Cause::Intervened(_) | Cause::Trim
        )));
        assert!(!has("with drop without calls", |cause| matches!(cause, Cause::Call(..))));
        assert!(has("with pause, drop", |cause| matches!(cause, Cause::Pause)));
        assert!(
            play(&format!("seed {seed}\nchaos 3s with pause"))
                .machines()
                .all(|machine| !machine.is_paused)
        );
    }
}

/// Set `SEEDS` for more. The loss ends first: a phase one needs whole answers, so with a large read
/// quorum it can take many tries.
#[test]
fn chaos_on_slow_disks_with_pauses_is_safe_and_recovers() {
    let seeds = std::env::var("SEEDS").map_or(24, |seeds| seeds.parse().unwrap());
    for seed in 1..=seeds {
        let mut random = Random::new(seed, "trouble");
        let disks: String = (1..=5)
            .map(|id| format!("disk {id} {}ms\n", [0, 3, 25, 120][random.below(4)]))
            .collect();
        let mode = ["leader", "rotating"][random.below(2)];
        let kinds = ["", "with pause crash reconfigure trim campaign drop"][random.below(2)];
        play(&format!(
            "nodes 1 2 3 4 5\nseed {seed}\nmode {mode}\nlatency 1ms..30ms\n{disks}loss 3%\nclients at 1 2 every 90ms\n\
             chaos 6s {kinds}\nloss 0%\nrun 5s\nexpect progress\nexpect safe"
        ));
    }
}

#[test]
fn bounds_leaders_and_waits_can_each_fail() {
    let run = format!("{LED}call ann at 2 put k within\nrun 1s\n");
    let holds = "leader; elections 1; elections at least 1; elections at most 1; sent at least 2 accept; \
        sent at most 2 accept; rejected at most 0; node 1 applied at least 1; call ann ok within; \
        call ann ok within 40ms; call ann ok within within 1s";
    for claim in holds.split("; ") {
        play(&format!("{run}expect {claim}"));
    }
    let fails = "expect elections at least 2; expect elections at most 0; expect sent at most 1 accept; \
        expect node 1 applied at most 0; expect node 1 paused; expect call ann ok within 39ms; \
        expect call ann ok other within 1s; pause 1\nexpect leader; crash 1\nexpect leader; \
        isolate 1\ncampaign 2\nsettle\nexpect leader";
    for ending in fails.split("; ") {
        assert_eq!(problem(&format!("{run}{ending}")).0, ProblemKind::Failed, "{ending}");
    }
    assert!(problem("mode rotating\nexpect leader").1.contains("own its slots in turn"));
}

#[test]
fn each_done_by_hand_at_the_start_replays_from_its_text() {
    let actions = "latency 40ms; latency 1ms..9ms from 1 2 to 3; loss 0.5 % to 2; loss off; disk n2 1s; \
        timeout 1s..2s; clients at 1, 2 every 50ms; clients off; pause 1; chaos 1s with Crashes without call";
    for action in actions.split("; ") {
        let mut history = History::of("latency 20ms\ntimeout 600ms..900ms\n").unwrap();
        for action in [action, "run 3s"] {
            history.push(Statement::Act(parse_action(action).unwrap())).unwrap();
        }
        let replayed = History::of(&history.text()).unwrap();
        assert_eq!(replayed.end().digest(), history.end().digest(), "{action}");
    }
}

#[test]
fn a_cut_among_the_set_up_lines_keeps_the_set_up() {
    let history =
        History::of("loss 5%\ndisk 4 9ms\nnodes 1 2 3 4\npause 2\nseed 3\nrun 1s\n").unwrap();
    assert_eq!(history.cut_at(1).text(), "loss 5%\nnodes 1 2 3 4\nseed 3\n");
}

#[test]
fn a_mistake_says_what_to_write() {
    let texts = "loss 0.2; loss 120%; loss 0.001%; loss 5% form 1; loss 5% from 1 to 1; latency 9ms from 7; \
        latency 9ms to 1 to 2; disk 50ms; timeout 0ms..1s; clients 1 every 1s; clients at 1 every 0ms; \
        chaos 1s with; chaos 1s with crahs; chaos 1s with drop without drop; resume 1; pause 1\ncampaign 1; \
        freeze 1; isolate 1\nunblock from 1; expect leader 1; expect elections < 3; expect sent at 3; \
        expect call ann ok within 5";
    let report = |text: &str| {
        let played = parse(text).and_then(Run::new).and_then(|mut run| run.finish(|_| {}));
        let problem = played.expect_err(text);
        format!("{text}\n  {}\n  {}\n", problem.message, problem.help)
    };
    insta::assert_snapshot!(texts.split("; ").map(report).collect::<String>());
}
