//! The figures in words, for the terminal and the page.

use std::fmt;

use stopsign_world::envelope::Kind;
use stopsign_world::text::counted;
use stopsign_world::time::{Millis, Span, clock};

use crate::gaps::{Gap, Handover, longest};
use crate::stats::{Service, Stats};
use crate::waits::Calls;

/// More handovers than this are summed up.
const MOST_HANDOVERS: usize = 6;
const NO_WRITE: &str = "no write tried";

/// One figure. Every run has the same rows, so that two tables can stand side by side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub name: &'static str,
    pub value: String,
    /// What qualifies the value. It may be empty.
    pub detail: String,
}

impl Gap {
    /// `680ms`, or `at least 680ms` if it is unfinished.
    pub fn length(&self) -> String {
        format!("{}{}", if self.unfinished { "at least " } else { "" }, Span(self.duration))
    }
}

impl Service {
    /// Two short lines.
    pub fn summary(&self) -> [String; 2] {
        let Calls { total, answered, .. } = self.waits.calls();
        let calls = counted(total as usize, "call");
        let calls =
            if answered < total { format!("{answered} of {calls} answered") } else { calls };
        let median = self.waits.of_all(50).map(|wait| format!(" · median {}", Span(wait)));
        let gap = self.longest_gap.map(|gap| format!("longest without a write: {}", gap.length()));
        [calls + &median.unwrap_or_default(), gap.unwrap_or(NO_WRITE.into())]
    }
}

impl Stats {
    pub fn rows(&self) -> [Row; 7] {
        let envelopes: u64 = self.counts.kinds().map(|kind| self.counts.sent(kind)).sum();
        [
            ("calls answered", calls(self.service.waits.calls())),
            ("median wait", wait(self, 50)),
            ("99th-percentile wait", wait(self, 99)),
            ("longest without a write", without_a_write(self)),
            ("handover pause", pauses(self)),
            ("elections", (self.counts.elections.to_string(), String::new())),
            ("envelopes", (envelopes.to_string(), String::new())),
        ]
        .map(|(name, (value, detail))| Row { name, value, detail })
    }

    /// The envelopes of one kind, to go under the last of the rows.
    pub fn row_of(&self, kind: Kind) -> Row {
        Row { name: kind.into(), value: self.counts.sent(kind).to_string(), detail: String::new() }
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |Row { name, value, detail }| match detail.is_empty() {
            true => format!("  {name:<25}{value}"),
            false => format!("  {name:<25}{value} ({detail})"),
        };
        f.write_str(&self.rows().map(line).join("\n"))?;
        self.counts
            .kinds()
            .try_for_each(|kind| write!(f, "\n    {kind:<23}{}", self.counts.sent(kind)))
    }
}

/// Such as `2 unknown, 1 pending`, without those of which there are none.
fn tally<Name: fmt::Display>(counts: impl IntoIterator<Item = (u64, Name)>) -> String {
    let some = counts.into_iter().filter(|&(count, _)| count > 0);
    Vec::from_iter(some.map(|(count, name)| format!("{count} {name}"))).join(", ")
}

fn calls(Calls { total, answered, unknown, unavailable, pending }: Calls) -> (String, String) {
    let others = [(unknown, "unknown"), (unavailable, "unavailable"), (pending, "pending")];
    (format!("{answered} of {total}"), tally(others))
}

fn wait(stats: &Stats, percent: u64) -> (String, String) {
    let waits = &stats.service.waits;
    let of_all = waits.of_all(percent);
    let without = if waits.calls().total == 0 { "no calls" } else { "unanswered" };
    let of_answered = waits.of_answered(percent).filter(|&wait| Some(wait) != of_all);
    (
        of_all.map_or(without.into(), |wait| Span(wait).to_string()),
        of_answered.map(|wait| format!("{} among the answered", Span(wait))).unwrap_or_default(),
    )
}

/// Where to look for something, if there are several runs.
fn on_seed(stats: &Stats, seed: u64) -> String {
    if stats.runs > 1 { format!(" on seed {seed}") } else { String::new() }
}

fn without_a_write(stats: &Stats) -> (String, String) {
    let Service { waits, longest_gap, unfinished_gap, .. } = &stats.service;
    let Some(gap) = longest_gap else { return (NO_WRITE.into(), String::new()) };
    let place = |gap: &Gap| {
        let until = if gap.unfinished { " to the end" } else { "" };
        format!("from {}s{until}{}", clock(gap.start), on_seed(stats, gap.seed))
    };
    // Under load, every run ends with some write on its way.
    let is_news = |last: &Gap| !gap.unfinished && Some(last.duration) > waits.of_answered(50);
    let last = unfinished_gap.filter(is_news);
    let last = last.map(|last| format!("; also {} {}", last.length(), place(&last)));
    (gap.length(), place(gap) + &last.unwrap_or_default())
}

fn pauses(stats: &Stats) -> (String, String) {
    let handovers = &stats.service.handovers;
    let measured = || handovers.iter().filter_map(|handover| handover.pause);
    let Some(worst) = longest(measured()) else {
        return match handovers.len() {
            0 => ("no handover".into(), String::new()),
            count => (NO_WRITE.into(), counted(count, "handover")),
        };
    };
    let one = |Handover { seed, configuration, pause, .. }: &Handover| {
        let length = pause.map_or(NO_WRITE.into(), |pause| pause.length());
        format!("{length} after C{configuration}{}", on_seed(stats, *seed))
    };
    let detail = match &handovers[..] {
        [only] => format!("after C{}{}", only.configuration, on_seed(stats, only.seed)),
        few if few.len() <= MOST_HANDOVERS => Vec::from_iter(few.iter().map(one)).join(", "),
        many => {
            let mut pauses = Vec::from_iter(measured());
            pauses.sort_by_key(|pause| if pause.unfinished { Millis::MAX } else { pause.duration });
            let unfinished = pauses.iter().filter(|pause| pause.unfinished).count();
            let others = [(unfinished, "unfinished"), (many.len() - pauses.len(), "with no write")];
            let others = tally(others.map(|(count, name)| (count as u64, name)));
            format!(
                "the longest of {}{}; median {}{}{others}",
                many.len(),
                on_seed(stats, worst.seed),
                pauses[(pauses.len() - 1) / 2].length(),
                if others.is_empty() { "" } else { "; " },
            )
        }
    };
    (worst.length(), detail)
}
