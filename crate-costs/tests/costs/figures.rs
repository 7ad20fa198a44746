//! Each figure against one worked out by hand.

use serde_json::{Value, json};
use stopsign_costs::{Gap, Replay, Stats};
use stopsign_scenario::Statement;
use stopsign_scenario::history::History;
use stopsign_world::action::Action;
use stopsign_world::envelope::Kind;

use crate::{led, stats};

/// From, for how long, and whether the run ended in it.
fn span(gap: Option<Gap>) -> Option<(u32, u32, bool)> {
    gap.map(|gap| (gap.start, gap.duration, gap.unfinished))
}

fn longest_gap(statements: &str) -> Option<(u32, u32, bool)> {
    span(stats(&led(statements)).service.longest_gap)
}

#[test]
fn three_calls_give_their_waits_and_envelopes() {
    let stats = stats(&led("call a at 1 put k 1\nrun 100ms\ncall b at 2 put k 2\nrun 100ms\n\
         call c at 3 get k\ndelay forward by 300ms\nrun 1s"));
    let json = json!(stats);
    assert_eq!(json["wait"], json!({ "median": 40, "p99": 340 }));
    assert_eq!((&json["calls"]["answered"], &json["time"]), (&json!(3), &json!(1300)));
    // The slow call is a read, and the idle time is nobody's outage.
    assert_eq!(span(stats.service.longest_gap), Some((200, 40, false)));
    let kinds =
        [Kind::Prepare, Kind::Accept, Kind::Accepted, Kind::Forward, Kind::Reply, Kind::Nack];
    assert_eq!(kinds.map(|kind| stats.counts.sent(kind)), [2, 6, 6, 2, 2, 0]);
    assert_eq!((&json["envelopes"]["accept"], &json["elections"]), (&json!(6), &json!(1)));
}

#[test]
fn a_run_with_no_calls_has_no_waits_and_not_waits_of_zero() {
    let stats = stats(&led("propose 1 x\nrun 1s"));
    let json = json!(stats);
    assert_eq!(json["wait"], json!({ "median": null, "p99": null }));
    assert_eq!(json["longestWithoutWrite"], Value::Null);
    let values = stats.rows().map(|row| row.value);
    assert_eq!(values[..5], ["0 of 0", "no calls", "no calls", "no write tried", "no handover"]);
}

#[test]
fn an_outage_that_lasts_is_counted_to_the_end() {
    let stats = stats(&led("call a at 1 put k 1\nrun 100ms\ncrash 2\ncrash 3\n\
         call b at 1 put k 2\ncall c at 2 put k 3\nrun 3500ms\ncall d at 1 put k 4\nrun 500ms"));
    let json = json!(stats);
    assert_eq!(
        json["calls"],
        json!({ "total": 4, "answered": 1, "unknown": 1, "unavailable": 1, "pending": 1 })
    );
    assert_eq!(
        (&json["wait"]["median"], &json["answeredWait"]["median"]),
        (&json!(null), &json!(20))
    );
    assert_eq!(span(stats.service.longest_gap), Some((200, 4000, true)));
    assert!(stats.to_string().contains("at least 4s (from 0.200s to the end)"), "{stats}");
}

#[test]
fn only_an_answer_to_a_write_ends_a_gap() {
    let failed = "crash 3\ncall a at 3 put k 1\nrun 200ms\ncall b at 1 get k\nrun 300ms\n";
    assert_eq!(longest_gap(failed), Some((100, 500, true)));
    assert_eq!(
        longest_gap(&format!("{failed}call c at 1 put k 2\nrun 1s")),
        Some((100, 520, false))
    );
}

#[test]
fn a_gap_begins_again_at_an_answer_while_another_write_is_open() {
    let both = "call a at 2 put k 1\ndelay forward by 300ms\ncall b at 1 put k 2\nrun 1s";
    assert_eq!(longest_gap(both), Some((120, 320, false)));
}

#[test]
fn a_handover_pauses_writes_until_the_successor_answers_one() {
    let pause = |then: &str| {
        let sealed = "call a at 2 put k 1\nrun 10ms\nreconfigure 1 to 1 2 3\nrun 40ms\n";
        let [handover] = stats(&led(&format!("{sealed}{then}"))).service.handovers[..] else {
            panic!("one handover")
        };
        assert_eq!(handover.configuration, 1);
        span(handover.pause)
    };
    // The write from below the stop sign is answered after the seal, and tells nothing of C2.
    assert_eq!(pause("run 1s"), None);
    assert_eq!(pause("call b at 1 put k 2\nrun 70ms"), Some((150, 70, true)));
    // n1 campaigns at 220 ms. As a candidate it refuses the call, which it tries again 50 ms later.
    assert_eq!(pause("call b at 1 put k 2\nrun 70ms\ncampaign 1\nrun 1s"), Some((150, 140, false)));
}

#[test]
fn pooled_runs_keep_an_unfinished_outage_in_sight() {
    let mut pooled = Stats::default();
    pooled.pool(&stats(&led("call a at 2 put k 1\ndelay forward by 300ms\nrun 1s")));
    let quick = "call a at 1 put k 1\nrun 50ms\n".repeat(3);
    pooled.pool(&stats(&led(&format!("{quick}isolate 1\ncall a at 1 put k 1\nrun 90ms"))));
    let json = json!(pooled);
    assert_eq!(
        (&json["runs"], &json["time"], &json["elections"]),
        (&json!(2), &json!(1440), &json!(2))
    );
    assert_eq!(json["wait"], json!({ "median": 20, "p99": 340 }));
    assert_eq!(span(pooled.service.longest_gap), Some((100, 340, false)));
    assert!(pooled.to_string().contains("also at least 90ms from 0.250s to the end"), "{pooled}");
}

#[test]
fn a_replay_follows_a_run_that_grows_or_parts() {
    let mut history = History::of("chaos 2s").unwrap();
    let mut replay = Replay::new(&history);
    assert!(!replay.work(100));
    history.push(Statement::Act(Action::Run(1000))).unwrap();
    assert!(replay.follow(&history));
    assert_eq!(replay.stats(), stats(&history));
    let cut = history.cut_at(50);
    assert!(!replay.follow(&cut));
    assert_eq!(replay.stats(), stats(&History::of(&cut.text()).unwrap()));
}
