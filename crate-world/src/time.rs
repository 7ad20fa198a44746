//! Virtual time.

use std::fmt;

/// Whole milliseconds, so that every platform computes the same run.
pub type Millis = u32;

/// A count of events. Step 0 is the start of a run.
pub type Step = u32;

/// Shows a time as a scenario writes it: `200ms`, `3s`, `1.5s`.
pub struct Span(pub Millis);

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 / 1000, self.0 % 1000) {
            (0, millis) => write!(f, "{millis}ms"),
            (seconds, 0) => write!(f, "{seconds}s"),
            (seconds, millis) => {
                write!(f, "{seconds}.{}s", format!("{millis:03}").trim_end_matches('0'))
            }
        }
    }
}

/// Shows the least and the most as a scenario writes them: `10ms`, `1ms..40ms`.
pub struct SpanRange(pub (Millis, Millis));

impl fmt::Display for SpanRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            (least, most) if least == most => Span(least).fmt(f),
            (least, most) => write!(f, "{}..{}", Span(least), Span(most)),
        }
    }
}

/// A reading of the clock in seconds: `1.240`.
pub fn clock(time: Millis) -> String {
    format!("{}.{:03}", time / 1000, time % 1000)
}
