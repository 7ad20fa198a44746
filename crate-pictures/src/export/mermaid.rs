//! The sequence view as Mermaid text. Mermaid's arrows are level, so each stands where it ends.

use stopsign_scenario::history::History;
use stopsign_world::text::{harmless, shortened};
use stopsign_world::time::Step;
use stopsign_world::world::World;

use super::options::Options;
use super::subject::{Subject, hidden_note, rows_left_out, sequence_rows};
use crate::picture::{Arrow, RowSymbol, SequenceRow, SequenceScene};

const MOST_ROWS: usize = 200;
/// By default Mermaid refuses a longer text.
const MOST_BYTES: usize = 50_000;

/// The sequence up to `step`, as a Mermaid sequence diagram. Only the options that choose rows count,
/// and a comparison, whose branches become the two arms of an `alt`.
pub fn mermaid(history: &History, step: Step, options: &Options) -> String {
    let parts = Part::all(history, step, options);
    let mut most_rows = MOST_ROWS;
    loop {
        let text = write_latest(&parts, most_rows, options);
        if text.len() <= MOST_BYTES || most_rows == 1 {
            return text;
        }
        most_rows /= 2;
    }
}

/// A stretch of one run.
struct Part<'a> {
    history: &'a History,
    /// At its end.
    world: World,
    first_step: Step,
    /// Those of the whole run.
    rows: Vec<Step>,
    /// The name of its branch, if it is an arm.
    branch: Option<&'a str>,
}

impl<'a> Part<'a> {
    /// The run; or what two branches share, and then the rest of each.
    fn all(history: &'a History, step: Step, options: &'a Options) -> Vec<Self> {
        let part = |history: &'a History, first_step, last_step, branch| {
            let (world, rows) = (history.at(last_step).world, sequence_rows(history, options));
            Self { history, world, first_step, rows, branch }
        };
        let Some(both) = &options.comparison else { return vec![part(history, 0, step, None)] };
        let shared = history.last_step_shared_with(&both.other).map(|last| last.min(step));
        let mut arms = [(history, &*both.own_name), (&both.other, &*both.other_name)];
        if both.is_other_on_left {
            arms.reverse();
        }
        let first_step = shared.map_or(0, |last| last + 1);
        let arms = arms.map(|(history, name)| part(history, first_step, step, Some(name)));
        shared.map(|last| part(history, 0, last, None)).into_iter().chain(arms).collect()
    }

    fn subject(&self) -> Subject<'_> {
        Subject { history: self.history, world: &self.world }
    }

    /// Its latest rows. One that `goes_on` in other parts leaves it to them to say how things end.
    fn write(&self, most: usize, goes_on: bool, options: &Options) -> String {
        let (subject, rows) = (self.subject(), &self.rows);
        let start = rows.partition_point(|&row| row < self.first_step);
        let end = rows.partition_point(|&row| row <= self.world.steps());
        let first = end.saturating_sub(most).max(start);
        let hidden = &options.hidden_kinds(self.history);
        let scene = subject.sequence(rows, first, hidden, None);
        let mut diagram = Diagram { scene: &scene, text: String::new() };
        rows_left_out(first - start, &options.filter, self.world.names())
            .iter()
            .for_each(|note| diagram.banner(note));
        scene.rows.iter().enumerate().for_each(|(index, row)| diagram.row(index, row));
        if goes_on {
            return diagram.text;
        }
        for underway in &scene.in_flight {
            let state = if underway.is_held { "held" } else { "in flight" };
            diagram.arrow(&underway.arrow, "--)", &format!("({state}) {}", underway.label));
        }
        subject
            .envelopes_left_out(&scene, rows, hidden)
            .iter()
            .for_each(|note| diagram.banner(note));
        hidden_note(hidden).iter().for_each(|note| diagram.banner(note));
        subject.format_note().iter().for_each(|note| diagram.banner(note));
        subject.warnings(false).iter().for_each(|warning| diagram.banner(&warning.to_string()));
        diagram.text
    }
}

fn write_latest(parts: &[Part<'_>], most: usize, options: &Options) -> String {
    let mut text = String::from("sequenceDiagram\n");
    let title = shortened(parts[0].subject().title().trim(), 120);
    if !title.is_empty() {
        text += &format!("    title {}\n", escaped(&title));
    }
    let mut participants = Vec::new();
    for Part { world, .. } in parts {
        for machine in world.machines() {
            if !participants.contains(&machine.id) {
                participants.push(machine.id);
                let name = world.names().given_to(machine.id);
                let alias = name.map(|name| format!(" as {}", label(name))).unwrap_or_default();
                text += &format!("    participant {}{alias}\n", machine.id);
            }
        }
    }
    let mut keywords = ["alt", "else"].into_iter();
    for part in parts {
        if let Some(name) = part.branch {
            text += &format!("    {} {}\n", keywords.next().unwrap_or_default(), label(name));
        }
        text += &part.write(most, part.branch.is_none() && parts.len() > 1, options);
    }
    if parts.len() > 1 {
        text += "    end\n";
    }
    text
}

/// A name must not pass for Mermaid's `wrap:`.
fn label(name: &str) -> String {
    escaped(name).replace(':', "#58;")
}

struct Diagram<'a> {
    scene: &'a SequenceScene,
    text: String,
}

impl Diagram<'_> {
    /// What befalls an envelope on its way lies between two lanes, nearer to the receiver's.
    fn name(&self, lane: f32) -> String {
        let lanes = &self.scene.lanes;
        lanes[(lane.round() as usize).min(lanes.len() - 1)].machine.to_string()
    }

    fn row(&mut self, index: usize, row: &SequenceRow) {
        let outcomes = [&row.note, &row.alarm].into_iter().filter(|outcome| !outcome.is_empty());
        // With the step first, no value can pass for Mermaid's `wrap:`.
        let words = outcomes
            .fold(format!("{}. {}", row.step, row.label), |words, outcome| words + " → " + outcome);
        let scene = self.scene;
        let mut arrows = scene.arrows.iter().filter(|arrow| arrow.to_row == index).peekable();
        match (arrows.peek(), row.lane) {
            (Some(_), _) => arrows.for_each(|arrow| {
                let stroke = match row.symbol {
                    _ if arrow.is_lost => "--x",
                    RowSymbol::Refusal => "-x",
                    _ => "->>",
                };
                self.arrow(arrow, stroke, &words);
            }),
            (None, Some(lane)) => {
                self.text += &format!("    Note over {}: {}\n", self.name(lane), escaped(&words));
            }
            (None, None) => self.banner(&words),
        }
    }

    fn arrow(&mut self, arrow: &Arrow, stroke: &str, words: &str) {
        let (from, to) = (self.name(arrow.from_lane as f32), self.name(arrow.to_lane));
        self.text += &format!("    {from}{stroke}{to}: {}\n", escaped(words));
    }

    /// A note across all lanes.
    fn banner(&mut self, words: &str) {
        let (first, last) = (self.name(0.0), self.name(f32::MAX));
        self.text += &format!("    Note over {first},{last}:wrap: {}\n", escaped(words));
    }
}

/// Writes as `#59;` whatever Mermaid, or the HTML or Markdown around it, might act on.
fn escaped(text: &str) -> String {
    let (text, mut escaped) = (harmless(text), String::new());
    for (at, letter) in text.char_indices() {
        let is_plain = match letter {
            ' ' | '.' | ',' | '-' | '_' | '+' | '=' | '/' | '(' | ')' | '?' | '!' => true,
            // Mermaid takes `style … :#…;` for a colour, and drops the semicolon.
            ':' => text[at..].starts_with(": "),
            // Its own marks for an entity, and what JavaScript takes for the end of a line.
            'ﬂ' | '¶' | '\u{2028}' | '\u{2029}' => false,
            _ => !letter.is_ascii_punctuation(),
        };
        if is_plain { escaped.push(letter) } else { escaped += &format!("#{};", letter as u32) }
    }
    escaped
}
