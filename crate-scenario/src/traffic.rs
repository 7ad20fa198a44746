//! Counts of envelopes, kept only for the patterns that a scenario asks about.

use std::collections::BTreeMap;

use stopsign_world::action::Intervention;
use stopsign_world::envelope::{Envelope, Pattern};
use stopsign_world::event::{Cause, Event, Refusal};

#[derive(Clone, Debug, Default)]
pub(crate) struct Traffic {
    counts: BTreeMap<(bool, Pattern), u64>,
    /// One pattern for each set of parts in use, so that an envelope costs a few look-ups however
    /// many patterns there are.
    shapes: Vec<Pattern>,
    /// Whether it counts for every pattern of those shapes, since any may yet be asked about.
    is_open: bool,
}

/// The parts of `full` that `shape` has.
fn project(full: &Pattern, shape: &Pattern) -> Option<Pattern> {
    fn part<T: Clone>(full: &Option<T>, shape: &Option<T>) -> Option<Option<T>> {
        if shape.is_some() { full.clone().map(Some) } else { Some(None) }
    }
    Some(Pattern {
        name: part(&full.name, &shape.name)?,
        kind: part(&full.kind, &shape.kind)?,
        from: part(&full.from, &shape.from)?,
        to: part(&full.to, &shape.to)?,
        slot: part(&full.slot, &shape.slot)?,
        configuration: part(&full.configuration, &shape.configuration)?,
    })
}

impl Traffic {
    /// Counts the envelopes that match each pattern: those sent, or if it says so, those rejected.
    pub fn of<'a>(wanted: impl Iterator<Item = (bool, &'a Pattern)>) -> Self {
        let mut traffic = Self::default();
        for (rejected, pattern) in wanted {
            traffic.counts.insert((rejected, pattern.clone()), 0);
            if !traffic.counts_like(pattern) {
                traffic.shapes.push(pattern.clone());
            }
        }
        traffic
    }

    /// Counts for all patterns that have the same parts as one of `examples`.
    pub fn like(examples: &[Pattern]) -> Self {
        Self { counts: BTreeMap::new(), shapes: examples.to_vec(), is_open: true }
    }

    pub fn counts_like(&self, pattern: &Pattern) -> bool {
        self.shapes.iter().any(|shape| project(pattern, shape).as_ref() == Some(pattern))
    }

    pub fn count(&self, rejected: bool, pattern: &Pattern) -> u64 {
        self.counts.get(&(rejected, pattern.clone())).copied().unwrap_or(0)
    }

    #[inline]
    pub fn watch(&mut self, event: &Event) {
        if self.shapes.is_empty() {
            return;
        }
        event.sent().for_each(|envelope| self.add(false, envelope));
        match &event.cause {
            Cause::Arrived(envelope) if event.refusal == Some(Refusal::MISMATCH) => {
                self.add(true, envelope)
            }
            // An envelope has no name yet when it is sent.
            Cause::Intervened(Intervention::Hold { name: name @ Some(_), .. }) => {
                let named = Pattern { name: name.clone(), ..Pattern::default() };
                self.raise((false, named), event.touched().count() as u64);
            }
            _ => {}
        }
    }

    fn add(&mut self, rejected: bool, envelope: &Envelope) {
        let full = envelope.pattern();
        for shape in 0..self.shapes.len() {
            if let Some(pattern) = project(&full, &self.shapes[shape]) {
                self.raise((rejected, pattern), 1);
            }
        }
    }

    fn raise(&mut self, key: (bool, Pattern), more: u64) {
        let count = self.counts.entry(key).and_modify(|count| *count += more);
        if self.is_open {
            count.or_insert(more);
        }
    }
}
