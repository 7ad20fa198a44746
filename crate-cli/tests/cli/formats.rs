//! Files from before format 2.

use serde_json::Value;
use stopsign_world::limits::MAX_SCENARIO_BYTES;

use crate::mdbook::preprocess;
use crate::stopsign;

const FAILS_NOW: &str = "campaign 1\nrun 1s\nexpect sent 0 heartbeat_ack\n";
const STEP: &str = "add `format 1` as its first line";

#[test]
fn every_command_that_runs_a_file_gives_the_step_that_would_make_it_pass() {
    let commands: [&[&str]; 4] =
        [&["run", "-"], &["link", "-"], &["render", "-"], &["search", "-", "--time", "1ms"]];
    for command in commands {
        let told = |text: &str| stopsign(command, text).stderr.contains(STEP);
        assert!(told(FAILS_NOW), "{command:?}");
        assert!(!told(&format!("format 2\n{FAILS_NOW}")), "{command:?}");
        assert!(!told(&format!("{FAILS_NOW}expect log 1 x")), "{command:?}");
    }
    let book = preprocess(&format!("```stopsign\n{FAILS_NOW}```"));
    assert!(book.status == 1 && book.stderr.contains(STEP), "{}", book.stderr);
}

#[test]
fn the_step_is_given_for_just_the_seeds_that_it_helps() {
    // The seed decides whose timer runs out first.
    let text = "run 3s\nexpect node 1 leader\nexpect sent 0 pre_vote\n";
    let reports = |text: &str| -> Vec<Value> {
        let lines = stopsign(&["run", "-", "--json", "--seeds", "1..12"], text).stdout;
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let is_told = |report: &Value| report["problem"]["help"].as_str().unwrap().contains(STEP);
    let told: Vec<_> = reports(text).iter().map(is_told).collect();
    let older = reports(&format!("format 1\n{text}"));
    assert_eq!(told, Vec::from_iter(older.iter().map(|report| report["passed"] == true)));
    assert!(told.contains(&true) && told.contains(&false));
    assert_eq!((&reports(text)[0]["format"], &older[0]["format"]), (&2.into(), &1.into()));
}

#[test]
fn the_largest_file_can_take_the_line() {
    let largest = FAILS_NOW.to_owned() + &"#".repeat(MAX_SCENARIO_BYTES - FAILS_NOW.len());
    assert_eq!(stopsign(&["run", "-"], format!("format 1\r\n{largest}")).status, 0);
    assert_eq!(stopsign(&["run", "-"], format!("format 1\r\n{largest}#")).status, 2);
}

#[test]
fn a_search_keeps_the_format_of_its_file() {
    for (given, written) in [("", "format 2\n"), ("format 1\n", "format 1\n")] {
        let search = ["search", "-", "--disable", "adopt-votes", "--time", "5m", "--threads", "1"];
        let found = stopsign(&search, format!("{given}campaign 1\nsettle\n")).stdout;
        assert!(found.starts_with(written) && found.matches("disable ").count() == 1, "{found}");
    }
}
