//! The options with which an export shows what the page shows.

use stopsign_pictures::export::{Comparison, Options, Picture, Place, Stepping};
use stopsign_pictures::picture::SequenceFilter;
use stopsign_world::setup::Topic;

use crate::model::Model;
use crate::viewpoint::View;

/// Each half then has room for the nodes' cards.
const COMPARISON_WIDTH: u32 = 1400;

/// With the views that are on show, unless the user has chosen other `pictures`.
pub fn options(model: &Model, pictures: Option<Vec<Picture>>) -> Options {
    let comparison = model.compared().map(|compared| {
        let other = &model.session().branches()[compared.branch];
        Comparison {
            other: (*other.history).clone(),
            other_name: other.name.to_string(),
            own_name: model.session().branch().name.to_string(),
            is_other_on_left: compared.is_on_left,
        }
    });
    let pictures = pictures.unwrap_or_else(|| match model.layout().view() {
        View::Sequence if comparison.is_none() => vec![Picture::Sequence],
        _ if model.shows(Topic::Slots) => vec![Picture::Cluster, Picture::Slots],
        _ => vec![Picture::Cluster],
    });
    // A filter that was left on another tab must not take steps out of the cluster.
    let mut filter = model.sequence_filter();
    if !pictures.contains(&Picture::Sequence) {
        filter = SequenceFilter { quiet: filter.quiet, ..SequenceFilter::default() };
    }
    let width = comparison.as_ref().map_or(Options::default().width, |_| COMPARISON_WIDTH);
    Options {
        pictures,
        width,
        selection: model.selection(),
        filter,
        comparison,
        ..Options::default()
    }
}

/// For the step on show, under the sentence that the page has over it.
pub fn for_still(model: &Model, options: Options) -> Options {
    let beat = model.study().filter(|_| model.is_on_lesson()).map(|study| study.beat());
    let told = model.playback().is_touring().then_some(Stepping::Sentence);
    let step =
        Some(beat.map_or(Place::Step(model.timeline_step()), |beat| Place::Sentence(beat + 1)));
    Options { step, by: options.by.or(told), ..options }
}
