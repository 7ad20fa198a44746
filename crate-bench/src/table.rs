//! Figures as a Markdown table.

use crate::cases::Case;
use crate::meter::Reading;

const HEADINGS: [&str; 8] =
    ["Case", "Work", "Time", "Longest", "Instructions", "Memory", "Against", "Ratio"];

pub struct Figures {
    pub reading: Reading,
    pub instructions: Option<u64>,
}

impl Figures {
    /// Nanoseconds, instructions and bytes for one unit of work.
    fn each(&self) -> [Option<f64>; 3] {
        let Reading { count, micros, bytes, .. } = self.reading;
        [Some(micros * 1000), self.instructions, bytes].map(|it| Some(it? as f64 / count as f64))
    }
}

/// Columns that are empty throughout are left out.
pub fn render(rows: &[(&Case, Figures)]) -> String {
    let mut lines = vec![HEADINGS.map(String::from)];
    lines.extend(rows.iter().map(|(case, figures)| cells(case, figures, rows)));
    let is_used = |&column: &usize| lines[1..].iter().any(|line| !line[column].is_empty());
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let columns: Vec<_> =
        (0..HEADINGS.len()).filter(is_used).map(|it| (it, width(it).unwrap_or(0))).collect();
    let row = |cell: &dyn Fn(usize, usize) -> String| {
        let cells: Vec<_> = columns.iter().map(|&(column, width)| cell(column, width)).collect();
        format!("| {} |", cells.join(" | "))
    };
    let mut text: Vec<_> =
        lines.iter().map(|line| row(&|column, width| format!("{:width$}", line[column]))).collect();
    text.insert(1, row(&|_, width| "-".repeat(width)));
    text.join("\n")
}

fn cells(case: &Case, figures: &Figures, rows: &[(&Case, Figures)]) -> [String; HEADINGS.len()] {
    let ([time, instructions, _], reading) = (figures.each(), figures.reading);
    let against = case.against.as_ref().and_then(|(name, label)| {
        let (_, other) = rows.iter().find(|(other, _)| other.name == *name)?;
        Some((label.to_string(), ratios(figures, other)))
    });
    let (against, ratios) = against.unwrap_or_default();
    let memory = reading.bytes.filter(|_| case.shows_memory);
    [
        case.name.clone(),
        format!("{} {}", grouped(reading.count), case.unit),
        time.map(duration).unwrap_or_default(),
        reading.longest_micros.map(|micros| duration(micros as f64 * 1e3)).unwrap_or_default(),
        instructions.map(|it| grouped(it.round() as u64)).unwrap_or_default(),
        memory.map(|bytes| format!("{:.1} MB", bytes as f64 / 1e6)).unwrap_or_default(),
        against,
        ratios[..if case.shows_memory { 3 } else { 2 }]
            .iter()
            .flatten()
            .cloned()
            .collect::<Vec<_>>()
            .join(", "),
    ]
}

fn ratios(own: &Figures, other: &Figures) -> [Option<String>; 3] {
    let (own, other) = (own.each(), other.each());
    let names = ["time", "instructions", "memory"];
    std::array::from_fn(|index| {
        Some(format!("{} {:.2}", names[index], own[index]? / other[index]?))
    })
}

fn duration(nanos: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) = units.into_iter().find(|(size, _)| nanos >= *size).unwrap_or((1.0, "ns"));
    let decimals = usize::from(nanos < 100.0 * size) + usize::from(nanos < 10.0 * size);
    format!("{:.decimals$} {unit}", nanos / size)
}

fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
