//! Running scenarios with all checks on, with and without a history.

use stopsign_scenario::history::History;
use stopsign_scenario::{Run, parse};

use super::debugger;
use super::scenarios::{CALLS, EVENTS, HANDOVERS, SLOTS, Shape, TOUR, minute_of_chaos, record};
use crate::case::Case;
use crate::table::grouped;

fn run(text: &str) -> Run {
    let mut run = Run::new(parse(text).unwrap()).unwrap();
    run.finish(|_| {}).unwrap();
    run
}

/// The texts are run one after the other, and only the last history is kept.
fn run_and_record(name: &str, texts: fn(u64) -> Vec<String>) -> [Case; 2] {
    let plain = Case::new(format!("run {name}"), "events", move |inputs, meter| {
        let texts = texts(inputs.seed);
        let events = || texts.iter().map(|text| u64::from(run(text).world().steps())).sum();
        meter.whole(events, |events| events);
    });
    let recorded = Case::new(format!("record {name}"), "events", move |inputs, meter| {
        let (texts, mut events, mut kept) = (texts(inputs.seed), 0, None);
        let record_all = || {
            for text in &texts {
                kept = None;
                events += u64::from(kept.insert(record(text)).steps());
            }
            (events, kept)
        };
        meter.whole(record_all, |(events, _): (u64, Option<History>)| events);
    });
    let recorded = recorded.against(&plain, "the run");
    [plain, recorded.with_memory()]
}

pub(super) fn cases() -> Vec<Case> {
    let tour = run_and_record("the tour 200 times", |_| vec![TOUR.into(); 200]);
    let minutes = run_and_record("60 s of chaos, 8 seeds", |seed| {
        (seed..seed + 8).map(minute_of_chaos).collect()
    });
    let million = run_and_record("a million events", |seed| vec![(EVENTS.text)(seed, 1_000_000)]);
    tour.into_iter().chain(minutes).chain(million.map(Case::uncounted)).collect()
}

/// All ratios are for one unit of work, so 1 means linear growth, or a flat cost.
pub(super) fn tenfold() -> Vec<Case> {
    let mut cases = Vec::new();
    for shape @ Shape { unit, size, text, count } in [EVENTS, SLOTS, CALLS, HANDOVERS] {
        let recording = |size: u32| {
            let case = Case::new(
                format!("record {} {unit}", grouped(size.into())),
                unit,
                move |inputs, meter| {
                    let text = text(inputs.seed, size);
                    let check = |history: History| {
                        // What must follow straight on the last event can make a few more.
                        assert!((size..size + 20).contains(&(count(history.end()) as u32)));
                        size.into()
                    };
                    meter.whole(|| record(&text), check);
                },
            );
            case.with_memory()
        };
        let browsing = |size: u32| {
            Case::new(
                format!("seek and draw in {} {unit}", grouped(size.into())),
                "seeks",
                move |inputs, meter| {
                    debugger::browse(record(&(shape.text)(inputs.seed, size)), inputs.seed, meter);
                },
            )
        };
        for [small, large] in [[size, 10 * size].map(recording), [size, 10 * size].map(browsing)] {
            let large = large.against(&small, "the smaller");
            cases.extend([small, large].map(Case::uncounted));
        }
    }
    cases
}
