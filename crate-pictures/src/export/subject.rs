//! What is exported: a step of a run, or of an opened trace.

use stopsign_core::Slot;
use stopsign_words::narrate::{Sentence, alarm, describe_violation};
use stopsign_world::history::History;
use stopsign_world::selection::Selection;
use stopsign_world::text::{counted, harmless, listed};
use stopsign_world::time::Step;
use stopsign_world::world::World;

use crate::picture::{Drawable, SequenceFilter, SequenceScene};
use crate::trace::{TraceHistory, TraceView};

#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Run(&'a History, &'a World),
    Trace(&'a TraceHistory, &'a TraceView),
}

impl<'a> Subject<'a> {
    pub fn shown(self) -> &'a dyn Drawable {
        match self {
            Self::Run(_, world) => world,
            Self::Trace(_, view) => view,
        }
    }

    pub fn title(self) -> String {
        match self {
            Self::Run(_, world) => harmless(&world.setup().title),
            Self::Trace(trace, _) => trace.title(),
        }
    }

    /// What a reader must know so as not to take the picture for Paxos at work.
    /// `tells_step` says that the step's own sentence is on show.
    pub fn warnings(self, tells_step: bool) -> Vec<Sentence> {
        let warnings = match self {
            Self::Run(_, world) => {
                [rules_off(world), violations(world, tells_step), inconclusive(world)]
            }
            Self::Trace(trace, view) => {
                let differs = trace.difference().is_some() && view.step() == trace.steps();
                [
                    None,
                    None,
                    differs.then(|| alarm("The trace differs from the core at this step.")),
                ]
            }
        };
        warnings.into_iter().flatten().map(Sentence::new).collect()
    }

    /// The slot to keep in sight when not all fit.
    pub fn slot_of_interest(self) -> Slot {
        match self {
            Self::Run(_, world) => world
                .slot_in_action()
                .or_else(|| {
                    world
                        .observer()
                        .violations()
                        .iter()
                        .find_map(|violation| violation.breach.slot())
                })
                .unwrap_or(world.observer().log.highest_slot()),
            Self::Trace(_, view) => view.slot_in_action().unwrap_or(view.last_slot()),
        }
    }

    /// The latest `most` of `rows` up to the step, and how many come before them.
    pub fn sequence(
        self,
        rows: &[Step],
        most: usize,
        selection: Option<Selection>,
    ) -> (SequenceScene, usize) {
        let end = rows.partition_point(|&row| row <= self.shown().step());
        let first = end.saturating_sub(most);
        let (mut scene, run) = match self {
            Self::Run(history, world) => {
                (SequenceScene::of(history, world, rows, first..end, &[]), Some((history, world)))
            }
            Self::Trace(trace, view) => (trace.sequence_scene(view.step(), rows, first..end), None),
        };
        if let Some(selection) = selection {
            scene.light(selection, run);
        }
        (scene, first)
    }
}

fn rules_off(world: &World) -> Option<String> {
    let off: Vec<_> = world.setup().rules.disabled().collect();
    let heading = if off.len() == 1 { "Rule off:" } else { "Rules off:" };
    (!off.is_empty()).then(|| format!("{} {}.", alarm(heading), listed(off)))
}

/// Names every violated check, and tells the story of the first unless the caption does.
fn violations(world: &World, tells_step: bool) -> Option<String> {
    let violations = world.observer().violations();
    let first = violations.first()?;
    let story = describe_violation(first, world).0;
    let is_told = tells_step && first.step == world.steps();
    let checks = listed(
        violations
            .iter()
            .map(|violation| format!("{} at step {}", violation.check(), violation.step)),
    );
    Some(format!("{} {checks}. {}", alarm("Violated:"), if is_told { "" } else { &story }))
}

fn inconclusive(world: &World) -> Option<String> {
    let checks =
        world.observer().inconclusive().map(|(check, step)| format!("{check} from step {step}"));
    let checks = listed(checks);
    (!checks.is_empty()).then(|| format!("{} {checks}.", alarm("Inconclusive:")))
}

/// Says what a sequence leaves out: `earlier` rows, and those that fail `filter`.
pub(super) fn rows_left_out(earlier: usize, filter: &SequenceFilter) -> Vec<String> {
    let SequenceFilter { node, slot, kind, past_of, quiet: _ } = filter;
    let conditions = [
        node.map(|node| node.to_string()),
        slot.map(|slot| format!("slot {slot}")),
        kind.map(|kind| format!("{kind} envelopes")),
        past_of.map(|step| format!("the causal past of step {step}")),
    ];
    let conditions = listed(conditions.into_iter().flatten());
    let notes = [
        (!conditions.is_empty()).then(|| format!("Filtered by {conditions}.")),
        (earlier > 0).then(|| format!("Not shown: {}.", counted(earlier, "earlier row"))),
    ];
    notes.into_iter().flatten().collect()
}
