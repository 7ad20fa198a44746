//! A recorded run and a step in it. It is always the run that its own text gives.

use serde::{Deserialize, Serialize};
use stopsign_scenario::history::{History, Sequel};
use stopsign_scenario::{Playhead, Premises, Problem, decode, parse_under};
use stopsign_world::guest::Guest;
use stopsign_world::time::Step;

use super::error::ScenarioError;
use super::last_beat;
use super::state::State;

/// From the figures in `docs/limits.md`, rounded up.
const BYTES_A_STEP: usize = 70;
const BYTES_A_LINE: usize = 250;
/// A guess: each keeps a request and its answer, as data and as text.
const BYTES_A_GUESTS_STEP: usize = 1000;

pub struct Simulation {
    history: History,
    playhead: Playhead,
    /// How many steps came from text that was run as a whole. The rest were added to its end.
    written_steps: Step,
    cues: Cues,
    sequel: Sequel,
}

/// Whose cues the last beat has.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Cues {
    None,
    /// The lesson's, which speak of its own actions. `apply` drops them.
    Lesson,
    /// The caller's, from `apply`. They go on being judged.
    Applied,
}

/// All that is needed to bring a simulation back, in a small part of its memory.
#[derive(Serialize, Deserialize)]
pub struct Parked {
    text: String,
    step: Step,
    cues: Cues,
}

impl Simulation {
    pub(super) fn new(history: History) -> Self {
        Self::at_end_of(history, Cues::Lesson)
    }

    fn at_end_of(history: History, cues: Cues) -> Self {
        Self {
            playhead: history.at(Step::MAX),
            written_steps: history.steps(),
            cues: if last_beat::has_cues(&history) { cues } else { Cues::None },
            sequel: Sequel::of(&history),
            history,
        }
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn step(&self) -> Step {
        self.playhead.world.steps()
    }

    pub fn seek(&mut self, step: Step) {
        self.history.seek(&mut self.playhead, step);
    }

    /// Of what grows with the run, only the `latest`.
    pub fn state(&self, latest: usize) -> State<'_> {
        State::of(&self.playhead.world, self.narration(), latest)
    }

    /// Unlike a history's, it does not fall silent over added actions: their text would not.
    fn narration(&self) -> Option<&str> {
        let (history, step) = (&self.history, self.step());
        let lines = &history.scenario().lines;
        let is_over = step == history.steps() && step > 0 && history.failure().is_none();
        let begun = if is_over { lines.len() } else { history.line_of(step).unwrap_or(0) + 1 };
        let mut latest_first = (0..begun.min(lines.len())).rev().map(|index| &lines[index]);
        latest_first.find_map(|line| line.statement.beat_text()).map(|text| &**text)
    }

    /// Runs `statements` from the current step, in place of what followed. An error changes nothing.
    pub fn apply(&mut self, statements: &[u8]) -> Result<(), ScenarioError> {
        let statements =
            decode(statements).map_err(|problem| ScenarioError::in_bytes(&problem, statements))?;
        let kept = self.history.cut_at(self.step());
        // A cut at the last written step still drops the lines after it that have no steps.
        let is_cut = kept.steps() < self.history.steps() && kept.steps() <= self.written_steps
            || self.history.failure().is_some();
        let is_open = match is_cut {
            true => !last_beat::has_cues(&kept) && stands_alone(&kept),
            false => self.cues == Cues::None,
        };
        let is_shorter = is_cut || kept.steps() < self.history.steps();
        if is_open && let Some(longer) = self.sequel.add(&kept, is_shorter, statements) {
            self.history = longer.map_err(|problem| ScenarioError::new(&problem, statements))?;
            self.playhead = self.history.at(Step::MAX);
            (self.written_steps, self.cues) = (self.written_steps.min(kept.steps()), Cues::None);
            return Ok(());
        }
        let earlier = match self.cues {
            Cues::Applied if !is_cut => kept.bare_text(),
            _ => last_beat::text_without_cues(&kept),
        };
        let history = run_after(kept.premises(), earlier, statements)
            .map_err(|problem| ScenarioError::new(&problem, statements))?;
        *self = Self::at_end_of(history, Cues::Applied);
        Ok(())
    }

    /// Roughly how much of its memory depends on the length of the run.
    pub fn bytes(&self) -> usize {
        let has_guest = self.history.end().guest().is_some();
        self.history.steps() as usize * if has_guest { BYTES_A_GUESTS_STEP } else { BYTES_A_STEP }
            + self.history.scenario().lines.len() * BYTES_A_LINE
    }

    pub fn park(&self) -> Parked {
        let has_program = self.history.end().guest().is_some_and(Guest::has_program);
        let text = if has_program { self.history.bare_text() } else { self.history.text() };
        Parked { text, step: self.step(), cues: self.cues }
    }

    /// `premises` has its node again, if that was a program.
    pub fn resume(
        Parked { text, step, cues }: &Parked,
        premises: Premises,
    ) -> Result<Self, ScenarioError> {
        let history =
            History::under(premises, text).map_err(|problem| ScenarioError::new(&problem, text))?;
        let mut simulation = Self::at_end_of(history, *cues);
        simulation.seek(*step);
        Ok(simulation)
    }
}

/// Whether the part of a run that is `kept` names nothing that only the dropped part brings in.
fn stands_alone(kept: &History) -> bool {
    kept.scenario().names_only_what_is_in(kept.end())
        && parse_under(kept.premises(), &kept.bare_text()).is_ok()
}

/// Runs both as one file, since an expectation can speak of the whole run. A problem has its span in
/// `statements`.
fn run_after(
    premises: Premises,
    mut earlier: String,
    statements: &str,
) -> Result<History, Problem> {
    if !earlier.ends_with('\n') {
        earlier.push('\n');
    }
    let start = earlier.len();
    History::under(premises, &(earlier + statements)).and_then(History::passed).map_err(|problem| {
        let span = problem.span.start.saturating_sub(start)..problem.span.end.saturating_sub(start);
        let prefix = if problem.span.start < start { "earlier in the run, " } else { "" };
        Problem { span, message: format!("{prefix}{}", problem.message), ..problem }
    })
}
