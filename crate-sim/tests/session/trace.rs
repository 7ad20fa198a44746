//! Recorded traces, opened in the views.

use std::io::Read;

use serde_json::{Value, json};
use stopsign_core::NodeId;
use stopsign_pictures::picture::{CellLook, Drawable, Fate, NodeLook, SequenceFilter};
use stopsign_pictures::trace::{MAX_TRACE_BYTES, TraceHistory, decompressed};
use stopsign_words::narrate::FactGroup;
use stopsign_world::envelope::Kind;
use stopsign_world::scenario::looks_like_trace;

use crate::clicker::TEXTS;

const TRACES: [&[u8]; 3] = [
    include_bytes!("../../../conformance/seed-0012-n3.jsonl.gz"),
    include_bytes!("../../../conformance/seed-0013-n1.jsonl.gz"),
    include_bytes!("../../../conformance/seed-0022-n5.jsonl.gz"),
];

/// The header and then the calls, so that a line's index is its step.
fn lines_of(trace: &[u8], count: usize) -> Vec<Value> {
    let mut text = String::new();
    decompressed(trace).unwrap().read_to_string(&mut text).unwrap();
    text.lines().take(count).map(|line| line.parse().unwrap()).collect()
}

fn text_of(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn open(lines: &[Value]) -> TraceHistory {
    TraceHistory::open(text_of(lines).as_bytes()).unwrap()
}

fn list<'a>(line: &'a Value, name: &str) -> &'a [Value] {
    line[name].as_array().unwrap()
}

#[test]
fn each_step_shows_its_own_call() {
    for trace in TRACES {
        let (history, lines) = (TraceHistory::open(trace).unwrap(), lines_of(trace, usize::MAX));
        assert_eq!((history.steps(), history.difference()), (7000, None));
        assert_eq!(history.title(), format!("Trace of paxodin 0.2.0, seed {}", lines[0]["seed"]));
        for step in (1..7000).step_by(53).chain([511, 512, 513, 7000]) {
            let (view, line) = (history.at(step), &lines[step as usize]);
            assert_eq!(view.step(), step);
            assert!(view.sentence(false).to_string().starts_with(&format!("n{} ", line["node"])));
            let count = |group| view.facts().iter().filter(|(own, _)| *own == group).count();
            assert_eq!(count(FactGroup::Writes), list(line, "writes").len());
            assert_eq!(count(FactGroup::Messages), list(line, "messages").len());

            let scene = view.cluster_scene(None, false);
            let actor = scene.nodes.iter().find(|node| node.is_acting).unwrap();
            assert_eq!(line["node"], actor.id.0);
            assert_eq!(actor.look == NodeLook::Leader, line["state"]["role"] == "leader");
            assert_eq!(scene.refusal.is_none(), line["status"] == "ok");
            let flying = |is_sent| -> usize {
                let own = scene.flights.iter().filter(|it| (it.fate == Fate::Moving) == is_sent);
                own.map(|flight| flight.ids.len()).sum()
            };
            let travels = |envelope: &&Value| envelope["from"] != envelope["to"];
            assert_eq!(flying(true), list(line, "messages").iter().filter(travels).count());
            assert_eq!(flying(false), usize::from(travels(&&line["input"]["envelope"])));

            let Some(released) = list(line, "released").last() else { continue };
            let slot = view.slot_in_action().unwrap();
            assert!(released["slot"] == slot && slot <= view.last_slot());
            let rows = view.slots_scene(slot..=slot, None).rows;
            for row in rows.iter().filter(|row| row.machine().is_none_or(|id| id == actor.id)) {
                let cell = row.cells[0].as_ref().unwrap();
                let value = cell.full_label.replace("no-op", "0");
                assert_eq!((cell.look, value), (CellLook::Applied, released["value"].to_string()));
            }
        }
    }
}

#[test]
fn a_step_shows_nothing_of_the_future() {
    let lines = lines_of(TRACES[0], 900);
    let (whole, all) = (open(&lines), SequenceFilter::default());
    for step in [0, 40, 300, 700] {
        let part = open(&lines[..=step as usize]);
        let scenes = |history: &TraceHistory| {
            let (view, steps) = (history.at(step), history.sequence_steps(&all));
            let sequence = history.sequence_scene(step, &steps, 0..usize::MAX);
            (view.cluster_scene(None, false), view.slots_scene(1..=120, None), sequence)
        };
        assert_eq!(scenes(&whole), scenes(&part));
    }
}

#[test]
fn a_tampered_trace_stops_at_the_call_that_differs_and_shows_both_answers() {
    let mut lines = lines_of(TRACES[0], 400);
    lines[301]["status"] = json!("oh\u{1b}no");
    lines[350] = json!("never read");
    let history = open(&lines);
    assert_eq!((history.steps(), history.difference().unwrap().call), (301, 301));
    let view = history.at(u32::MAX);
    assert!(view.sentence(false).to_string().ends_with("differs from the core, in status."));
    let facts: Vec<_> = view.facts().into_iter().map(|(_, text)| text).collect();
    let answers = [r#"status recorded: "oh\u001bno""#, r#"status in the core: "ok""#];
    assert_eq!(facts[facts.len() - 2..], answers);
    assert_eq!(view.cluster_scene(None, false).refusal.unwrap().name, "Differs");
    assert!(!history.at(300).sentence(false).to_string().contains("differs"));
    let steps = history.sequence_steps(&SequenceFilter::default());
    let rows = history.sequence_scene(301, &steps, steps.len() - 1..steps.len()).rows;
    assert_eq!((rows[0].step, &*rows[0].alarm, rows[0].is_current), (301, "differs", true));
}

#[test]
fn arrows_lead_from_the_call_that_sent_an_envelope_to_the_call_that_took_it() {
    let lines = lines_of(TRACES[2], 600);
    let history = open(&lines);
    let steps = history.sequence_steps(&SequenceFilter { quiet: true, ..Default::default() });
    assert!(steps.iter().copied().eq(0..600));
    let scene = history.sequence_scene(599, &steps, 0..600);
    assert!(scene.arrows.len() > 200);
    for arrow in &scene.arrows {
        let (sender, taker) = (&lines[arrow.from_row as usize], &lines[arrow.to_row]);
        assert!(list(sender, "messages").contains(&taker["input"]["envelope"]));
        assert_eq!(sender["node"], scene.lanes[arrow.from_lane].machine.0);
        assert_eq!(taker["node"], scene.lanes[arrow.to_lane as usize].machine.0);
    }

    let past_of = Some(400);
    let past =
        history.sequence_steps(&SequenceFilter { past_of, quiet: true, ..Default::default() });
    let mut expected = vec![400];
    for step in (1..400).rev() {
        let sends =
            |to| scene.arrows.iter().any(|it| (it.from_row, it.to_row) == (step as f32, to));
        if expected.iter().any(|&it| lines[it]["node"] == lines[step]["node"] || sends(it)) {
            expected.push(step);
        }
    }
    assert!(past.len() < 400 && past.iter().rev().map(|&it| it as usize).eq(expected));
}

#[test]
fn filters_keep_the_calls_that_they_name() {
    let lines = lines_of(TRACES[0], 600);
    let history = open(&lines);
    let (node, slot, kind) = (Some(NodeId(1)), Some(17), Some(Kind::Commit));
    let steps = history.sequence_steps(&SequenceFilter { node, slot, kind, ..Default::default() });
    assert!(steps.contains(&301), "{steps:?}");
    for line in steps.iter().map(|&step| &lines[step as usize]) {
        let envelope = &line["input"]["envelope"];
        assert!(envelope["message"]["type"] == "commit" && envelope["message"]["slot"] == 17);
        assert!(envelope["from"] == 1 || envelope["to"] == 1);
    }
    let loud = history.sequence_steps(&SequenceFilter::default());
    let is_idle =
        |line: &Value| line["input"]["type"] == "tick" && list(line, "messages").is_empty();
    assert!(lines[1..].iter().any(is_idle));
    assert!(!loud[1..].iter().any(|&step| is_idle(&lines[step as usize])));
}

#[test]
fn a_trace_that_is_cut_off_or_too_long_is_refused() {
    let refusal = |bytes: &[u8]| TraceHistory::open(bytes).unwrap_err().message;
    assert!(refusal(&TRACES[0][..5000]).contains("whole trace file"));
    let padded =
        |line: &str| line.to_owned() + &" ".repeat(MAX_TRACE_BYTES / 16 - line.len() - 1) + "\n";
    let text: String = text_of(&lines_of(TRACES[0], 17)).lines().map(padded).collect();
    assert!(refusal(text.as_bytes()).contains("longer than 32 MB"));
    assert_eq!(TraceHistory::open(&text.as_bytes()[..MAX_TRACE_BYTES]).unwrap().steps(), 15);
}

#[test]
fn a_trace_is_told_from_a_scenario() {
    assert!(looks_like_trace(TRACES[0]));
    assert!(looks_like_trace("\u{feff}\n {\"format\":1".as_bytes()));
    assert!(!TEXTS.iter().any(|text| looks_like_trace(text.as_bytes())));
}
