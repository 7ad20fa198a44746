use std::collections::BTreeSet;

use stopsign_core::NodeId;
use stopsign_pictures::picture::{
    LaneLook, RowSymbol, SequenceFilter, SequenceScene, Size, draw_sequence, sequence_steps,
};
use stopsign_scenario::history::History;
use stopsign_world::envelope::Kind;
use stopsign_world::event::Event;
use stopsign_world::time::Step;

use crate::{ELECTED, each_step, record, steps_where};

const STORM: &str = "seed 5\nlatency 2ms..30ms\nchaos 5s";
const SIZE: Size = Size { width: 900.0, height: 1200.0 };

fn everything() -> SequenceFilter {
    SequenceFilter { quiet: true, ..SequenceFilter::default() }
}

/// The last 30 rows at `step`.
fn scene_at(history: &History, step: Step, filter: &SequenceFilter) -> SequenceScene {
    let mut steps = sequence_steps(history, filter);
    steps.retain(|&row| row <= step);
    let window = steps.len().saturating_sub(30)..steps.len();
    SequenceScene::of(history, &history.at(step).world, &steps, window, &[])
}

fn last_scene(text: &str) -> SequenceScene {
    let history = record(text);
    scene_at(&history, history.steps(), &SequenceFilter::default())
}

#[test]
fn filters_keep_the_steps_that_the_events_themselves_name() {
    let history = record(STORM);
    let check = |filter: SequenceFilter, test: &dyn Fn(&Event) -> bool| {
        let expected = steps_where(&history, |world| test(world.event()));
        assert!(!expected.is_empty() && expected.len() < history.steps() as usize);
        assert_eq!(sequence_steps(&history, &filter), expected, "{filter:?}");
    };
    let carried = |event: &Event| -> Vec<_> {
        event.envelope().into_iter().chain(event.touched()).cloned().collect()
    };
    check(SequenceFilter::default(), &|event| !event.is_quiet());
    for kind in [Kind::Accept, Kind::Heartbeat] {
        check(SequenceFilter { kind: Some(kind), ..SequenceFilter::default() }, &|event| {
            carried(event).iter().any(|envelope| envelope.kind() == kind)
        });
    }
    let id = NodeId(2);
    check(SequenceFilter { node: Some(id), ..everything() }, &|event| {
        event.machine == Some(id)
            || carried(event).iter().any(|envelope| envelope.from == id || envelope.to == id)
    });
    let stranger = SequenceFilter { node: Some(NodeId(99)), ..everything() };
    assert!(sequence_steps(&history, &stranger).is_empty());
}

#[test]
fn the_slot_filter_follows_one_slot_from_proposal_to_application() {
    let history = record(&format!("{ELECTED}propose 1 x\npropose 1 y\npropose 1 z\nsettle"));
    let filter = SequenceFilter { slot: Some(2), ..everything() };
    let rows = scene_at(&history, history.steps(), &filter).rows;
    let labels: Vec<_> = rows.iter().map(|row| row.label.to_string()).collect();
    let (accept, accepted, commit) =
        ("accept 1.1 · slot 2 · y", "accepted 1.1 · slot 2", "commit · slot 2 · y");
    assert_eq!(labels, ["propose y", accept, accept, accepted, accepted, commit, commit]);
}

#[test]
fn the_causal_past_is_all_that_leads_to_an_event_by_machine_or_envelope() {
    let history = record(STORM);
    let mut events = Vec::new();
    each_step(&history, |world| events.push(world.event().clone()));
    let arrivals = events.iter().filter(|event| event.envelope().is_some());
    for target in arrivals.step_by(97) {
        let (mut past, mut open) = (BTreeSet::new(), vec![target.step]);
        while let Some(step) = open.pop() {
            let event = &events[step as usize];
            if past.insert(step) {
                let mut earlier = events[..step as usize].iter().rev();
                let previous = earlier
                    .find(|before| before.machine.is_some() && before.machine == event.machine);
                open.extend(previous.map(|before| before.step));
                open.extend(event.envelope().map(|envelope| envelope.sent_in));
            }
        }
        let filter = SequenceFilter { past_of: Some(target.step), ..everything() };
        assert_eq!(sequence_steps(&history, &filter), Vec::from_iter(past));
    }
}

#[test]
fn an_arrow_runs_from_the_row_that_sent_to_the_row_that_received() {
    let scene = last_scene(&format!("{ELECTED}propose 1 x\ndeliver accept to 3\nhold accept to 2"));
    let row = |label| scene.rows.iter().position(|row| row.label.to_string() == label).unwrap();
    let arrow = scene.arrows.last().unwrap();
    assert_eq!((arrow.from_lane, arrow.from_row), (0, row("propose x") as f32));
    assert_eq!((arrow.to_lane, arrow.to_row), (2.0, row("accept 1.1 · slot 1 · x")));
    let in_flight: Vec<_> = scene
        .in_flight
        .iter()
        .map(|underway| (underway.label.to_string(), underway.is_held))
        .collect();
    assert_eq!(
        in_flight,
        [("accepted 1.1 · slot 1".into(), false), ("accept 1.1 · slot 1 · x".into(), true)]
    );
}

#[test]
fn crashes_seals_and_refusals_have_their_symbols() {
    let scene = last_scene(&format!("{ELECTED}crash 3\nreconfigure 1 to 1 2\npropose 1 x\nsettle"));
    let row = |symbol| scene.rows.iter().find(|row| row.symbol == symbol).unwrap();
    assert_eq!(row(RowSymbol::Crash).states[2].look, LaneLook::Down);
    assert_eq!(row(RowSymbol::Refusal).alarm, "Log_Sealed");
    assert_eq!(row(RowSymbol::Lost).lane, Some(2.0));
    assert_ne!(row(RowSymbol::Seal).states[0].hue, row(RowSymbol::Start).states[0].hue);
}

#[test]
fn a_scene_shows_nothing_of_the_future() {
    let history = record(STORM);
    let filter = SequenceFilter::default();
    for step in (0..history.steps()).step_by(131) {
        assert_eq!(
            scene_at(&history, step, &filter),
            scene_at(&history.cut_at(step), step, &filter)
        );
    }
}

#[test]
fn a_window_beyond_the_rows_is_empty() {
    let history = record(ELECTED);
    let scene = SequenceScene::of(&history, history.end(), &[1, 2], 7..40, &[]);
    assert_eq!((scene.rows.len(), scene.lanes.len()), (0, 3));
    assert!(draw_sequence(&scene, SIZE).to_svg().contains("No steps to show."));
}

#[test]
fn markup_in_a_value_stays_text() {
    let picture =
        draw_sequence(&last_scene(&format!("{ELECTED}propose 1 \"<b>&\"")), SIZE).to_svg();
    assert!(picture.contains("propose &lt;b&gt;&amp;") && !picture.contains("<b>"));
}

#[test]
fn captions_stay_inside_the_picture_at_every_width() {
    let crowd = "nodes 1 2 3 4 5 6 7 8 9\nlearners 10 11 12 13 14 15 16\nchaos 2s";
    for history in [record(STORM), record(crowd), record("nodes 1\nchaos 2s")] {
        for step in (1..history.steps()).step_by(101) {
            let scene = scene_at(&history, step, &SequenceFilter::default());
            for width in [340.0, 700.0, 1400.0] {
                let picture = draw_sequence(&scene, Size { width, ..SIZE }).to_svg();
                let plates: Vec<_> = picture.split(r#"class="plate" "#).skip(1).collect();
                assert!(plates.len() >= scene.rows.len());
                for plate in plates {
                    let number =
                        |index| plate.split('"').nth(index).unwrap().parse::<f32>().unwrap();
                    assert!(number(1) > 30.0 && number(1) + number(5) <= width, "{plate}");
                }
            }
        }
    }
}
