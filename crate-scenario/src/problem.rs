//! What is wrong with a scenario, and where.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use stopsign_world::check::Check;
use stopsign_world::event::Refusal;
use stopsign_world::guest::Trouble;
use stopsign_world::text::{LINE_BREAKS, harmless, shortened};
use stopsign_world::time::Step;
use stopsign_world::world::ActionError;

/// How many characters of a line are shown before the place of a problem, in it, and after it.
const CONTEXT: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// The text cannot be read, or asks for something that makes no sense.
    Unusable,
    /// An expectation does not hold, or a check was violated.
    Failed,
    /// A check gave up, so the run is not known to be safe.
    Inconclusive,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub kind: ProblemKind,
    /// Bytes of the text.
    pub span: Range<usize>,
    pub message: String,
    /// The likely mend.
    pub help: String,
    /// The text has no `format` line, and `format 1` would mend it. The message and the help say so.
    pub passes_as_format_1: bool,
}

impl Problem {
    pub(crate) fn of_setup(span: Range<usize>, error: stopsign_core::Error) -> Self {
        let message = format!("the set-up is refused with {}", Refusal::Core(error).name());
        Self::unusable(span, message, error.to_string())
    }

    pub fn unusable(
        span: Range<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        let (message, help) = (harmless(&message.into()), help.into());
        let help = help.lines().map(harmless).collect::<Vec<_>>().join("\n");
        Self { kind: ProblemKind::Unusable, span, message, help, passes_as_format_1: false }
    }

    /// For trouble with a guest that belongs to no line.
    pub fn of_trouble(trouble: Trouble) -> Self {
        Self::of_action(0..0, &ActionError::Guest(trouble))
    }

    pub fn of_action(span: Range<usize>, error: &ActionError) -> Self {
        Self::unusable(span, error.to_string(), error.help())
    }

    pub(crate) fn failed(span: Range<usize>, message: String, help: impl Into<String>) -> Self {
        Self { kind: ProblemKind::Failed, ..Self::unusable(span, message, help) }
    }

    pub(crate) fn inconclusive(span: Range<usize>, check: Check, step: Step) -> Self {
        let message = format!(
            "`{check}` is inconclusive from step {step}: the calls on one key have too many orders to try"
        );
        let help = "let fewer writes to one key be open or unknown at once";
        Self { kind: ProblemKind::Inconclusive, ..Self::unusable(span, message, help) }
    }

    /// Both count from 1, the column in characters.
    pub fn line_and_column(&self, text: &str) -> (usize, usize) {
        let earlier = &text[..self.span_in(text).start];
        let breaks = earlier.matches(LINE_BREAKS).count() - earlier.matches("\r\n").count();
        (breaks + 1, last_line(earlier).chars().count() + 1)
    }

    /// The message with the line that it concerns, for a terminal.
    pub fn render(&self, text: &str, path: &str) -> String {
        let (span, (line, column)) = (self.span_in(text), self.line_and_column(text));
        let backwards = |text: &str| text.chars().rev().collect::<String>();
        let before = backwards(&excerpt(&backwards(last_line(&text[..span.start]))));
        let (within, after) = (excerpt(&text[span.clone()]), excerpt(&text[span.end..]));
        let place = AnnotationKind::Primary.span(before.len()..before.len() + within.len());
        let report = Level::ERROR
            .primary_title(&self.message)
            .element(Snippet::source(before + &within + &after).line_start(line).annotation(place))
            .element(Level::HELP.message(&self.help));
        // The renderer would count the column in the excerpt.
        let indent = " ".repeat(line.to_string().len());
        let origin = format!("\n{indent}--> {}:{line}:{column}\n", harmless(path));
        Renderer::plain().render(&[report]).replacen('\n', &origin, 1)
    }

    fn span_in(&self, text: &str) -> Range<usize> {
        text.floor_char_boundary(self.span.start)..text.floor_char_boundary(self.span.end)
    }
}

fn last_line(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').rsplit(LINE_BREAKS).next().unwrap_or_default()
}

/// The start of the first line.
fn excerpt(text: &str) -> String {
    harmless(&shortened(text.split(LINE_BREAKS).next().unwrap_or_default(), CONTEXT))
}
