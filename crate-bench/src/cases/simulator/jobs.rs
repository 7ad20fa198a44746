//! Whole jobs on the command line, each small and large. The time of a node's own process counts too.

use std::process::Output;

use stopsign_scenario::{Run, parse};

use super::command::{Count, case, once, printed, reported};
use super::scenarios::{CALLS, EVENTS, TOUR, minute_of_chaos};
use crate::case::Case;

const HOMEWORK: &str = include_str!("../../../../exercises/12-replace-a-voter.scenario");
const MOST_SHRUNK_LINES: usize = 40;

fn chaos<const STEPS: u32>(seed: u64) -> Vec<u8> {
    (EVENTS.text)(seed, STEPS).into()
}

fn passes(text: &str) -> bool {
    Run::new(parse(text).unwrap()).unwrap().finish(|_| {}).is_ok()
}

/// With the first seed from `seed` on that has a call take effect twice.
fn doubled_write<const SECONDS: u32>(seed: u64) -> Vec<u8> {
    let load = "disable deduplicate\nclients at 1 2 3 every 200ms";
    let text = |seed| format!("seed {seed}\n{load}\nchaos {SECONDS}s with duplicate crash\n");
    (seed..).map(text).find(|text| !passes(text)).expect("seeds do not run out").into()
}

fn is_shrunk(output: &Output) -> u64 {
    let shrunk = printed(output, 0);
    assert!(shrunk.lines().count() <= MOST_SHRUNK_LINES && passes(shrunk), "{shrunk}");
    once(output, 0, "expect violation")
}

fn passed_hand_ins(output: &Output) -> u64 {
    let marks = printed(output, 0).lines();
    marks.inspect(|line| assert!(line.contains("\"passed\":true"), "{line}")).count() as u64
}

fn is_a_gif(output: &Output) -> u64 {
    assert!(output.status.success() && output.stdout.starts_with(b"GIF"));
    1
}

pub(super) fn cases() -> Vec<Case> {
    let events: Count = ("events", |output| {
        reported(output, " events; agreement, learned and no-conflict do not apply")
    });
    let stats: Count =
        ("events", |output| once(output, 0, "median wait") * reported(output, " events"));
    let link: Count = ("time", |output| once(output, 0, "#run"));
    let figure: Count = ("time", |output| once(output, 0, "<animate"));
    let (shrunk, marks, gif): (Count, Count, Count) =
        (("time", is_shrunk), ("hand-ins", passed_hand_ins), ("time", is_a_gif));
    let (tour, homework) = (|_| TOUR.into(), |_| HOMEWORK.into());
    let minute = |seed| minute_of_chaos(seed).into();
    let calls = |seed| (CALLS.text)(seed, 10_000).into();
    let (python, raft) = ("run {file} --node {python}", "run {file} --node {raft}");
    let last_steps = "render {file} --animate --from 999800";
    let cases = [
        case("Python Paxos, 2,000 steps of chaos", python, chaos::<2_000>, events),
        case("Python Paxos, 50,000 steps", python, chaos::<50_000>, events),
        case("JavaScript Raft, 2,000 steps of chaos", raft, chaos::<2_000>, events),
        case("JavaScript Raft, 50,000 steps", raft, chaos::<50_000>, events),
        case(
            "link to 2,000 steps over Python Paxos",
            "link {file} --node {python}",
            chaos::<2_000>,
            link,
        ),
        case("shrink 10 s of chaos", "shrink {file}", doubled_write::<10>, shrunk),
        case("shrink 600 s of chaos", "shrink {file}", doubled_write::<600>, shrunk),
        case("statistics of 60 s of chaos", "run {file} --stats", minute, stats),
        case("statistics of a million events", "run {file} --stats", chaos::<1_000_000>, stats),
        case("statistics of 10,000 calls", "run {file} --stats", calls, stats),
        case("grade one hand-in", "grade --json {file} {file}", homework, marks),
        case("grade 500 hand-ins", "grade --json {file} {500-files}", homework, marks),
        case("animate the tour", "render {file} --animate", tour, figure),
        case("animate the last 200 of a million events", last_steps, chaos::<1_000_000>, figure),
        case("the tour as a GIF", "render {file} --format gif", tour, gif),
    ];
    cases.map(Case::uncounted).into()
}
