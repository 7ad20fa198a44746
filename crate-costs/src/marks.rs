//! The moments that a timeline marks, and the labels that have room.

use std::cmp::Reverse;

use stopsign_scenario::history::{History, Moment};
use stopsign_world::time::Step;

use crate::axis::Axis;

/// A mark takes this much room.
pub const MARK_WIDTH: f32 = 16.0;
/// Enough for each label at 12 pixels in DejaVu Sans, which is as wide as fonts come.
const CHARACTER_WIDTH: f32 = 7.4;
const LABEL_GAP: f32 = 6.0;
/// How far a label may stand out at either end of the track.
const OVERHANG: f32 = 12.0;
/// Of a long run's moments, only so many are looked at for each mark.
const SAMPLE: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct TimelineMark {
    pub step: Step,
    pub moment: Moment,
    /// Such as `n1 crashes`.
    pub name: String,
    /// If the name has room, how far its middle is to the right of the mark.
    pub label_shift: Option<f32>,
}

impl TimelineMark {
    /// Those that have room, in order.
    pub fn all_along(axis: Axis<'_>) -> Vec<Self> {
        let history = axis.history();
        let mut moments = moments(history, axis.x_of(history.steps()));
        // The weightiest get room first, and of one kind the earliest.
        moments.sort_by_key(|&(step, moment)| (Reverse(moment), step));
        let (mut dots, mut labels): (Vec<f32>, Vec<(f32, f32)>) = Default::default();
        let mut marks = Vec::new();
        for (step, moment) in moments {
            let x = axis.x_of(step);
            if dots.iter().any(|other| (other - x).abs() < MARK_WIDTH * 0.8) {
                continue;
            }
            let name = name(history, step, moment);
            let reach = name.len() as f32 * CHARACTER_WIDTH / 2.0;
            let middle = x.min(axis.width() + OVERHANG - reach).max(reach - OVERHANG);
            let is_clear = |&(other, its_reach): &(f32, f32)| {
                (other - middle).abs() >= reach + its_reach + LABEL_GAP
            };
            let has_room = labels.iter().all(is_clear);
            dots.push(x);
            labels.extend(has_room.then_some((middle, reach)));
            marks.push(Self { step, moment, name, label_shift: has_room.then_some(middle - x) });
        }
        marks.sort_by_key(|mark| mark.step);
        marks
    }
}

fn name(history: &History, step: Step, moment: Moment) -> String {
    let machine =
        history.summary(step).machine_index().and_then(|index| history.end().machines().nth(index));
    match (moment, machine.map(|machine| history.end().names().of(machine.id))) {
        (Moment::Crash, Some(machine)) => format!("{machine} crashes"),
        (Moment::Election, Some(machine)) => format!("{machine} leads"),
        _ => moment.to_string(),
    }
}

/// The weightiest in each stretch of the run that is one mark wide.
fn moments(history: &History, width: f32) -> Vec<(Step, Moment)> {
    let stretch =
        (history.steps() as f32 * MARK_WIDTH / 2.0 / width.max(1.0)).ceil().max(1.0) as Step;
    let weightiest = |start: Step| {
        let within = history.moments_after(start).take_while(|(step, _)| *step <= start + stretch);
        within.take(SAMPLE).min_by_key(|&(step, moment)| (Reverse(moment), step))
    };
    (0..history.steps()).step_by(stretch as usize).filter_map(weightiest).collect()
}
