//! Input that asks for too much is told the limit.

use stopsign_scenario::history::History;
use stopsign_sim::scenario::{Problem, ProblemKind, parse};
use stopsign_world::limits::{MAX_CUTS, MAX_PROGRESS_CHECKS, MAX_SCENARIO_BYTES, MAX_VALUE_BYTES};

use crate::parsing::problem_with;
use crate::play;

#[test]
fn input_beyond_a_limit_is_refused_with_the_limit() {
    let blocks: String = (0..=MAX_CUTS).map(|slot| format!("block slot {slot}\n")).collect();
    let calls: String = (0..=256).map(|client| format!("call {client} at 1 get k\n")).collect();
    for (text, limit) in [
        ("#".repeat(MAX_SCENARIO_BYTES + 1), "4 MB"),
        (format!("propose 1 {}", "x".repeat(MAX_VALUE_BYTES + 1)), "256 bytes"),
        ("nodes 1 2 3 4 5 6 7 8 9 10".into(), "the limit is 9"),
        ("learners 4 5 6 7 8 9 10 11 12 13 14 15 16 17".into(), "the limit is 16"),
        ("reconfigure 1 to 4 5 6 7 8 9 learners 10 11 12 13 14 15 16 17".into(), "16 machines"),
        ("run 21601s".into(), "6 hours"),
        ("run 99999999999999999999h".into(), "6 hours"),
        ("step\nrun 6h".into(), "6 hours"),
        ("tick 1 4000000000".into(), "432000"),
        ("configuration 4294967295\nreconfigure 1 to 1".into(), "4294967295"),
        (format!("campaign 1\n{}", "duplicate all\n".repeat(20)), "10000 envelopes"),
        (
            format!("campaign 1\n{}", "duplicate all\n".repeat(12) + &"drop all to 1\n".repeat(30)),
            "100000000 envelopes",
        ),
        (blocks, "256 blocks"),
        (calls, "256 calls"),
    ] {
        let Problem { kind, message, help, .. } = problem_with(&text);
        assert_eq!(kind, ProblemKind::Unusable, "{message}");
        assert!(message.contains(limit) || help.contains(limit), "{message}; {help}");
    }
}

#[test]
fn metadata_beyond_its_limit_is_the_protocols_to_refuse() {
    let reconfigure = |bytes| format!("reconfigure 1 to 1 metadata {}", "x".repeat(bytes));
    let (over, at) = (reconfigure(257), reconfigure(256));
    play(&format!(
        "nodes 1\ncampaign 1\n{over}\nexpect refused Metadata_Too_Large\n{at}\nexpect ok"
    ));
}

#[test]
fn totals_are_refused_before_anything_runs_at_the_line_that_passes_them() {
    let checks = "expect progress\n".repeat(MAX_PROGRESS_CHECKS as usize);
    for (most, more, limit) in [
        ("chaos 5h\nrun 60min\n", "run 1ms", "6 hours"),
        ("tick 1 400000\ntick 2 32000\n", "tick 3", "432000"),
        (&checks, "expect stall", "64 times"),
    ] {
        assert!(parse(most).is_ok(), "{most}");
        let Problem { span, message, .. } = parse(&format!("{most}{more}")).unwrap_err();
        assert!(span.start == most.len() && message.contains(limit), "{message}");
    }
}

#[test]
fn a_history_stops_at_its_limit_with_the_line_that_passes_it() {
    // Few things make events as cheaply as calls that are refused and tried again.
    let calls: String = (0..16).map(|client| format!("call {client} at 2 get k\n")).collect();
    let text =
        format!("deadline 6h\nmode rotating\nreconfigure 2 to 1\ncrash 1\ncrash 3\n{calls}run 6h");
    let Problem { span, message, .. } =
        History::of(&text).map(|history| history.steps()).unwrap_err();
    assert!(&text[span] == "run 6h" && message.contains("6000000 events"), "{message}");
}
