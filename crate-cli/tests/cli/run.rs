use serde_json::Value;

use crate::{Finished, stopsign};

const PASSING: &str = "scenarios/calls/store.scenario";
const VIOLATING: &str = "disable decided-before-handover\ncampaign 1\nsettle\nreconfigure 1 to 1\n";
const CHAOS: &str = "seed 5\nlatency 1ms..40ms\nchaos 1s\n";

fn run(options: &[&str], scenario: &str) -> Finished {
    stopsign(&[&["run", "-"], options].concat(), scenario)
}

fn reports(run: &Finished) -> Vec<Value> {
    run.stdout.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn a_passing_file_gets_one_line_and_status_0() {
    let Finished { status, stdout, stderr } = stopsign(&["run", PASSING], "");
    assert_eq!((status, stdout.lines().count(), stderr.as_str()), (0, 1, ""));
    assert!(stdout.starts_with(&format!("{PASSING}: ok, seed 1, ")), "{stdout}");
}

#[test]
fn a_file_with_no_statement_does_not_pass() {
    for text in ["", "\u{feff}\r\n  # campaign 1\n"] {
        let Finished { status, stdout, stderr } = run(&[], text);
        assert_eq!((status, &*stdout), (2, ""));
        assert!(stderr.contains("no statements"), "{stderr}");
    }
    assert_eq!(run(&[], "nodes 1 2 3").stdout, "<stdin>: ok, seed 1, 0 events\n");
}

#[test]
fn the_first_false_expectation_ends_the_run_with_status_1() {
    let failed = run(&[], "campaign 1\n  expect node 1 leader\nexpect node 2 down");
    assert_eq!((failed.status, &*failed.stdout), (1, "<stdin>: FAILED, seed 1, 1 event\n"));
    assert!(failed.stderr.contains("<stdin>:2:3") && !failed.stderr.contains("down"));
}

#[test]
fn a_violation_fails_the_run_unless_it_is_expected() {
    let unexpected = run(&[], VIOLATING);
    assert_eq!(unexpected.status, 1);
    assert!(unexpected.stderr.contains("`successor` is violated"), "{}", unexpected.stderr);
    assert!(unexpected.stderr.contains("<stdin>:4:1"), "{}", unexpected.stderr);
    for (check, status) in [("", 0), ("successor", 0), ("once", 1)] {
        assert_eq!(run(&[], &format!("{VIOLATING}expect violation {check}")).status, status);
    }
}

#[test]
fn a_refusal_is_no_failure() {
    assert_eq!(run(&[], "propose 1 a").status, 0);
}

#[test]
fn unusable_input_gets_its_place_and_status_2() {
    for (scenario, place) in [
        (&b"settle\n setle"[..], "2:2"),
        (b"deliver accept", "1:1"),
        (b"crash 1\npropose 1 a", "2:1"),
        (b"call ann at 1 get k\ncall ann at 1 get k", "2:1"),
        (b"say \xff", "1:5"),
    ] {
        let Finished { status, stderr, .. } = stopsign(&["run", "-"], scenario);
        assert_eq!(status, 2, "{stderr}");
        assert!(
            stderr.contains(&format!("<stdin>:{place}")) && stderr.contains("help:"),
            "{stderr}"
        );
    }
}

#[test]
fn every_file_is_run_and_the_worst_status_wins() {
    let mixed = stopsign(&["run", "missing.scenario", "scenarios", "-", PASSING], "expect stall");
    assert_eq!((mixed.status, mixed.stdout.lines().count()), (2, 2));
    assert!(mixed.stderr.contains("missing.scenario: Cannot open"), "{}", mixed.stderr);
    assert!(mixed.stderr.contains("scenarios: This is a folder"), "{}", mixed.stderr);
    assert_eq!(run(&[PASSING], "expect stall").status, 1);
}

#[test]
fn seeds_override_the_files_and_decide_the_digest() {
    let own = reports(&run(&["--json"], CHAOS));
    let range = reports(&run(&["--json", "--seeds", "4..6"], CHAOS));
    assert_eq!(Vec::from_iter(range.iter().map(|report| &report["seed"])), [4, 5, 6]);
    assert_eq!(own, range[1..2]);
    assert_eq!(reports(&run(&["--json", "--seed", "6"], CHAOS)), range[2..]);
    assert_ne!(range[0]["digest"], range[1]["digest"]);
}

#[test]
fn seeds_that_make_no_sense_are_refused() {
    for options in
        [&["--seeds", "3..1"][..], &["--seeds", "3"], &["--seed", "1", "--seeds", "1..2"]]
    {
        assert_eq!(stopsign(&[&["run", PASSING], options].concat(), "").status, 2, "{options:?}");
    }
}

#[test]
fn json_reports_a_violation_as_data() {
    let [report] = &reports(&run(&["--json"], VIOLATING))[..] else { panic!("one run, one line") };
    assert_eq!((&report["file"], &report["passed"]), (&"<stdin>".into(), &false.into()));
    assert_eq!(report["violations"][0]["check"], "successor");
    assert_eq!((&report["problem"]["line"], &report["problem"]["column"]), (&4.into(), &1.into()));
    assert_eq!(report["disabled"][0], "decided-before-handover");
}

#[test]
fn a_trace_has_a_line_for_each_event_and_leaves_the_json_alone() {
    let traced = run(&["--json", "--trace"], CHAOS);
    assert_eq!(reports(&traced), reports(&run(&["--json"], CHAOS)));
    assert_eq!(reports(&traced)[0]["events"], traced.stderr.lines().count());
    assert!(run(&["--trace"], CHAOS).stdout.starts_with(&traced.stderr));
}

#[test]
fn stats_follow_the_line_of_the_run() {
    let calls = "format 1\ncampaign 1\nrun 100ms\ncall a at 2 put k 1\nrun 100ms\ncrash 3\ncall b at 3 get k\n";
    let stdout = run(&["--stats"], calls).stdout;
    let expected = [
        "  calls answered           1 of 2 (1 unavailable)",
        "  median wait              40ms",
        "  99th-percentile wait     unanswered (40ms among the answered)",
        "  longest without a write  40ms (from 0.100s)",
        "  handover pause           no handover",
        "  elections                1",
    ];
    assert_eq!(Vec::from_iter(stdout.lines().skip(1).take(6)), expected);
}

#[test]
fn a_range_of_seeds_ends_in_the_pool_of_all_their_calls() {
    let lines = reports(&run(&["--stats", "--events", "--seeds", "1..3"], "chaos 5s"));
    let facts = lines.iter().filter_map(|line| line["facts"].as_array()).flatten();
    let answers = facts.filter(|fact| fact["outcome"]["type"] == "ok");
    let mut waits = Vec::from_iter(answers.map(|fact| fact["took"].as_u64().unwrap()));
    waits.sort_unstable();
    let pool = lines.last().unwrap();
    assert_eq!((&pool["type"], &pool["stats"]["runs"]), (&"pool".into(), &3.into()));
    assert_eq!(pool["stats"]["calls"]["answered"], waits.len());
    assert_eq!(pool["stats"]["answeredWait"]["median"], waits[(waits.len() - 1) / 2]);
}

#[test]
fn events_come_before_their_run_even_if_it_fails() {
    let failed = run(&["--events"], VIOLATING);
    let lines = reports(&failed);
    let (report, events) = lines.split_last().unwrap();
    assert_eq!((failed.status, report), (1, &reports(&run(&["--json"], VIOLATING))[0]));
    assert_eq!(report["events"], events.len());
    assert!(events.iter().all(|event| event["type"] == "event"));
}
