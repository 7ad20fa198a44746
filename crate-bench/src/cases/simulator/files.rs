//! Scenario text, links and recorded traces.

use stopsign_app::link;
use stopsign_app::work::Work;
use stopsign_scenario::{parse, with_format_line};
use stopsign_trace::{Conformance, TraceHistory, conform};

use super::scenarios::{CALLS, TOUR, Text, some_steps};
use crate::case::Case;

pub(super) const TRACE: &[u8] = include_bytes!("../../../../conformance/seed-0022-n5.jsonl.gz");

pub(super) fn cases() -> Vec<Case> {
    let texts: [(&str, Text, u32); 2] = [
        ("the tour", |_| TOUR.into(), 100),
        ("10,000 calls", |seed| (CALLS.text)(seed, 10_000), 2),
    ];
    let mut cases = Vec::new();
    for (name, text, times) in texts {
        cases.push(Case::new(format!("parse {name}"), "times", move |inputs, meter| {
            let text = text(inputs.seed);
            (0..times).for_each(|_| assert!(!meter.one(|| parse(&text)).unwrap().lines.is_empty()));
        }));
        cases.push(Case::new(
            format!("link to {name}, and back"),
            "times",
            move |inputs, meter| {
                let scenario = with_format_line(&text(inputs.seed)).into_owned();
                let work = Work::of_scenario(&scenario, 1);
                for _ in 0..times {
                    let read = meter.one(|| link::from_fragment(&link::to_fragment(&work)));
                    assert_eq!(read.unwrap().unwrap().session, work.session);
                }
            },
        ));
    }
    let conforms = Case::new("conform, a gzipped trace", "calls", |_, meter| {
        let count = |outcome| match outcome {
            Conformance::Matches { calls } => calls as u64,
            differs => panic!("{differs:?}"),
        };
        meter.whole(|| conform(TRACE).unwrap(), count);
    });
    let open = Case::new("open that trace", "calls", |_, meter| {
        meter.whole(|| TraceHistory::open(TRACE).unwrap(), |trace| trace.steps().into());
    });
    let seek = Case::new("seek in that trace", "seeks", |inputs, meter| {
        let trace = TraceHistory::open(TRACE).unwrap();
        for step in some_steps(trace.steps(), inputs.seed, 200) {
            assert_eq!(meter.one(|| trace.history().at(step)).world.steps(), step);
        }
    });
    // Reading a trace takes minutes under callgrind.
    cases.extend([conforms, open.with_memory(), seek].map(Case::uncounted));
    cases
}
