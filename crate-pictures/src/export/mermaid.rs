//! The sequence view as Mermaid text. Mermaid's arrows are level, so each stands where it ends.

use stopsign_scenario::history::History;
use stopsign_world::text::{harmless, shortened};
use stopsign_world::time::Step;

use super::options::Options;
use super::subject::{Subject, hidden_note, rows_left_out, sequence_rows};
use crate::picture::{Arrow, RowSymbol, SequenceRow, SequenceScene};

const MOST_ROWS: usize = 200;
/// By default Mermaid refuses a longer text.
const MOST_BYTES: usize = 50_000;

/// The sequence up to `step`, as a Mermaid sequence diagram. Only the options that choose rows count.
pub fn mermaid(history: &History, step: Step, options: &Options) -> String {
    let (world, rows) = (&history.at(step).world, sequence_rows(history, options));
    let mut most_rows = MOST_ROWS;
    loop {
        let text = write_latest(Subject { history, world }, &rows, most_rows, options);
        if text.len() <= MOST_BYTES || most_rows == 1 {
            return text;
        }
        most_rows /= 2;
    }
}

fn write_latest(subject: Subject<'_>, rows: &[Step], most: usize, options: &Options) -> String {
    let earlier = rows.partition_point(|&row| row <= subject.world.steps()).saturating_sub(most);
    let (hidden, filter) = (&options.hidden_kinds(subject.history), &options.filter);
    let scene = subject.sequence(rows, earlier, hidden, None);
    let mut diagram = Diagram { scene: &scene, text: "sequenceDiagram\n".into() };
    let title = shortened(subject.title().trim(), 120);
    if !title.is_empty() {
        diagram.text += &format!("    title {}\n", escaped(&title));
    }
    for lane in &scene.lanes {
        // A name must not pass for Mermaid's `wrap:`.
        let alias = |name| format!(" as {}", escaped(name).replace(':', "#58;"));
        let alias = subject.world.names().given_to(lane.machine).map(alias).unwrap_or_default();
        diagram.text += &format!("    participant {}{alias}\n", lane.machine);
    }
    rows_left_out(earlier, filter, subject.world.names())
        .iter()
        .for_each(|note| diagram.banner(note));
    scene.rows.iter().enumerate().for_each(|(index, row)| diagram.row(index, row));
    for underway in &scene.in_flight {
        let state = if underway.is_held { "held" } else { "in flight" };
        diagram.arrow(&underway.arrow, "--)", &format!("({state}) {}", underway.label));
    }
    subject.envelopes_left_out(&scene, rows, hidden).iter().for_each(|note| diagram.banner(note));
    hidden_note(hidden).iter().for_each(|note| diagram.banner(note));
    subject.format_note().iter().for_each(|note| diagram.banner(note));
    subject.warnings(false).iter().for_each(|warning| diagram.banner(&warning.to_string()));
    diagram.text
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
