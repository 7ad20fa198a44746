//! The times in which clients wanted a write and got none.

use serde::Serialize;
use stopsign_core::Slot;
use stopsign_world::catalog::CallState;
use stopsign_world::time::{Millis, Step};
use stopsign_world::world::World;

/// It begins when a write opens, or when one is answered while another is open, and lasts until
/// the next answer to a write. A write that fails does not end it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Gap {
    pub seed: u64,
    pub start: Millis,
    pub duration: Millis,
    pub first_step: Step,
    pub last_step: Step,
    /// The run ended first, so the duration is only the least that it would have been.
    pub unfinished: bool,
    /// Where the write that ended it took effect; 0 if it is unfinished.
    #[serde(skip)]
    slot: Slot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Handover {
    pub seed: u64,
    /// The one that was sealed.
    pub configuration: u32,
    pub sealed_in: Step,
    /// The longest gap from the seal to the first answer to a write above it. `None` if no write
    /// was tried that could tell.
    pub pause: Option<Gap>,
}

/// In order of time.
pub(crate) fn gaps_of(world: &World) -> Vec<Gap> {
    let book = |id| world.observer().calls.get(id);
    let writes = || world.catalog().calls().filter(|(_, call)| call.operation.writes());
    let mut ends = Vec::from_iter(writes().filter_map(|(id, call)| {
        let slot = book(id).took_effect.map_or(0, |(slot, _)| slot);
        let answer = call.ended_at.filter(|_| matches!(call.state, CallState::Ok(_)));
        Some((book(id).ended_in?, answer, slot))
    }));
    ends.sort();
    let mut openings = writes().map(|(id, call)| (book(id).opened_in, call.opened_at)).peekable();
    let seed = world.setup().seed;
    let gap = |(first_step, start): (Step, Millis), last_step, end: Millis, slot| Gap {
        seed,
        start,
        duration: end - start,
        first_step,
        last_step,
        unfinished: false,
        slot,
    };
    let (mut gaps, mut beginning, mut open) = (Vec::new(), None, 0);
    for (step, answer, slot) in ends {
        while let Some(opening) = openings.next_if(|&(opened_in, _)| opened_in <= step) {
            beginning.get_or_insert(opening);
            open += 1;
        }
        open -= 1;
        if let Some(time) = answer {
            gaps.extend(beginning.map(|beginning| gap(beginning, step, time, slot)));
            beginning = (open > 0).then_some((step, time));
        }
    }
    if let Some(beginning) = beginning.or(openings.next()) {
        gaps.push(Gap { unfinished: true, ..gap(beginning, world.steps(), world.now(), 0) });
    }
    gaps
}

/// Of equals, one that is unfinished, or else the first.
pub(crate) fn longest(gaps: impl IntoIterator<Item = Gap>) -> Option<Gap> {
    gaps.into_iter().min_by_key(|gap| std::cmp::Reverse((gap.duration, gap.unfinished)))
}

pub(crate) fn handovers_of(world: &World, gaps: &[Gap]) -> Vec<Handover> {
    let sealed = world.observer().log.epochs().iter().filter_map(|epoch| {
        let (stop_slot, sealed_in) = epoch.stop?;
        let later = &gaps[gaps.partition_point(|gap| gap.last_step < sealed_in)..];
        let last = later.iter().position(|gap| gap.slot > stop_slot || gap.unfinished);
        let pause = last.and_then(|last| longest(later[..=last].iter().copied()));
        let (seed, configuration) = (world.setup().seed, epoch.configuration.id);
        Some(Handover { seed, configuration, sealed_in, pause })
    });
    sealed.collect()
}
