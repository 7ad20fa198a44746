use std::fs;

use crate::{Finished, stopsign};

/// The time is only a backstop for searches that find something.
fn search(arguments: &str, stdin: &str) -> Finished {
    let time = if arguments.contains("--time") { "" } else { "--time 5m" };
    let line = format!("search {arguments} {time}");
    stopsign(&line.split_whitespace().collect::<Vec<_>>(), stdin)
}

#[test]
fn a_counterexample_can_be_piped_to_run() {
    let found = search("--disable adopt-votes --threads 1", "");
    assert_eq!(found.status, 1, "{}", found.stderr);
    assert!(found.stderr.starts_with("Found with seed 1 "), "{}", found.stderr);
    assert_eq!(stopsign(&["run", "-"], found.stdout).status, 0);
}

#[test]
fn the_thread_count_does_not_change_the_counterexample() {
    let with =
        |threads| search(&format!("--disable sync-promises --seed 3 --threads {threads}"), "");
    let alone = with(1);
    assert_eq!(alone.status, 1);
    assert_eq!([with(2).stdout, with(5).stdout], [alone.stdout.clone(), alone.stdout]);
}

#[test]
fn a_file_is_kept_and_gains_the_disabled_rules() {
    let found = search("- --disable adopt-votes", "disable route-retirement\ncampaign 2\nsettle");
    let start = "disable adopt-votes\ndisable route-retirement\n\ncampaign 2\nsettle\n";
    assert!(found.stdout.contains(start), "{}", found.stdout);
    assert_eq!(stopsign(&["run", "-"], found.stdout).status, 0);
}

#[test]
fn out_is_replaced_by_a_finding_and_by_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("found.scenario");
    let search = |arguments: &[&str]| {
        stopsign(&[&["search", "--out", path.to_str().unwrap()], arguments].concat(), "")
    };
    fs::write(&path, "before").unwrap();
    assert_eq!(search(&["--time", "1ms"]).status, 0);
    assert_eq!(fs::read_to_string(&path).unwrap(), "before");
    let found = search(&["--disable", "deduplicate", "--time", "5m"]);
    assert_eq!((found.status, fs::read_to_string(&path).unwrap()), (1, found.stdout));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "no draft is left behind");
}

#[test]
fn finding_nothing_reports_coverage_and_claims_no_safety() {
    let nothing = search("--time 50ms --seeds 1..4", "");
    assert_eq!((nothing.status, &*nothing.stderr), (0, ""));
    for word in ["Nothing found", "runs", "states", "at most"] {
        assert!(nothing.stdout.contains(word), "{}", nothing.stdout);
    }
    assert!(!nothing.stdout.to_lowercase().contains("safe"), "{}", nothing.stdout);
}

#[test]
fn a_rule_that_is_safe_alone_is_explained() {
    let nothing = search("--time 50ms --disable refuse-when-sealed", "");
    assert_eq!(nothing.status, 0);
    assert!(nothing.stdout.contains("`abandon-above-seal`"), "{}", nothing.stdout);
}

#[test]
fn unusable_input_is_refused_before_the_search() {
    let cases = [
        ("--disable adopt-vote", "", "adopt-votes"),
        ("--time soon", "", "--time"),
        ("--threads 0", "", "--threads"),
        ("--seeds 9..1", "", "1..16"),
        ("--seed 1 --seeds 1..2", "", "cannot be used with"),
        ("--out no/such/folder/found.scenario", "", "Cannot write"),
        ("--out docs", "", "Cannot write"),
        ("absent.scenario", "", "Cannot open"),
        ("-", "campain 1", "<stdin>:1:1"),
        ("-", "settle\ndeliver accept", "<stdin>:2:1"),
    ];
    for (arguments, stdin, hint) in cases {
        let refused = search(arguments, stdin);
        assert_eq!((refused.status, &*refused.stdout), (2, ""), "{arguments}");
        assert!(refused.stderr.contains(hint), "{arguments}: {}", refused.stderr);
    }
}

#[test]
fn a_disabled_rule_lets_the_files_set_up_through() {
    let found = search("- --disable intersecting-quorums --out -", "quorums read 1 write 1");
    assert_eq!(found.status, 1, "{}", found.stderr);
    assert_eq!(stopsign(&["run", "-"], found.stdout).status, 0);
    assert!(!fs::exists(format!("{}/-", crate::ROOT)).unwrap());
}

#[test]
fn a_failing_expectation_is_reported_and_fails_though_nothing_is_found() {
    let nothing = search("- --time 50ms", "campaign 1\nexpect log 1 absent\nexpect node 2 down");
    assert!(nothing.status == 1 && nothing.stdout.contains("Nothing found"), "{}", nothing.stdout);
    for told in ["<stdin>:2:1", "<stdin>:3:1", "goes on without"] {
        assert!(nothing.stderr.contains(told), "{}", nothing.stderr);
    }
}
