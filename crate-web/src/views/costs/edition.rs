//! When a run's figures must be worked out again.

use stopsign_app::model::Model;
use stopsign_scenario::history::History;
use stopsign_world::time::Step;

use crate::views::widgets::Same;

/// Working out the figures takes a look at every call. So while a run grows by playing, that waits
/// until it is longer by about a pixel of the timeline.
#[derive(PartialEq)]
pub enum Edition {
    Exact(Same<History>, Step),
    Playing { generation: u32, edits: u32, branch: usize, rough_steps: Step },
}

/// How many of a step count's leading bits tell one edition from the next.
const TELLING_BITS: u32 = 10;

impl Edition {
    pub fn of(model: &Model) -> Self {
        let (history, version) = (model.shown_history(), model.version());
        if !model.playback().is_playing() {
            return Self::Exact(Same(history.clone()), model.last_step());
        }
        let dropped = (Step::BITS - history.steps().leading_zeros()).saturating_sub(TELLING_BITS);
        Self::Playing {
            generation: version.generation,
            edits: version.edits,
            branch: model.session().current_branch(),
            rough_steps: history.steps() >> dropped << dropped,
        }
    }
}
