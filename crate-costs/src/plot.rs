//! What a timeline draws of a run's costs. However long the run, it is no more than has room.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use stopsign_world::catalog::CallState;
use stopsign_world::text::listed;
use stopsign_world::time::{Millis, Span, Step, clock};
use stopsign_world::world::World;

use crate::axis::Axis;
use crate::gaps::{Gap, gaps_of};
use crate::outage::Outage;
use crate::stats::Service;
use crate::waits::Calls;

/// Of the calls that fall in one cell of a grid, only the slowest is drawn.
const CELL_WIDTH: f32 = 7.0;
const CELL_ROWS: usize = 10;
/// A gap is an outage from this many median waits on, or from `SURE_OUTAGE` on if that is less.
const MEDIANS_IN_AN_OUTAGE: Millis = 4;
const SHORTEST_OUTAGE: Millis = 100;
const SURE_OUTAGE: Millis = 1000;
const NARROWEST_BAND: f32 = 3.0;
/// There is at most one band for so many pixels, or a stormy run would be all red.
const WIDTH_FOR_A_BAND: f32 = 36.0;
const NO_ROOM: (f32, f32) = (0.0, 0.0);
const MOST_DESCRIBED: usize = 5;

/// An `x` is in pixels. A `height` is from 0 to 1, on a logarithmic scale.
#[derive(Debug, PartialEq)]
pub struct Plot {
    pub service: Service,
    pub width: f32,
    /// Where each configuration starts, and how many started before it.
    pub epochs: Vec<(f32, usize)>,
    /// The waits that have a line, with their heights.
    pub grid: Vec<(Millis, f32)>,
    pub dots: Vec<Dot>,
    /// The longest first.
    pub bands: Vec<Band>,
}

/// A call, where it ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dot {
    pub x: f32,
    pub height: f32,
    /// How many configurations had started before the latest. `None` if the call got no answer.
    pub epoch_index: Option<usize>,
}

/// An outage, or the pause at a handover.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    pub left: f32,
    pub right: f32,
    pub gap: Gap,
    /// Where its label begins, and the text, if there is room for one.
    pub label: Option<(f32, String)>,
}

impl Plot {
    /// Of the whole run along `axis`.
    pub fn of(axis: Axis<'_>) -> Self {
        let (world, width) = (axis.history().end(), axis.width());
        let gaps = gaps_of(world);
        let service = Service::of(world, &gaps);
        let x_of = |step| axis.x_of(step);
        let scale = Scale::of(world);
        let epochs = world.observer().log.epochs().iter().map(|epoch| x_of(epoch.started_in));
        let mut epochs = Vec::from_iter(epochs.zip(0..));
        epochs.dedup_by_key(|(x, _)| (*x / NARROWEST_BAND) as u32);
        Self {
            width,
            epochs,
            grid: scale.grid(),
            dots: dots(world, &scale, &x_of),
            bands: bands(&gaps, &service, axis),
            service,
        }
    }

    /// For those who cannot see it.
    pub fn description(&self) -> String {
        let waits = &self.service.waits;
        let Calls { total, answered, unknown, unavailable, .. } = waits.calls();
        let failed = unknown + unavailable;
        let mut text =
            format!("Plot of each call’s wait: {answered} of {total} answered, {failed} failed.");
        if let Some((quickest, slowest)) = waits.of_answered(0).zip(waits.of_answered(100)) {
            text += &format!(" Answers took from {} to {}.", Span(quickest), Span(slowest));
        }
        let told = self.bands.iter().map(|band| band.gap).take(MOST_DESCRIBED);
        let told = listed(told.map(|gap| format!("{} from {} s", gap.length(), clock(gap.start))));
        if !told.is_empty() {
            text += &format!(" The longest times without a write: {told}.");
        }
        text
    }
}

/// Up from a power of ten. Anything quicker lies at the bottom.
struct Scale {
    bottom: Millis,
    top: Millis,
}

impl Scale {
    fn of(world: &World) -> Self {
        let slowest = world.catalog().calls().filter_map(|(_, call)| call.took()).max();
        let top = slowest.unwrap_or(0).max(1000);
        // Three lines are all that have room for their labels.
        Self { bottom: 10_u32.pow(top.ilog10() - 2), top }
    }

    fn height(&self, wait: Millis) -> f32 {
        let above_bottom = |wait: Millis| (wait.max(self.bottom) as f32 / self.bottom as f32).ln();
        above_bottom(wait) / above_bottom(self.top)
    }

    fn grid(&self) -> Vec<(Millis, f32)> {
        [1, 10, 100].map(|times| (self.bottom * times, self.height(self.bottom * times))).into()
    }
}

fn dots(world: &World, scale: &Scale, x_of: &dyn Fn(Step) -> f32) -> Vec<Dot> {
    let (observer, epochs) = (world.observer(), world.observer().log.epochs());
    let columns = (x_of(world.steps()) / CELL_WIDTH) as usize + 1;
    // An answer never hides a failure, so each has cells of its own.
    let mut cells = vec![[[None; 2]; CELL_ROWS + 1]; columns];
    for (id, call) in world.catalog().calls() {
        let Some((took, step)) = call.took().zip(observer.calls.get(id).ended_in) else { continue };
        let is_answered = matches!(call.state, CallState::Ok(_));
        let row = (scale.height(took) * CELL_ROWS as f32) as usize;
        let cell = &mut cells[(x_of(step) / CELL_WIDTH) as usize][row][usize::from(is_answered)];
        *cell = (*cell).max(Some((took, step, is_answered)));
    }
    let dot = |(took, step, is_answered): (Millis, Step, bool)| {
        let epoch_index = epochs.partition_point(|_, epoch| epoch.started_in < step).max(1) - 1;
        let epoch_index = is_answered.then_some(epoch_index);
        Dot { x: x_of(step), height: scale.height(took), epoch_index }
    };
    cells.into_iter().flatten().flatten().flatten().map(dot).collect()
}

/// The longest first.
fn bands(gaps: &[Gap], service: &Service, axis: Axis<'_>) -> Vec<Band> {
    let (width, x_of) = (axis.width(), |step| axis.x_of(step));
    let median = service.waits.of_answered(50).unwrap_or(0);
    let least = (median * MEDIANS_IN_AN_OUTAGE).clamp(SHORTEST_OUTAGE, SURE_OUTAGE);
    let pauses = service.handovers.iter().filter_map(|handover| handover.pause);
    let pauses = BTreeSet::from_iter(pauses.map(|gap| gap.first_step));
    let is_pause = |gap: &Gap| pauses.contains(&gap.first_step);
    let is_notable = |gap: &&Gap| gap.duration >= least || gap.duration > 0 && is_pause(gap);
    let mut notable = Vec::from_iter(gaps.iter().filter(is_notable));
    notable.sort_by_key(|gap| Reverse((gap.duration, gap.unfinished)));
    let band = |&gap: &Gap| {
        let left = x_of(gap.first_step);
        Band { left, right: x_of(gap.last_step).max(left + NARROWEST_BAND), gap, label: None }
    };
    let most = (width / WIDTH_FOR_A_BAND) as usize + 1;
    let mut bands = Vec::from_iter(notable.into_iter().take(most).map(band));
    label(&mut bands, width, &|gap| Outage::of(gap, is_pause(gap), axis.history()));
    bands
}

/// Every band gets the chance to name its cause before any gets more words.
fn label(bands: &mut [Band], width: f32, cause_of: &dyn Fn(&Gap) -> Option<Outage>) {
    // The room of each band, and then of each one's label.
    let count = bands.len();
    let mut taken = Vec::from_iter(bands.iter().map(|band| (band.left, band.right)));
    taken.resize(2 * count, NO_ROOM);
    let room_of = |(start, text): &(f32, String)| (*start, start + room_for(text));
    let mut wordy = Vec::new();
    for (index, band) in bands.iter_mut().enumerate() {
        let (length, is_longest) = (band.gap.length(), index == 0);
        let clear =
            |text: &str| Some((label_start(index, room_for(text), width, &taken)?, text.into()));
        // Finding a cause takes a replay, so a band with no room is spared it.
        if clear(&length).is_none() && !is_longest {
            continue;
        }
        let cause = cause_of(&band.gap);
        let text = cause.map_or(length.clone(), |cause| format!("{cause}: {length}"));
        // The longest is named even if that covers its neighbours.
        let over_its_band = is_longest.then(|| {
            let start = band.left.midpoint(band.right) - room_for(&text) / 2.0;
            (start.min(width - room_for(&text)).max(0.0), text.clone())
        });
        band.label = clear(&text).or(over_its_band).or_else(|| clear(&length));
        taken[count + index] = band.label.as_ref().map_or(NO_ROOM, room_of);
        if cause != Some(Outage::Handover) {
            wordy.push((index, text + " without a write"));
        }
    }
    for (index, text) in wordy {
        taken[count + index] = NO_ROOM;
        if let Some(start) = label_start(index, room_for(&text), width, &taken) {
            bands[index].label = Some((start, text));
        }
        taken[count + index] = bands[index].label.as_ref().map_or(NO_ROOM, room_of);
    }
}

/// With its padding, at 12 pixels in bold DejaVu Sans, which is as wide as fonts come.
fn room_for(text: &str) -> f32 {
    let width = |character| match character {
        'm' | 'w' => 12.6,
        ' ' | ':' | '.' | 'i' | 'l' => 4.8,
        'r' | 't' => 6.0,
        _ => 8.6,
    };
    text.chars().map(width).sum::<f32>() + 12.0
}

/// Inside the band at `index`, or else next to it, and clear of all else that is `taken`.
fn label_start(index: usize, room: f32, width: f32, taken: &[(f32, f32)]) -> Option<f32> {
    let (left, right) = taken[index];
    let inside = (room <= right - left).then_some(left);
    inside.into_iter().chain([right, left - room, left.midpoint(right) - room / 2.0]).find(
        |&start| {
            let is_clear =
                |(other, &(from, to))| other == index || to <= start || start + room <= from;
            (0.0..=width - room).contains(&start) && taken.iter().enumerate().all(is_clear)
        },
    )
}
