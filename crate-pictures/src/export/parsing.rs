//! Options from words, for the command line, the API, a block in a book and a player's attributes.

use std::str::FromStr;

use stopsign_scenario::history::History;
use stopsign_words::lesson::Lesson;
use stopsign_world::selection::Selection;
use stopsign_world::text::{counted, harmless, listed, shortened};

use super::options::{Fit, Options, Place, WIDTHS, is_called};

const PLACE: &str = "a step’s number, `last`, or a sentence such as `sentence-2`";
const FLAG: &str = "`true` or `false`";

impl Options {
    pub const NAMES: [&str; 15] = [
        "views",
        "layout",
        "width",
        "fit",
        "theme",
        "caption",
        "heartbeats",
        "hide",
        "select",
        "step",
        "from",
        "to",
        "by",
        "loop",
        "speed",
    ];

    /// A flag that is only named has an empty `value`. An error is a sentence, and changes nothing.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let word = &*value.trim().to_ascii_lowercase();
        let (taken, allowed) = match name {
            "views" => (self.set_views(word), "any of cluster, slots and sequence"),
            "layout" => (put(&mut self.layout, word.parse().ok()), "`stacked` or `side-by-side`"),
            "width" => (put(&mut self.width, length(word)), "a number of pixels from 240 to 4000"),
            "fit" => (
                put(&mut self.fit, fit(word).map(Some)),
                "a ratio from 1:4 to 4:1, such as `16:9`, or pixels from 240 to 4000, such as `1280x720`",
            ),
            "theme" => (put(&mut self.theme, word.parse().ok()), "`light`, `dark` or `auto`"),
            "caption" => (put(&mut self.caption, flag(word)), FLAG),
            "heartbeats" => (put(&mut self.filter.quiet, flag(word)), FLAG),
            "hide" => (put(&mut self.hide, Some(words(word).map(String::from).collect())), ""),
            "select" => (
                put(&mut self.selection, word.parse().ok().map(Some)),
                "node-ID, slot-N, slot-N-ID, envelope-N, call-N or step-N",
            ),
            "step" => (put(&mut self.step, place(word).map(Some)), PLACE),
            "from" => (put(&mut self.from, place(word).map(Some)), PLACE),
            "to" => (put(&mut self.to, place(word).map(Some)), PLACE),
            "by" => (put(&mut self.by, word.parse().ok().map(Some)), "`sentence` or `step`"),
            "loop" => (put(&mut self.loops, flag(word).map(Some)), FLAG),
            "speed" => (put(&mut self.speed_percent, percent(word)), "a number from 0.25 to 16"),
            _ => return Err(format!("The options are {}.", listed(Self::NAMES))),
        };
        if taken { Ok(()) } else { Err(format!("It takes {allowed}.")) }
    }

    fn set_views(&mut self, names: &str) -> bool {
        let mut pictures = Vec::new();
        for name in words(names) {
            let Ok(picture) = name.parse() else { return false };
            pictures.extend((!pictures.contains(&picture)).then_some(picture));
        }
        put(&mut self.pictures, (!pictures.is_empty()).then_some(pictures))
    }

    /// An option that names what the run does not have would give a picture that hides the slip.
    pub fn check(&self, history: &History) -> Result<(), String> {
        let other = self.comparison.as_ref().map_or(0, |comparison| comparison.other.steps());
        let (beats, last) = (Lesson::of(history).beats, history.steps().max(other));
        for place in [self.step, self.from, self.to, self.filter.past_of.map(Place::Step)] {
            match place {
                Some(Place::Step(step)) if step > last => {
                    return Err(format!(
                        "There is no step {step}. Choose one from 0 to {last}, or `last`."
                    ));
                }
                Some(Place::Sentence(number)) if number > beats.len() => {
                    let count = counted(beats.len(), "sentence");
                    return Err(format!(
                        "There is no sentence {number}. The scenario has {count}, written with `say`."
                    ));
                }
                _ => {}
            }
        }
        let first = self.from.map_or(0, |from| from.steps(&beats, last).0);
        let end = self.to.map_or(last, |to| to.steps(&beats, last).1);
        let beat_of = |place: Option<Place>| place?.beat(&beats);
        if first > end
            || beat_of(self.from).zip(beat_of(self.to)).is_some_and(|(from, to)| from > to)
        {
            return Err("`from` comes after `to`.".into());
        }
        let kinds = history.end().kinds();
        let mut named = self.hide.iter().map(|name| &**name);
        let unknown = named.find(|name| !kinds.iter().any(|&kind| is_called(kind, name)));
        let wanted = self.filter.kind.filter(|kind| !kinds.contains(kind));
        if let Some(name) = unknown.or(wanted.map(|kind| kind.name())) {
            let name = harmless(&shortened(name, 40));
            return Err(format!(
                "The run has no `{name}` envelopes. Its kinds are {}.",
                listed(kinds)
            ));
        }
        let selected = match self.selection {
            Some(Selection::Node(id) | Selection::Slot(_, Some(id))) => Some(id),
            _ => None,
        };
        let mut named = self.filter.node.into_iter().chain(selected);
        named
            .find(|&id| history.end().machine(id).is_none())
            .map_or(Ok(()), |id| Err(format!("The run has no machine {id}.")))
    }
}

impl FromStr for Place {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        place(word).ok_or_else(|| format!("It takes {PLACE}."))
    }
}

/// Returns whether there was a value.
fn put<T>(field: &mut T, value: Option<T>) -> bool {
    value.map(|value| *field = value).is_some()
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split([' ', ',', '\n', '\r', '\t']).filter(|word| !word.is_empty())
}

fn flag(word: &str) -> Option<bool> {
    if word.is_empty() { Some(true) } else { word.parse().ok() }
}

fn length(word: &str) -> Option<u32> {
    word.trim_end_matches("px").trim().parse().ok().filter(|length| WIDTHS.contains(length))
}

fn fit(word: &str) -> Option<Fit> {
    if let Some((across, down)) = word.split_once(['x', '×']) {
        return Some(Fit::Pixels(length(across)?, length(down)?));
    }
    let (across, down) = word.split_once([':', '/'])?;
    let part =
        |text: &str| text.trim().parse::<u32>().ok().filter(|part| (1..10_000).contains(part));
    let (across, down) = (part(across)?, part(down)?);
    (across <= 4 * down && down <= 4 * across).then_some(Fit::Ratio(across, down))
}

fn place(word: &str) -> Option<Place> {
    match word.strip_prefix("sentence") {
        Some(number) => {
            let number: u32 = number.trim_start_matches(['-', ' ']).parse().ok()?;
            (number > 0).then_some(Place::Sentence(number as usize))
        }
        None if word == "last" => Some(Place::Last),
        None => word.parse().ok().map(Place::Step),
    }
}

/// Read in whole numbers, to keep the parser of floats out of the lean player.
fn percent(word: &str) -> Option<u32> {
    let word = word.trim_end_matches(['x', '×']);
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    let digits = [whole, fraction, "00"].concat();
    let is_number = digits.bytes().all(|byte| byte.is_ascii_digit());
    let percent = digits.get(..whole.len() + 2).filter(|_| is_number)?.parse().ok()?;
    (25..=1600).contains(&percent).then_some(percent)
}
