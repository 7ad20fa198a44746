//! A figure with all its frames, which plays with no wasm.

use std::io::Read;
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::bufread::GzEncoder;
use serde::Serialize;
use stopsign_app::work::Work;
use stopsign_pictures::export::Fit;
use stopsign_scenario::history::History;
use stopsign_world::limits::MAX_SCENARIO_BYTES;

use crate::figure::{Figure, Outline};
use crate::look::Look;
use crate::packing::{Packed, pack};
use crate::settings::{Attributes, Controls};
use crate::words::Words;

const MOST_STOPS: usize = 500;
/// A player on a phone, and one in a column of text or on a slide.
const NARROW_WIDTH: u32 = 350;
const WIDE_WIDTH: u32 = 720;
const SLIDE_WIDTH: u32 = 960;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CannotBake {
    #[error("This figure would have {0} steps, and the limit is {MOST_STOPS}. {ADVICE}")]
    TooLong(usize),
    #[error("This figure would take over 4 MB, which is more than a player loads. {ADVICE}")]
    TooLarge,
    #[error("Only the full player can show this, and that runs the scenario itself.")]
    NeedsFullPlayer,
}

const ADVICE: &str =
    "Choose a part with `from` and `to`, or let the player run the scenario itself.";

#[derive(Serialize)]
struct Baked {
    #[serde(flatten)]
    outline: Outline,
    words: Vec<Words>,
    /// The widest first.
    layouts: [Layout; 2],
    /// The parts of all the words, and then the pictures of each layout in the order of its `scrolls`.
    trees: Packed,
}

#[derive(Serialize)]
struct Layout {
    /// Of its first view.
    width: u32,
    /// The index of its first tree.
    first: usize,
    /// For each stop and each view, how many pixels are out of sight, and how many of those come before.
    scrolls: Vec<[u32; 2]>,
}

/// As JSON, laid out for a phone and for a player of `width` pixels. `history` is the run of the
/// work's scenario.
pub fn bake(
    history: &Rc<History>,
    work: &Work,
    attributes: Attributes,
    width: Option<u32>,
) -> Result<String, CannotBake> {
    Figure::scenario_of(work).ok_or(CannotBake::NeedsFullPlayer)?;
    let mut figure = Figure::new(history.clone(), work, attributes);
    let (settings, places) = (figure.settings().clone(), Vec::from_iter(figure.places()));
    if settings.controls == Controls::Full {
        return Err(CannotBake::NeedsFullPlayer);
    } else if places.len() > MOST_STOPS {
        return Err(CannotBake::TooLong(places.len()));
    }
    let mut words: Vec<_> = places.iter().map(|&place| figure.words(place)).collect();
    let mut trees: Vec<_> = words.iter_mut().flat_map(|words| words.parts.drain(..)).collect();
    let wide = match settings.options.fit {
        Some(Fit::Pixels(across, _)) => across,
        fit if fit.is_some() || settings.fills => width.unwrap_or(SLIDE_WIDTH),
        _ => width.unwrap_or(WIDE_WIDTH),
    };
    let layouts = [wide.max(NARROW_WIDTH), wide.min(NARROW_WIDTH)].map(|width| {
        let frames = Look::frames(history, &settings, width);
        let (first, mut scrolls) = (trees.len(), Vec::new());
        for &place in &places {
            let selection = figure.selection_at(place);
            for (tree, hidden, before) in
                figure.pictures(place.step, selection, &frames, place.stop > 0)
            {
                trees.push(tree);
                scrolls.push([hidden, before]);
            }
        }
        Layout { width: frames[0].size.width as u32, first, scrolls }
    });
    let mut outline = figure.outline();
    outline.css = without_comments(&outline.css);
    let baked = Baked { outline, words, layouts, trees: pack(&trees) };
    let json = serde_json::to_string(&baked).expect("a figure is plain data");
    (json.len() <= MAX_SCENARIO_BYTES).then_some(json).ok_or(CannotBake::TooLarge)
}

/// By the first two fields of its outline, since a trace has the same first.
pub(crate) fn is_baked(file: &[u8]) -> bool {
    let after_format = file.strip_prefix(br#"{"format":"#).and_then(|rest| rest.get(1..));
    after_format.is_some_and(|rest| rest.starts_with(br#","title":"#))
}

/// A baked figure as the value of a player's `figure` attribute.
pub fn data_address(baked: &str) -> String {
    let mut packed = Vec::new();
    GzEncoder::new(baked.as_bytes(), Compression::best())
        .read_to_end(&mut packed)
        .expect("reading from memory cannot fail");
    format!("data:application/gzip;base64,{}", BASE64_STANDARD.encode(packed))
}

fn without_comments(css: &str) -> String {
    css.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, rules)| rules)).collect()
}
