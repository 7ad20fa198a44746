//! Figures as a Markdown table.

use crate::case::Case;
use crate::meter::Reading;

const HEADINGS: [&str; 7] =
    ["Case", "Work", "Time each", "Longest", "Instructions each", "Memory", "Ratio"];

pub struct Row<'a> {
    pub case: &'a Case,
    pub reading: Reading,
    pub instructions: Option<u64>,
}

impl Row<'_> {
    fn bytes(&self) -> Option<u64> {
        self.reading.bytes.filter(|_| self.case.shows_memory)
    }

    /// Nanoseconds, instructions and bytes for one unit of work.
    fn each(&self) -> [Option<f64>; 3] {
        let totals = [Some(self.reading.micros * 1000), self.instructions, self.bytes()];
        totals.map(|total| Some(total? as f64 / self.reading.count as f64))
    }

    fn cells(&self, rows: &[Self]) -> [String; HEADINGS.len()] {
        let ([time, instructions, _], Self { case, reading, .. }) = (self.each(), self);
        let ratios = case.against.iter().filter_map(|(name, label)| {
            let other = rows.iter().find(|other| other.case.name == *name)?;
            Some(format!("{} of {label}", self.ratios(other)))
        });
        let cells = [
            Some(case.name.clone()),
            Some(format!("{} {}", grouped(reading.count), case.unit)),
            time.map(duration),
            reading.longest_micros.map(|micros| duration(micros as f64 * 1e3)),
            instructions.map(|count| grouped(count.round() as u64)),
            self.bytes().map(|bytes| format!("{:.1} MB", bytes as f64 / 1e6)),
            Some(Vec::from_iter(ratios).join("; ")),
        ];
        cells.map(Option::unwrap_or_default)
    }

    fn ratios(&self, other: &Self) -> String {
        let pairs = self.each().into_iter().zip(other.each());
        let ratios = pairs.zip(["time", "instructions", "memory"]);
        let ratios =
            ratios.filter_map(|((own, other), name)| Some(format!("{:.2}× {name}", own? / other?)));
        ratios.collect::<Vec<_>>().join(", ")
    }
}

/// Columns that are empty throughout are left out.
pub fn render(rows: &[Row<'_>]) -> String {
    let mut lines = vec![HEADINGS.map(String::from)];
    lines.extend(rows.iter().map(|row| row.cells(rows)));
    let is_used = |&column: &usize| lines[1..].iter().any(|line| !line[column].is_empty());
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let columns: Vec<_> = (0..HEADINGS.len())
        .filter(is_used)
        .map(|column| (column, width(column).unwrap_or(0)))
        .collect();
    let row = |cell: &dyn Fn(usize, usize) -> String| {
        let cells: Vec<_> = columns.iter().map(|&(column, width)| cell(column, width)).collect();
        format!("| {} |", cells.join(" | "))
    };
    let mut text: Vec<_> =
        lines.iter().map(|line| row(&|column, width| format!("{:width$}", line[column]))).collect();
    text.insert(1, row(&|_, width| "-".repeat(width)));
    text.join("\n")
}

fn duration(nanos: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) = units.into_iter().find(|(size, _)| nanos >= *size).unwrap_or((1.0, "ns"));
    let decimals = usize::from(nanos < 100.0 * size) + usize::from(nanos < 10.0 * size);
    format!("{:.decimals$} {unit}", nanos / size)
}

pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
