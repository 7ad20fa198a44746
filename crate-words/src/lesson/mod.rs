//! A scenario read as a lesson: a row of beats, each one sentence and the steps that it tells of.
//!
//! A lesson is one run. A failure shown with its rule off and then on is two consecutive files.

mod glossary;
mod goal;

use std::rc::Rc;

pub use glossary::{Glossary, Term};
pub use stopsign_scenario::Answer;
use stopsign_scenario::history::History;
use stopsign_scenario::{Cue, Expectation, Statement};
use stopsign_world::selection::Selection;
use stopsign_world::text::harmless;
use stopsign_world::time::Step;
use stopsign_world::world::World;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lesson {
    /// Empty for a scenario with no `say`, `ask` or `challenge`.
    pub beats: Vec<Beat>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Beat {
    pub text: Rc<str>,
    /// The step on show before its actions. In a challenge, the student takes over here.
    pub first_step: Step,
    /// The step that the text is true of. In a challenge, the end of the model solution.
    pub last_step: Step,
    /// As found at `last_step`.
    pub points_at: Option<Selection>,
    pub kind: BeatKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BeatKind {
    Say,
    Ask(Vec<Answer>),
    Challenge(Challenge),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Challenge {
    pub hints: Vec<Rc<str>>,
    goals: Vec<Expectation>,
}

impl Challenge {
    /// Each goal in plain words, and whether it is met. The challenge is solved when all are at once.
    pub fn judge(&self, world: &World) -> Vec<(String, bool)> {
        let verdict = |goal: &Expectation| {
            (harmless(&goal::in_words(goal, world)), goal.unmet_in(world).is_none())
        };
        self.goals.iter().map(verdict).collect()
    }
}

impl Lesson {
    /// If the run failed, the beats that it never reached are left out.
    pub fn of(history: &History) -> Self {
        let statements: Vec<_> = history.scenario().statements().collect();
        let (mut beats, mut line) = (Vec::new(), 0);
        let mut playhead = history.at(0);
        for lines in statements.chunk_by(|_, next| next.beat_text().is_none()) {
            let (first_line, end) = (line, line + lines.len());
            line = end;
            let Some(text) = lines[0].beat_text().filter(|_| history.has_begun(first_line)) else {
                continue;
            };
            let (first_step, last_step) =
                (history.steps_before(first_line), history.steps_before(end));
            history.seek(&mut playhead, last_step);
            let (text, kind) = (text.clone(), BeatKind::Say);
            let mut beat = Beat { text, first_step, last_step, points_at: None, kind };
            for statement in lines {
                if let Statement::Cue(cue) = statement {
                    beat.take(cue, &playhead.world);
                }
            }
            beats.push(beat);
        }
        Self { beats }
    }
}

impl Beat {
    fn take(&mut self, cue: &Cue, at_end: &World) {
        match (cue, &mut self.kind) {
            (Cue::Point(target), _) => self.points_at = target.find(at_end),
            (Cue::Ask(_), kind) => *kind = BeatKind::Ask(Vec::new()),
            (Cue::Challenge(_), kind) => *kind = BeatKind::Challenge(Challenge::default()),
            (Cue::Answer(answer), BeatKind::Ask(answers)) => answers.push(answer.clone()),
            (Cue::Hint(hint), BeatKind::Challenge(challenge)) => challenge.hints.push(hint.clone()),
            (Cue::Goal(goal), BeatKind::Challenge(challenge)) => challenge.goals.push(goal.clone()),
            // The parser lets none of these through.
            (Cue::Answer(_) | Cue::Hint(_) | Cue::Goal(_), _) => {}
        }
    }
}
