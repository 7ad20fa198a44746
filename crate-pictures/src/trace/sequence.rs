//! A trace in the sequence view. It has no clock, so its rows have no time.

use std::ops::Range;

use stopsign_world::envelope::Kind;
use stopsign_world::time::Step;

use super::history::{PlacedCall, Recording};
use super::view::HUE;
use super::words::InWords;
use super::{Input, TraceHistory, labels};
use crate::picture::{
    Arrow, Lane, LaneLook, LaneState, ROWS_BELOW, RowSymbol, SequenceFilter, SequenceRow,
    SequenceScene,
};

impl TraceHistory {
    /// The steps of the whole trace that pass `filter`, in order. A differing call is never quiet.
    pub fn sequence_steps(&self, filter: &SequenceFilter) -> Vec<Step> {
        let recording = &*self.0;
        let keeps_quiet = filter.quiet || filter.kind.is_some_and(Kind::is_quiet);
        let passes = |&step: &Step| {
            let Some(placed) = recording.call(step) else {
                return (filter.node, filter.slot, filter.kind) == (None, None, None);
            };
            let taken = placed.taken().map(|(_, envelope)| envelope);
            let stands_out =
                filter.past_of == Some(step) || recording.difference_at(step).is_some();
            let involves = |id| id == placed.call.node || taken.is_some_and(|it| it.from == id);
            (keeps_quiet || stands_out || !recording.is_quiet(step, placed))
                && filter.node.is_none_or(involves)
                && filter.slot.is_none_or(|wanted| placed.slots().any(|slot| slot == wanted))
                && filter.kind.is_none_or(|kind| taken.map(labels::kind_of) == Some(kind))
        };
        match filter.past_of {
            Some(step) => recording.past_of(step).into_iter().rev().filter(passes).collect(),
            None => (0..=self.steps()).filter(passes).collect(),
        }
    }

    /// `steps` are the rows up to `current`, of which those in `window` are on screen.
    pub fn sequence_scene(
        &self,
        current: Step,
        steps: &[Step],
        window: Range<usize>,
    ) -> SequenceScene {
        let (recording, current) = (&*self.0, current.min(self.steps()));
        let steps = &steps[..steps.partition_point(|&step| step <= current)];
        let end = window.end.min(steps.len());
        let first = window.start.min(end);
        let shown = &steps[first..end];
        let arrow = |(to_row, &step): (usize, &Step)| {
            let placed = recording.call(step)?;
            let ((sent_in, _), (id, envelope)) = placed.origin.zip(placed.taken())?;
            let from_lane = recording.call(sent_in)?.place;
            let touches_screen = to_row < shown.len() || shown.contains(&sent_in);
            (touches_screen && from_lane != placed.place).then(|| Arrow {
                envelope: id,
                from_lane,
                to_lane: placed.place as f32,
                from_row: Arrow::row_of(sent_in, steps, first),
                to_row,
                hue: recording.hue_of(envelope),
                is_lost: false,
            })
        };
        let nearby = steps[first..].iter().take(shown.len() + ROWS_BELOW);
        let above = recording.lane_states(shown.first().map_or(current, |it| it.saturating_sub(1)));
        let last = self.at(shown.last().copied().unwrap_or(current));
        let lanes = last.replayer.nodes().zip(above).map(|(node, state)| Lane {
            machine: node.id(),
            note: labels::of_role(node.role()),
            state,
        });
        SequenceScene {
            lanes: lanes.collect(),
            rows: shown.iter().map(|&step| recording.row(step, step == current)).collect(),
            arrows: nearby.enumerate().filter_map(arrow).collect(),
            in_flight: Vec::new(),
        }
    }
}

impl Recording {
    /// Ticks, heartbeats and the moving of the floor, with nothing else coming of them.
    fn is_quiet(&self, step: Step, placed: &PlacedCall) -> bool {
        let input = &placed.call.input;
        matches!(input, Input::Tick | Input::AdvanceMemoryFloor { .. } | Input::Step { .. })
            && !placed.is_refused()
            && placed.envelopes().all(|envelope| labels::kind_of(envelope).is_quiet())
            && self.outcomes(step).is_empty()
    }

    /// The call at `event` and those that could have influenced it, latest first.
    fn past_of(&self, event: Step) -> Vec<Step> {
        let Some(last) = self.call(event) else { return Vec::from_iter((event == 0).then_some(0)) };
        // For each place, its latest call that is known to be in that past.
        let mut latest = vec![0; self.members.len()];
        latest[last.place] = event;
        let is_past = |&step: &Step| {
            let Some(placed) = self.call(step).filter(|it| step <= latest[it.place]) else {
                return false;
            };
            if let Some((sent_in, _)) = placed.origin
                && let Some(sender) = self.call(sent_in)
            {
                latest[sender.place] = sent_in.max(latest[sender.place]);
            }
            true
        };
        (1..=event).rev().filter(is_past).collect()
    }

    fn lane_states(&self, step: Step) -> Vec<LaneState> {
        let leaders = self.call(step).map_or(0, |placed| placed.leaders);
        let look = |place: usize| {
            if leaders & 1 << place != 0 { LaneLook::Leader } else { LaneLook::Member }
        };
        (0..self.members.len()).map(|place| LaneState { look: look(place), hue: HUE }).collect()
    }

    fn row(&self, step: Step, is_current: bool) -> SequenceRow {
        let (title, states) = (self.sentence(step).to_string(), self.lane_states(step));
        let label = title.trim_end_matches('.').into();
        let start =
            SequenceRow { step, label, title, is_current, states, ..SequenceRow::default() };
        let Some(placed) = self.call(step) else { return start };
        let (input, outputs) = (&placed.call.input, &placed.call.outputs);
        let (symbol, alarm) = match input {
            _ if self.difference_at(step).is_some() => (RowSymbol::Violation, "differs".into()),
            _ if placed.is_refused() => (RowSymbol::Refusal, labels::of_status(&outputs.status)),
            Input::Restore { .. } => (RowSymbol::Start, String::new()),
            _ if outputs.writes.is_empty() => (RowSymbol::Dot, String::new()),
            _ => (RowSymbol::DiskWrite, String::new()),
        };
        SequenceRow {
            lane: Some(placed.place as f32),
            symbol,
            label: input.label(),
            hue: placed.taken().map_or(HUE, |(_, envelope)| self.hue_of(envelope)),
            note: self.outcomes(step).into_iter().next().unwrap_or_default(),
            alarm,
            ..start
        }
    }
}
