//! What is exported: a step of a run.

use stopsign_core::Slot;
use stopsign_scenario::history::History;
use stopsign_words::lesson::Lesson;
use stopsign_words::narrate::{Sentence, alarm, describe_format, describe_violation, kind_name};
use stopsign_world::envelope::Kind;
use stopsign_world::names::Names;
use stopsign_world::selection::Selection;
use stopsign_world::text::{counted, harmless, listed};
use stopsign_world::time::Step;
use stopsign_world::world::World;

use super::options::Options;
use crate::picture::{SequenceFilter, SequenceScene, SlotsScene, sent_by_rows, sequence_steps};

#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub history: &'a History,
    pub world: &'a World,
}

impl Subject<'_> {
    pub fn title(self) -> String {
        harmless(&self.world.setup().title)
    }

    /// A run that asks nothing of its reader is no lesson.
    pub fn is_lesson(self) -> bool {
        let scenario = self.history.scenario();
        !scenario.questions().is_empty() || scenario.challenge_line().is_some()
    }

    /// What a reader must know so as not to take the picture for Paxos at work.
    /// `tells_step` says that the step's own sentence is on show.
    pub fn warnings(self, tells_step: bool) -> Vec<Sentence> {
        let differs = self.world.event().differs();
        let warnings = [
            rules_off(self.world),
            violations(self.world, tells_step),
            inconclusive(self.world).filter(|_| !self.world.is_recorded()),
            differs.then(|| alarm("The trace differs from the core at this step.")),
        ];
        warnings.into_iter().flatten().map(Sentence::new).collect()
    }

    /// For a run that lacks rules because its text is older than they are.
    pub fn format_note(self) -> Option<&'static str> {
        describe_format(self.world.setup().rules).filter(|_| !self.world.is_recorded())
    }

    /// The slot to keep in sight when not all fit.
    pub fn slot_of_interest(self) -> Slot {
        let observer = self.world.observer();
        SlotsScene::slot_in_action(self.world)
            .or_else(|| observer.violations().iter().find_map(|violation| violation.breach.slot()))
            .unwrap_or(observer.log.highest_slot())
    }

    /// The `rows` from the index `first` up to the step.
    pub fn sequence(
        self,
        rows: &[Step],
        first: usize,
        hidden: &[Kind],
        selection: Option<Selection>,
    ) -> SequenceScene {
        let Self { history, world } = self;
        let mut scene = SequenceScene::of(history, world, rows, first..rows.len(), &[]);
        scene.hide(hidden, world);
        if let Some(selection) = selection {
            scene.light(selection, history, world);
        }
        scene
    }

    /// Says how many envelopes of `rows` have no arrow in `scene`, for want of room.
    pub fn envelopes_left_out(
        self,
        scene: &SequenceScene,
        rows: &[Step],
        hidden: &[Kind],
    ) -> Option<String> {
        let sent = sent_by_rows(self.history, self.world, rows);
        let in_flight = sent.filter(|envelope| !hidden.contains(&envelope.kind())).count()
            - scene.in_flight.len();
        let counts = [(scene.drops_left_out, "dropped"), (in_flight, "in flight")];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        let named = |(count, fate)| format!("{} {fate}", counted(count, "more envelope"));
        let names = listed(counts.map(named));
        (!names.is_empty()).then(|| format!("Not shown: {names}."))
    }
}

/// What the scenario says at `step`.
pub(super) fn narration(history: &History, step: Step) -> Option<Sentence> {
    // The first sentence also stands over the steps that set the scene for it.
    let opening = || {
        let mut lines = history.scenario().statements().enumerate();
        let (line, text) = lines.find_map(|(line, said)| Some((line, said.beat_text()?)))?;
        (history.has_begun(line) && step <= history.steps_before(line)).then_some(&**text)
    };
    Some(Sentence::new(harmless(history.narration(step).or_else(opening)?)))
}

/// The steps that pass the filter, and are not those of a hidden envelope.
pub(super) fn shown_steps(history: &History, options: &Options) -> Vec<Step> {
    let hidden = options.hidden_kinds(history);
    sequence_steps(history, &SequenceFilter { hidden, ..options.filter.clone() })
}

/// The steps that the sequence has rows for: those that pass the filter and `hide`, from `from` on.
pub fn sequence_rows(history: &History, options: &Options) -> Vec<Step> {
    let mut steps = shown_steps(history, options);
    if let Some(from) = options.from {
        let (first, _) = from.steps(&Lesson::of(history).beats, history.steps());
        steps.retain(|&step| step >= first);
    }
    steps
}

pub(super) fn hidden_note(hidden: &[Kind]) -> Option<String> {
    let mut names = Vec::from_iter(hidden.iter().map(|&kind| kind_name(kind)));
    names.dedup();
    (!names.is_empty()).then(|| format!("Hidden: {} envelopes.", listed(names)))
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
pub(super) fn rows_left_out(earlier: usize, filter: &SequenceFilter, names: &Names) -> Vec<String> {
    let SequenceFilter { node, slot, kind, past_of, quiet: _, hidden: _ } = filter;
    let conditions = [
        node.map(|node| names.of(node)),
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
