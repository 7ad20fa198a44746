//! Whole jobs on the command line, each small and large. The time of a node's own process counts too.

use std::process::Output;

use super::command::{case, once, printed, reported};
use super::scenarios::{TOUR, minute_of_chaos};
use crate::case::Case;

const HOMEWORK: &str = include_str!("../../../exercises/12-replace-a-voter.scenario");

type Count = (&'static str, fn(&Output) -> u64);

fn chaos<const SECONDS: u32>(seed: u64) -> Vec<u8> {
    format!("nodes 1 2 3 4 5\nseed {seed}\nchaos {SECONDS}s\n").into()
}

/// Copies, with calls enough that one is sure to run twice.
fn doubled_write<const SECONDS: u32>(seed: u64) -> Vec<u8> {
    let load = "disable deduplicate\nclients at 1 2 3 every 200ms";
    format!("seed {seed}\n{load}\nchaos {SECONDS}s with duplicate crash\n").into()
}

pub(super) fn cases() -> Vec<Case> {
    let events: Count = ("events", |output| {
        reported(output, " events; agreement, learned and no-conflict do not apply")
    });
    let link: Count = ("time", |output| once(output, 0, "#run"));
    let shrunk: Count = ("time", |output| once(output, 0, "expect violation"));
    let marks: Count = ("hand-ins", |output| {
        let marks = printed(output, 0).lines();
        marks.inspect(|line| assert!(line.contains("\"passed\":true"))).count() as u64
    });
    let figure: Count = ("time", |output| once(output, 0, "</svg>"));
    let gif: Count = ("time", |output| {
        assert!(output.status.success() && output.stdout.starts_with(b"GIF"));
        1
    });
    let (tour, homework) = (|_| TOUR.into(), |_| HOMEWORK.into());
    let minute = |seed| minute_of_chaos(seed).into();
    let cases = [
        case("Python Paxos, 5 s of chaos", "run {file} --node {python}", chaos::<5>, events),
        case("Python Paxos, 600 s of chaos", "run {file} --node {python}", chaos::<600>, events),
        case("JavaScript Raft, 600 s of chaos", "run {file} --node {raft}", chaos::<600>, events),
        case("link to 60 s over Python Paxos", "link {file} --node {python}", minute, link),
        case("shrink 10 s of chaos", "shrink {file}", doubled_write::<10>, shrunk),
        case("shrink 600 s of chaos", "shrink {file}", doubled_write::<600>, shrunk),
        case("grade one hand-in", "grade --json {file} {file}", homework, marks),
        case("grade 500 hand-ins", "grade --json {file} {500-files}", homework, marks),
        case("animate the tour", "render {file} --animate", tour, figure),
        case(
            "animate the end of 600 s of chaos",
            "render {file} --animate --from 50000 --to 50200",
            chaos::<600>,
            figure,
        ),
        case("the tour as a GIF", "render {file} --format gif", tour, gif),
    ];
    cases.map(Case::uncounted).into()
}
