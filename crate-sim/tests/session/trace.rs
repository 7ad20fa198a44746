//! Recorded traces, opened in the views.

use std::io::Read;
use std::ops::Range;

use serde_json::{Value, json};
use stopsign_core::NodeId;
use stopsign_pictures::picture::{
    CellLook, ClusterScene, Fate, NodeLook, SequenceFilter, SequenceScene, SlotsScene,
    sequence_steps,
};
use stopsign_scenario::history::Moment;
use stopsign_scenario::{Statement, looks_like_trace};
use stopsign_sim::export::{Options, Picture, trace_mermaid, trace_svg};
use stopsign_trace::{MAX_TRACE_BYTES, TraceHistory, decompressed};
use stopsign_words::narrate::{FactGroup, describe_facts, describe_step};
use stopsign_world::action::Action;
use stopsign_world::envelope::Kind;
use stopsign_world::time::Step;
use stopsign_world::world::{ActionError, World};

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

fn at(trace: &TraceHistory, step: Step) -> World {
    trace.history().at(step).world
}

fn sentence(world: &World) -> String {
    describe_step(world, false).to_string()
}

fn sequence(
    trace: &TraceHistory,
    step: Step,
    rows: &[Step],
    window: Range<usize>,
) -> SequenceScene {
    SequenceScene::of(trace.history(), &at(trace, step), rows, window, &[])
}

#[test]
fn each_step_shows_its_own_call() {
    for trace in TRACES {
        let (history, lines) = (TraceHistory::open(trace).unwrap(), lines_of(trace, usize::MAX));
        assert_eq!((history.steps(), history.difference()), (7000, None));
        assert!(history.history().moments_after(0).all(|(_, moment)| moment == Moment::Election));
        assert_eq!(history.title(), format!("Trace of paxodin 0.2.0, seed {}", lines[0]["seed"]));
        for step in (1..7000).step_by(53).chain([511, 512, 513, 7000]) {
            let (view, line) = (at(&history, step), &lines[step as usize]);
            assert_eq!(view.steps(), step);
            assert!(sentence(&view).contains(&format!("n{}", line["node"])));
            let count = |group| describe_facts(&view).filter(|(own, _)| *own == group).count();
            assert_eq!(count(FactGroup::Writes), list(line, "writes").len());
            assert_eq!(count(FactGroup::Messages), list(line, "messages").len());

            let scene = ClusterScene::of(&view, None, false);
            let actor = scene.nodes.iter().find(|node| node.is_acting).unwrap();
            assert_eq!(line["node"], actor.id.0);
            let leads = matches!(actor.look, NodeLook::Leader | NodeLook::Outbid);
            assert_eq!(leads, line["state"]["role"] == "leader");
            assert_eq!(line["state"]["decided_through"], view.machine(actor.id).unwrap().applied());
            assert_eq!(scene.refusal.is_none(), line["status"] == "ok");
            let flying = |is_sent| -> usize {
                let own =
                    scene.flights.iter().filter(|flight| (flight.fate == Fate::Moving) == is_sent);
                own.map(|flight| flight.ids.len()).sum()
            };
            let travels = |envelope: &&Value| envelope["from"] != envelope["to"];
            assert_eq!(flying(true), list(line, "messages").iter().filter(travels).count());
            assert_eq!(flying(false), usize::from(travels(&&line["input"]["envelope"])));

            let Some(released) = list(line, "released").last() else { continue };
            let slot = SlotsScene::slot_in_action(&view).unwrap();
            assert!(released["slot"] == slot && slot <= SlotsScene::last_slot(&view));
            let rows = SlotsScene::of(&view, slot..=slot, None).rows;
            for row in rows.iter().filter(|row| row.machine().is_none_or(|id| id == actor.id)) {
                let cell = row.cells[0].as_ref().unwrap();
                let value = cell.full_label.replace("no-op", "0");
                // A host can forge a `commit`. As in any run, the log keeps what was applied first.
                let mut all = lines[1..].iter().flat_map(|line| list(line, "released"));
                let first = all.find(|earlier| earlier["slot"] == slot).unwrap();
                let shown = if row.machine().is_some() { released } else { first };
                assert_eq!((cell.look, value), (CellLook::Applied, shown["value"].to_string()));
                assert_eq!(cell.is_wrong, shown != first);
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
            let (view, steps) = (at(history, step), sequence_steps(history.history(), &all));
            let sequence = sequence(history, step, &steps, 0..usize::MAX);
            (ClusterScene::of(&view, None, false), SlotsScene::of(&view, 1..=120, None), sequence)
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
    let view = at(&history, u32::MAX);
    assert!(sentence(&view).ends_with("the recording differs from it in status."));
    let facts: Vec<_> = describe_facts(&view).map(|(_, text)| text).collect();
    let answers = [r#"status recorded: "oh\u001bno""#, r#"status in the core: "ok""#];
    assert_eq!(facts[facts.len() - 2..], answers);
    assert_eq!(ClusterScene::of(&view, None, false).refusal.unwrap().name, "Differs");
    assert!(!sentence(&at(&history, 300)).contains("differs"));
    let steps = sequence_steps(history.history(), &SequenceFilter::default());
    let rows = sequence(&history, 301, &steps, steps.len() - 1..steps.len()).rows;
    assert_eq!((rows[0].step, &*rows[0].alarm, rows[0].is_current), (301, "differs", true));
}

#[test]
fn arrows_lead_from_the_call_that_sent_an_envelope_to_the_call_that_took_it() {
    let lines = lines_of(TRACES[2], 600);
    let history = open(&lines);
    let steps =
        sequence_steps(history.history(), &SequenceFilter { quiet: true, ..Default::default() });
    assert!(steps.iter().copied().eq(0..600));
    let scene = sequence(&history, 599, &steps, 0..600);
    assert!(scene.arrows.len() > 200);
    for arrow in &scene.arrows {
        let (sender, taker) = (&lines[arrow.from_row as usize], &lines[arrow.to_row]);
        assert!(list(sender, "messages").contains(&taker["input"]["envelope"]));
        assert_eq!(sender["node"], scene.lanes[arrow.from_lane].machine.0);
        assert_eq!(taker["node"], scene.lanes[arrow.to_lane as usize].machine.0);
    }

    let past_of = Some(400);
    let past = sequence_steps(
        history.history(),
        &SequenceFilter { past_of, quiet: true, ..Default::default() },
    );
    let mut expected = vec![400];
    for step in (1..400).rev() {
        let sends = |to| {
            scene.arrows.iter().any(|arrow| (arrow.from_row, arrow.to_row) == (step as f32, to))
        };
        if expected.iter().any(|&later| lines[later]["node"] == lines[step]["node"] || sends(later))
        {
            expected.push(step);
        }
    }
    assert!(past.len() < 400 && past.iter().rev().map(|&step| step as usize).eq(expected));
}

#[test]
fn filters_keep_the_calls_that_they_name() {
    let lines = lines_of(TRACES[0], 600);
    let history = open(&lines);
    let (node, slot, kind) = (Some(NodeId(1)), Some(17), Some(Kind::Commit));
    let steps = sequence_steps(
        history.history(),
        &SequenceFilter { node, slot, kind, ..Default::default() },
    );
    assert!(steps.contains(&301), "{steps:?}");
    for line in steps.iter().map(|&step| &lines[step as usize]) {
        let envelope = &line["input"]["envelope"];
        assert!(envelope["message"]["type"] == "commit" && envelope["message"]["slot"] == 17);
        assert!(envelope["from"] == 1 || envelope["to"] == 1);
    }
    let loud = sequence_steps(history.history(), &SequenceFilter::default());
    let is_idle =
        |line: &Value| line["input"]["type"] == "tick" && list(line, "messages").is_empty();
    assert!(lines[1..].iter().any(is_idle));
    assert!(!loud[1..].iter().any(|&step| is_idle(&lines[step as usize])));
}

#[test]
fn every_sentence_agrees_with_the_recorded_call() {
    for trace in TRACES {
        let (trace, lines) = (TraceHistory::open(trace).unwrap(), lines_of(trace, usize::MAX));
        let mut playhead = trace.history().at(0);
        for (step, line) in (1..).zip(&lines[1..]) {
            trace.history().seek(&mut playhead, step);
            let told = sentence(&playhead.world);
            let has = |name, kind: &str| {
                let is_kind =
                    |item: &Value| item["type"] == kind || item["message"]["type"] == kind;
                list(line, name).iter().any(is_kind)
            };
            let is_empty = |name| list(line, name).is_empty();
            let is_idle = is_empty("writes") && is_empty("messages") && is_empty("released");
            let tells_others = list(line, "messages").iter().any(|sent| sent["to"] != line["node"]);
            let claims = [
                ("ignores", is_idle),
                ("changes nothing", is_empty("writes") && is_empty("released")),
                ("clock ticks.", is_idle),
                ("writes nothing", is_empty("writes")),
                ("votes for", has("writes", "vote")),
                ("no votes to report", !has("messages", "promise")),
                (" applies ", !is_empty("released")),
                ("the others", tells_others),
                ("it leads", line["state"]["role"] == "leader"),
                ("steps down", line["state"]["role"] == "follower"),
                ("no node knows yet", false),
                ("violated", false),
            ];
            for (words, holds) in claims {
                assert!(holds || !told.contains(words), "{told} {line}");
            }
            assert_eq!(told.contains(" refuses "), line["status"] != "ok", "{told} {line}");
        }
    }
}

/// A lone voter that restarts at `floor`, and then learns the next slot from its host.
fn far_along(configuration: u64, floor: u64) -> TraceHistory {
    let mut header = lines_of(TRACES[1], 1).remove(0);
    header["configuration_id"] = json!(configuration);
    let call = |input: Value, writes: Value, released: Value, decided_through: u64| {
        json!({
            "node": 12, "input": input, "status": "ok", "slots": [], "writes": writes,
            "messages": [], "released": released, "requests": [],
            "state": {
                "role": "follower", "ballot": 0, "leader": (decided_through > floor).then_some(12),
                "decided_through": decided_through, "memory_floor": floor, "leader_base": floor + 1,
                "frontier": floor + 1, "trim_id": 0, "trim_slot": 0, "campaign_enabled": true,
            },
        })
    };
    let restore = json!({"type": "restore", "keep": 0, "append": [], "floor": floor});
    let message = json!({"type": "commit", "slot": floor + 1, "value": 7});
    let envelope =
        json!({"configuration_id": configuration, "from": 12, "to": 12, "message": message});
    let chosen = json!([{"type": "chosen", "slot": floor + 1, "value": 7}]);
    let released = json!([{"slot": floor + 1, "value": 7}]);
    open(&[
        header,
        call(restore, json!([]), json!([]), floor),
        call(json!({"type": "step", "envelope": envelope}), chosen, released, floor + 1),
    ])
}

#[test]
fn slots_and_configurations_may_be_far_beyond_the_simulators() {
    let floor = 1 << 60;
    let trace = far_along(1 << 40, floor);
    assert_eq!((trace.steps(), trace.difference()), (2, None));
    assert!(trace.title().ends_with("with C1099511627776 shown as C4294967294"));
    let rows = SlotsScene::of(&at(&trace, 2), floor..=floor + 1, None).rows;
    for row in &rows {
        let cells: Vec<_> = row.cells.iter().map(|cell| Some(&*cell.as_ref()?.label)).collect();
        assert_eq!(cells, [None, Some("7")]);
    }
    let image = &rows[1].installs[0];
    assert_eq!((image.slots.clone(), image.from), (1..=floor, None));
    let pictures = vec![Picture::Cluster, Picture::Slots, Picture::Sequence];
    let svg = trace_svg(&trace, 2, &Options { pictures, ..Options::default() });
    assert!(svg.contains("state image") && !svg.contains("NaN"));
    let mermaid = trace_mermaid(&trace, 2, &Options::default());
    assert!(mermaid.contains("Note over n12: 1. restart"), "{mermaid}");
}

#[test]
fn a_trace_takes_no_actions() {
    let mut history = far_along(1, 8).history().clone();
    assert_eq!(history.push(Statement::Act(Action::Settle)), Err(ActionError::Recorded));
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
