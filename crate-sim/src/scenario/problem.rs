//! What is wrong with a scenario, and where.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::text::harmless;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// The text cannot be read, or asks for something that makes no sense.
    Unusable,
    /// An expectation does not hold, or a check was violated.
    Failed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub kind: ProblemKind,
    /// Bytes of the text.
    pub span: Range<usize>,
    pub message: String,
    /// The likely mend.
    pub help: String,
}

impl Problem {
    pub fn unusable(
        span: Range<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        let (message, help) = (harmless(&message.into()), help.into());
        let help = help.lines().map(harmless).collect::<Vec<_>>().join("\n");
        Self { kind: ProblemKind::Unusable, span, message, help }
    }

    pub(super) fn failed(span: Range<usize>, message: String, help: impl Into<String>) -> Self {
        Self { kind: ProblemKind::Failed, ..Self::unusable(span, message, help) }
    }

    /// Both count from 1, the column in characters.
    pub fn line_and_column(&self, text: &str) -> (usize, usize) {
        let text = with_line_feeds(text);
        let before = text.get(..self.span.start).unwrap_or(&text).trim_start_matches('\u{feff}');
        let own_line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, own_line.chars().count() + 1)
    }

    /// The message with the line that it concerns, for a terminal.
    pub fn render(&self, text: &str, path: &str) -> String {
        let place = AnnotationKind::Primary
            .span(self.span.start.min(text.len())..self.span.end.min(text.len()));
        let snippet = Snippet::source(with_line_feeds(text)).path(path).annotation(place);
        let report = Level::ERROR
            .primary_title(&self.message)
            .element(snippet)
            .element(Level::HELP.message(&self.help));
        Renderer::plain().render(&[report])
    }
}

/// A lone carriage return ends a line too. Every byte keeps its place.
fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", " \n").replace('\r', "\n")
}
