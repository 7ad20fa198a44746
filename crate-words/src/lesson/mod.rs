//! A scenario read as a lesson: a row of beats, each one sentence and the steps that it tells of.
//!
//! A lesson is one run. A failure shown with its rule off and then on is two consecutive files.

mod glossary;
mod goal;

use std::rc::Rc;

pub use glossary::{GLOSSARY, Glossary, Term};
pub use stopsign_scenario::Answer;
use stopsign_scenario::history::History;
use stopsign_scenario::{Cue, Scorecard, Statement};
use stopsign_world::action::Action;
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
    /// In a students' copy none is right, and none has an explanation.
    Ask(Vec<Answer>),
    Challenge(Challenge),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Challenge {
    pub hints: Vec<Rc<str>>,
    /// Whether the lesson ends in a model solution.
    pub has_solution: bool,
    demands: Vec<Cue>,
    first_step: Step,
}

impl Challenge {
    /// Why an attempt may not have `action`, if it may not.
    pub fn objection_to(&self, action: &Action) -> Option<String> {
        self.demands.iter().find_map(|cue| cue.objection_to(action))
    }

    /// Each demand in plain words, and whether `run` meets it at the step that `world` is at. The
    /// challenge is solved when all are met at once.
    pub fn judge(&self, run: &History, world: &World) -> Vec<(String, bool)> {
        // Only an order of goals needs the steps before this one.
        let has_order = self.demands.iter().any(|cue| matches!(cue, Cue::Then(_)));
        let (start, mut scorecard) =
            (has_order.then(|| run.at(self.first_step)), Scorecard::default());
        for cue in &self.demands {
            scorecard.take(cue, start.as_ref().map_or(world, |start| &start.world));
        }
        let (scenario, step) = (run.scenario(), world.steps());
        let own = scenario.lines.scan(scenario.challenge_line().unwrap_or(0)..scenario.lines.len());
        for (index, line) in own {
            if let Statement::Act(action) = &line.statement
                && (self.first_step..step).contains(&run.steps_before(index))
            {
                scorecard.note_action(action);
            }
        }
        if let Some(mut playhead) = start {
            for next in self.first_step + 1..=step {
                run.seek(&mut playhead, next);
                scorecard.watch(&playhead.world);
            }
        }
        let verdict = |(cue, shortfall): (&Cue, Option<String>)| {
            (harmless(&goal::demand_in_words(cue, scorecard.actions(), world)), shortfall.is_none())
        };
        self.demands.iter().zip(scorecard.shortfalls(world)).map(verdict).collect()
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
            if let BeatKind::Challenge(challenge) = &mut beat.kind {
                challenge.first_step = first_step;
                challenge.has_solution = first_step < last_step && !history.scenario().is_attempt();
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
            (Cue::Option(text), BeatKind::Ask(answers)) => {
                answers.push(Answer { text: text.clone(), explanation: "".into(), is_right: false })
            }
            (_, BeatKind::Challenge(challenge)) if cue.is_demand() => {
                challenge.demands.push(cue.clone())
            }
            _ => {}
        }
    }
}
