//! The `stopsign` command, from the start of its process to the end.

use std::io::Write;
use std::process::{Command, Output};

use super::files::TRACE;
use super::scenarios::{CALLS, EVENTS, TOUR, minute_of_chaos};
use crate::case::Case;

/// What an event costs differs by a fifth from one seed to another.
const SEEDS: u64 = 64;

/// A unit, and what checks the output and says how many of those it was.
pub(super) type Count = (&'static str, fn(&Output) -> u64);

/// The words of `arguments` that stand in braces are filled in.
pub(super) fn case(
    name: &str,
    arguments: &'static str,
    file: fn(u64) -> Vec<u8>,
    (unit, count): Count,
) -> Case {
    let case = Case::new(name, unit, move |inputs, meter| {
        let mut input = tempfile::NamedTempFile::new().unwrap();
        input.write_all(&file(inputs.seed)).unwrap();
        let mut command = Command::new(&inputs.stopsign);
        for word in arguments.split(' ') {
            match word {
                "{file}" => command.arg(input.path()),
                "{500-files}" => command.args([input.path(); 500]),
                "{python}" => command.arg("python3 nodes/python/paxos.py"),
                "{raft}" => command.arg("node nodes/javascript/raft.js"),
                "{seed}" => command.arg(inputs.seed.to_string()),
                "{seeds}" => command.arg(format!("{}..{}", inputs.seed, inputs.seed + SEEDS - 1)),
                _ => command.arg(word),
            };
        }
        meter.command(&mut command, count);
    });
    case.with_memory()
}

pub(super) fn printed(output: &Output, status: i32) -> &str {
    assert_eq!(output.status.code(), Some(status), "{}", String::from_utf8_lossy(&output.stderr));
    str::from_utf8(&output.stdout).unwrap()
}

/// The sum of the numbers in the lines that end like `ok, seed 1, 35 events`.
pub(super) fn reported(output: &Output, ending: &str) -> u64 {
    let number = |line: &str| line.strip_suffix(ending)?.rsplit(' ').next()?.parse::<u64>().ok();
    let sum = printed(output, 0).lines().filter_map(number).sum();
    assert_ne!(sum, 0);
    sum
}

pub(super) fn once(output: &Output, status: i32, wanted: &str) -> u64 {
    assert!(printed(output, status).contains(wanted));
    1
}

/// How many there are, which must be what the run's own line says.
fn event_lines(output: &Output) -> u64 {
    let (events, report) = printed(output, 0).trim_end().rsplit_once('\n').unwrap();
    let count = events.lines().count() as u64;
    assert_eq!(report.parse::<serde_json::Value>().unwrap()["events"], count);
    count
}

pub(super) fn cases() -> Vec<Case> {
    let events: Count = ("events", |output| reported(output, " events"));
    let (tour, minute) = (|_| TOUR.into(), |seed| minute_of_chaos(seed).into());
    let million = |seed| (EVENTS.text)(seed, 1_000_000).into();
    let calls = |seed| (CALLS.text)(seed, 10_000).into();
    let search = "search --disable adopt-votes --threads 1 --time 10m --seed {seed}";
    vec![
        case("run the tour", "run {file}", tour, ("time", |output| once(output, 0, ": ok"))),
        case("run 60 s of chaos, 64 seeds", "run {file} --seeds {seeds}", minute, events),
        case("run a million events", "run {file}", million, events).uncounted(),
        case("run --events, 60 s of chaos", "run {file} --events", minute, ("events", event_lines)),
        case("run --trace, 60 s of chaos", "run {file} --trace", minute, events),
        case("link to the tour", "link {file}", tour, ("time", |output| once(output, 0, "#run"))),
        case(
            "link to 10,000 calls",
            "link {file}",
            calls,
            ("time", |output| once(output, 0, "#run")),
        ),
        case(
            "render the tour",
            "render {file}",
            tour,
            ("time", |output| once(output, 0, "</svg>")),
        ),
        case(
            "render after a million events",
            "render {file}",
            million,
            ("time", |output| once(output, 0, "</svg>")),
        )
        .uncounted(),
        case(
            "conform",
            "conform {file}",
            |_| TRACE.into(),
            ("calls", |output| reported(output, " calls")),
        )
        .uncounted(),
        case(
            "search, adopt-votes off",
            search,
            tour,
            ("time", |output| once(output, 1, "expect violation")),
        )
        .uncounted(),
    ]
}
