//! What must hold for any bytes at all. `fuzz/` calls each `check` with inputs of its own making.

pub mod link;
pub mod scenario;
pub mod session;
pub mod trace;

use std::fmt::Display;

use stopsign_pictures::picture::{
    ClusterScene, SequenceScene, Size, SlotsLayout, SlotsScene, draw_cluster, draw_sequence,
    draw_slots,
};
use stopsign_scenario::history::{History, Recorder};
use stopsign_sim::scenario::Problem;
use stopsign_world::text::harmless;
use stopsign_world::time::Step;

/// Longer runs would slow the fuzzer down, and reach little more.
const MOST_STEPS: Step = 2500;

/// `None` if the run is too long.
fn record(text: &str) -> Result<Option<History>, Problem> {
    let mut recorder = Recorder::new(text)?;
    Ok(recorder.work(MOST_STEPS)?.then(|| recorder.finish()))
}

#[track_caller]
fn assert_harmless(text: impl Display) {
    for line in text.to_string().split('\n') {
        assert_eq!(line, harmless(line));
    }
}

fn draw(cluster: &ClusterScene, slots: &SlotsScene, sequence: &SequenceScene) {
    let size = Size { width: 900.0, height: 500.0 };
    assert_harmless(draw_cluster(cluster, size, None).0.to_svg());
    assert_harmless(
        draw_slots(slots, SlotsLayout::new(size.width, &slots.names), size.height).to_svg(),
    );
    assert_harmless(draw_sequence(sequence, size).to_svg());
}
