//! What the sequence view shows: a lane for each machine, and a row for each event on screen.

use std::ops::Range;

use stopsign_core::NodeId;
use stopsign_scenario::history::{History, Mark};
use stopsign_words::narrate::role_label;
use stopsign_world::action::Intervention;
use stopsign_world::envelope::{Envelope, EnvelopeId, Kind};
use stopsign_world::event::{Cause, Loss};
use stopsign_world::host::{Machine, Standing};
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;
use stopsign_world::world::World;

use super::row::{Label, LaneLook, LaneState, SequenceRow, row_of};
use crate::picture::hue::{Hue, served_by};

/// How far above the screen an arrow may start. From further up it would run along its receiver's
/// lane, and not show where it comes from.
const ROWS_ABOVE: f32 = 6.0;
/// How far below the screen the arrival of an envelope is looked for.
const ROWS_BELOW: usize = 60;
const MOST_IN_FLIGHT: usize = 40;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SequenceScene {
    pub lanes: Vec<Lane>,
    pub rows: Vec<SequenceRow>,
    pub arrows: Vec<Arrow>,
    /// Drawn below the last row, as far as there is room.
    pub in_flight: Vec<Underway>,
    /// How many envelopes have no arrow, because their row drops too many at once.
    pub drops_left_out: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lane {
    pub machine: NodeId,
    pub name: String,
    /// What it is at the last row.
    pub note: String,
    /// Above the first row.
    pub state: LaneState,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrow {
    pub envelope: EnvelopeId,
    pub from_lane: usize,
    pub to_lane: f32,
    /// Counted from the first row on screen, and between two if its own is filtered out.
    pub from_row: f32,
    /// Beyond the last if it ends below the screen.
    pub to_row: usize,
    pub hue: Hue,
    pub is_lost: bool,
}

impl Arrow {
    /// Its `from_row`, if it is sent in step `sent_in` and the screen shows `steps` from `first` on.
    fn row_of(sent_in: Step, steps: &[Step], first: usize) -> f32 {
        let (index, offset) =
            steps.binary_search(&sent_in).map_or_else(|next| (next, -0.5), |own| (own, 0.0));
        ((index as isize - first as isize) as f32 + offset).max(-ROWS_ABOVE)
    }
}

/// An envelope that is in flight at the step on show.
#[derive(Clone, Debug, PartialEq)]
pub struct Underway {
    pub label: Label,
    pub is_held: bool,
    pub is_lit: bool,
    pub arrow: Arrow,
}

impl SequenceScene {
    /// Leaves out the envelopes in flight that are of the `hidden` kinds.
    pub fn hide(&mut self, hidden: &[Kind], world: &World) {
        self.in_flight.retain(|underway| {
            let envelope = world.network().find(underway.arrow.envelope);
            envelope.is_none_or(|envelope| !hidden.contains(&envelope.kind()))
        });
        for (index, underway) in self.in_flight.iter_mut().enumerate() {
            underway.arrow.to_row = self.rows.len() + index;
        }
    }

    /// `steps` are the rows up to the world's step, of which those in `window` are on screen.
    pub fn of(
        history: &History,
        world: &World,
        steps: &[Step],
        window: Range<usize>,
        lit: &[Step],
    ) -> Self {
        let steps = &steps[..steps.partition_point(|&step| step <= world.steps())];
        let end = window.end.min(steps.len());
        let first = window.start.min(end);
        let plotter = Plotter { history, world, steps, first };
        let mut playhead =
            history.at(steps.get(first).map_or(world.steps(), |step| step.saturating_sub(1)));
        let above = plotter.states(&playhead.world);
        let mut scene = Self::default();
        let mut sent = Vec::new();
        for (index, &step) in steps[first..end].iter().enumerate() {
            history.seek(&mut playhead, step);
            let then = &playhead.world;
            let event = then.event();
            let dropped = matches!(event.cause, Cause::Intervened(Intervention::Drop));
            let queued =
                if let Cause::Queued(envelope) = &event.cause { Some(&**envelope) } else { None };
            let ended =
                event.envelope().or(queued).into_iter().chain(event.touched().filter(|_| dropped));
            // One that was queued in an earlier row has its arrow there.
            let is_drawn = |envelope: &Envelope| {
                scene.arrows.iter().any(|arrow| arrow.envelope == envelope.id)
            };
            let has_waited = !world.is_recorded() && event.envelope().is_some_and(is_drawn);
            let mut ended = ended.filter(|envelope| !has_waited && envelope.crosses_network());
            let drawn = ended.by_ref().take(MOST_IN_FLIGHT);
            let arrows = drawn.filter_map(|envelope| plotter.arrow(envelope, index));
            scene.arrows.extend(arrows.map(|arrow| match event.cause {
                Cause::Arrived(_) | Cause::Queued(_) => arrow,
                Cause::Lost(_, Loss::ReceiverDown) => Arrow { is_lost: true, ..arrow },
                _ => arrow.cut_short(),
            }));
            scene.drops_left_out += ended.count();
            let own = scene.arrows.iter().find(|arrow| arrow.to_row == index);
            let intervened = event.touched().find_map(|envelope| plotter.arrow(envelope, index));
            let on_the_way = own.copied().or(intervened.map(Arrow::cut_short));
            let lane = event.machine.and_then(|id| world.index_of(id));
            scene.rows.push(SequenceRow {
                lane: lane.map(|lane| lane as f32).or(on_the_way.map(|arrow| arrow.to_lane)),
                is_current: step == world.steps(),
                is_lit: lit.contains(&step),
                states: plotter.states(then),
                ..row_of(then)
            });
            sent.extend(event.sent().cloned());
        }
        scene.arrows.extend(plotter.leaving_the_screen(&sent, end));
        if end == steps.len() {
            scene.in_flight = plotter.in_flight();
        }
        let lane = |(machine, state): (&Machine, _)| Lane {
            machine: machine.id,
            name: world.names().of(machine.id),
            note: playhead.world.machine(machine.id).map(role_label).unwrap_or_default(),
            state,
        };
        scene.lanes = world.machines().zip(above).map(lane).collect();
        scene
    }

    /// Lights up what concerns `selection`.
    pub fn light(&mut self, selection: Selection, history: &History, world: &World) {
        let flying = |id| world.network().find(id);
        for row in &mut self.rows {
            let summary = history.summary(row.step);
            row.is_lit |= match selection {
                Selection::Step(step) => step == row.step,
                Selection::Node(id) => {
                    let lane = self.lanes.iter().position(|lane| lane.machine == id);
                    lane.is_some_and(|lane| row.lane == Some(lane as f32))
                }
                Selection::Slot(slot, _) => summary.concerns(slot),
                Selection::Link(..) => false,
                Selection::Call(id) => summary.call() == Some(id),
                Selection::Envelope(id) => {
                    flying(id).is_some_and(|envelope| envelope.sent_in == row.step)
                }
            };
        }
        for underway in &mut self.in_flight {
            underway.is_lit = match selection {
                Selection::Slot(slot, _) => flying(underway.arrow.envelope)
                    .is_some_and(|envelope| envelope.payload.slot() == Some(slot)),
                _ => selection == Selection::Envelope(underway.arrow.envelope),
            };
        }
    }
}

impl Arrow {
    fn cut_short(self) -> Self {
        let short_by = 0.4_f32.copysign(self.to_lane - self.from_lane as f32);
        Self { to_lane: self.to_lane - short_by, is_lost: true, ..self }
    }
}

struct Plotter<'a> {
    history: &'a History,
    world: &'a World,
    steps: &'a [Step],
    /// The index of the first row on screen.
    first: usize,
}

impl Plotter<'_> {
    fn states(&self, then: &World) -> Vec<LaneState> {
        let state = |machine: &Machine| LaneState {
            look: match machine.standing() {
                _ if machine.is_paused => LaneLook::Paused,
                Standing::Leader => LaneLook::Leader,
                Standing::Voter | Standing::Learner | Standing::Proposer => LaneLook::Member,
                Standing::Joining | Standing::Removed => LaneLook::Outside,
                Standing::Down => LaneLook::Down,
            },
            hue: served_by(machine, then).map(|key| Hue::of(key, then)).unwrap_or_default(),
        };
        let mut states: Vec<_> = then.machines().map(state).collect();
        states.resize(self.world.machines().len(), LaneState::default());
        states
    }

    fn arrow(&self, envelope: &Envelope, to_row: usize) -> Option<Arrow> {
        envelope.crosses_network().then_some(Arrow {
            envelope: envelope.id,
            from_lane: self.world.index_of(envelope.from)?,
            to_lane: self.world.index_of(envelope.to)? as f32,
            from_row: Arrow::row_of(envelope.sent_in, self.steps, self.first),
            to_row,
            hue: Hue::of_id(envelope.configuration, self.world),
            is_lost: false,
        })
    }

    /// Arrows for those of `sent` that end in a row from `end` on.
    fn leaving_the_screen(&self, sent: &[Envelope], end: usize) -> Vec<Arrow> {
        let arrow = |index: usize| {
            let summary = self.history.summary(self.steps[index]);
            let (id, _) = summary.envelope().filter(|_| !summary.has(Mark::Intervened))?;
            self.arrow(sent.iter().find(|envelope| envelope.id == id)?, index - self.first)
        };
        (end..self.steps.len()).take(ROWS_BELOW).filter_map(arrow).collect()
    }

    fn in_flight(&self) -> Vec<Underway> {
        let shown = sent_by_rows(self.history, self.world, self.steps).take(MOST_IN_FLIGHT);
        let underway = |(envelope, row): (&Envelope, usize)| {
            Some(Underway {
                label: Label::of(envelope, self.world),
                is_held: envelope.hold.is_some(),
                is_lit: false,
                arrow: self.arrow(envelope, row)?,
            })
        };
        shown.zip(self.steps.len() - self.first..).filter_map(underway).collect()
    }
}

/// The envelopes in flight that were sent by one of the rows `steps`, on screen or not.
pub(crate) fn sent_by_rows<'a>(
    history: &'a History,
    world: &'a World,
    steps: &'a [Step],
) -> impl Iterator<Item = &'a Envelope> {
    world.network().envelopes().filter(|envelope| {
        envelope.crosses_network()
            && steps.binary_search(&envelope.sent_in).is_ok()
            && (!envelope.kind().is_quiet() || history.summary(envelope.sent_in).is_quiet())
    })
}
