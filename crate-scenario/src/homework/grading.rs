//! Judging a hand-in by the lecturer's file alone. Only its actions and its answers are taken from
//! it, and they are played after the lecturer's own set-up, steps and goals.

use std::fmt::Write;

use stopsign_world::setup::Setup;
use stopsign_world::text::{counted, shortened};
use stopsign_world::time::Step;

use super::copy::{students_copy, with_answers};
use crate::parse::{parse, parse_statements};
use crate::problem::{Problem, ProblemKind};
use crate::run::Run;
use crate::statement::{Cue, Line, Scenario, Statement};

/// An attempt may take this many events, and ten times those of the model solution besides.
const SPARE_EVENTS: Step = 50_000;
const MOST_ACTIONS: usize = 5_000;
/// Envelopes and keys, of which a run may otherwise look through enough for seconds.
const MOST_SCANNED: u64 = 5_000_000;

pub struct Homework {
    copy: String,
    /// The copy, with no spans, so that only a hand-in's lines have any.
    given: Scenario,
    /// For each question, whether each option is right.
    key: Vec<Vec<bool>>,
    /// The last step that an attempt may reach.
    last_step: Step,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marks {
    /// The challenge is solved or, if there is none, every question is answered rightly.
    pub passed: bool,
    pub reason: String,
    /// For each question the option that was picked, from 0.
    pub picks: Vec<Option<usize>>,
    pub right_answers: usize,
    /// A scenario that shows the attempt, as far as it could be played.
    pub replay: String,
}

impl Homework {
    /// The problem is one of `text`, which must pass as any scenario must.
    pub fn new(text: &str) -> Result<Self, Problem> {
        let (copy, scenario) = (students_copy(text)?, parse(text)?);
        let steps_of = |scenario: &Scenario| {
            let mut run = Run::new(scenario.clone())?;
            run.finish(|_| {}).map(|()| run.world().steps())
        };
        let with_solution = steps_of(&scenario)?;
        let given = parse(&copy)?;
        let given = Scenario::new(given.setup.clone(), given.statements().cloned());
        let at_start = steps_of(&given)?;
        let allowed = (with_solution - at_start).saturating_mul(10).saturating_add(SPARE_EVENTS);
        let last_step = at_start.saturating_add(allowed);
        Ok(Self { copy, given, key: scenario.questions(), last_step })
    }

    pub fn students_copy(&self) -> &str {
        &self.copy
    }

    /// How many questions have a right answer.
    pub fn marked_questions(&self) -> usize {
        self.key.iter().filter(|options| options.contains(&true)).count()
    }

    pub fn has_challenge(&self) -> bool {
        self.given.challenge_line().is_some()
    }

    /// For what could not be read at all.
    pub fn unread(&self, reason: String, replay: String) -> Marks {
        Marks { passed: false, reason, picks: vec![None; self.key.len()], right_answers: 0, replay }
    }

    pub fn grade(&self, text: &str) -> Marks {
        let located = |problem: &Problem| match problem.span.is_empty() && problem.span.start == 0 {
            true => problem.message.clone(),
            false => format!("line {}: {}", problem.line_and_column(text).0, problem.message),
        };
        let hand_in = match parse_statements(text) {
            Ok(hand_in) => hand_in,
            Err(problem) => {
                return self.unread(format!("cannot be read: {}", located(&problem)), text.into());
            }
        };
        let attempt = match self.attempt_in(&hand_in) {
            Ok(attempt) => attempt,
            Err(problem) => return self.unread(located(&problem), text.into()),
        };
        let picks = hand_in.picks(self.key.len());
        let is_right = |(options, pick): &(&Vec<bool>, &Option<usize>)| {
            pick.is_some_and(|pick| options.get(pick) == Some(&true))
        };
        let right_answers = self.key.iter().zip(&picks).filter(is_right).count();
        let (passed, reason, playable) = match self.has_challenge().then(|| self.play(&attempt)) {
            Some(Ok(())) => (true, "every goal is met".into(), attempt.len()),
            Some(Err((problem, playable))) if attempt.is_empty() => {
                (false, format!("nothing is attempted: {}", problem.message), playable)
            }
            Some(Err((problem, playable))) => (false, located(&problem), playable),
            None => {
                let asked = self.marked_questions();
                let reason = format!("{right_answers} of {} right", counted(asked, "answer"));
                (asked > 0 && right_answers == asked, reason, 0)
            }
        };
        let offered = self
            .key
            .iter()
            .zip(&picks)
            .map(|(options, pick)| pick.filter(|&pick| pick < options.len()));
        let replay = with_answers(&self.replay(&attempt, playable), &Vec::from_iter(offered));
        Marks { passed, reason, picks, right_answers, replay }
    }

    /// The student's own actions, if the rest is as it was given.
    fn attempt_in<'a>(&self, hand_in: &'a Scenario) -> Result<Vec<&'a Line>, Problem> {
        if let Some(change) = change_of_setup(&self.given.setup, &hand_in.setup) {
            return Err(Problem::unusable(0..0, format!("the set-up is changed: {change}"), ""));
        }
        let changed = |line: Option<&Line>, how: String| {
            let span = line.map_or(0..0, |line| line.span.clone());
            Err(Problem::unusable(span, format!("the given steps are changed: {how}"), ""))
        };
        let is_action = |(_, line): &(usize, &Line)| matches!(line.statement, Statement::Act(_));
        let mut actions = hand_in.lines.iter().enumerate().filter(is_action);
        // A text that was saved without its challenge has only the count of steps to go by.
        let challenge = hand_in.challenge_line();
        let is_given = |index| challenge.is_none_or(|challenge| index < challenge);
        for given in self.given.actions() {
            match actions.next().filter(|&(index, _)| is_given(index)).map(|(_, line)| line) {
                Some(Line { statement: Statement::Act(action), .. }) if action == given => {}
                Some(line) => {
                    return changed(
                        Some(line),
                        format!("{} stands for {}", quoted(&line.statement), quoted(given)),
                    );
                }
                None => return changed(None, format!("{} is missing", quoted(given))),
            }
        }
        match actions.clone().next().filter(|&(index, _)| challenge.is_some() && is_given(index)) {
            Some((_, line)) => {
                changed(Some(line), format!("{} is added to them", quoted(&line.statement)))
            }
            None => Ok(actions.map(|(_, line)| line).collect()),
        }
    }

    /// An error comes with how many of the actions can be played.
    fn play(&self, attempt: &[&Line]) -> Result<(), (Problem, usize)> {
        if let Some(line) = attempt.get(MOST_ACTIONS) {
            let message = format!("an attempt can have {MOST_ACTIONS} actions at most");
            return Err((Problem::unusable(line.span.clone(), message, ""), 0));
        }
        let mut scenario = self.given.clone();
        scenario.push(Statement::Cue(Cue::Attempt));
        let first = scenario.lines.len();
        attempt.iter().for_each(|&line| _ = scenario.lines.push(line.clone()));
        let mut run = Run::new(scenario).map_err(|problem| (problem, 0))?;
        let mut scanned_before = 0;
        loop {
            let outcome = run.advance();
            let current = run.playhead().lines_begun.checked_sub(first + 1);
            let is_too_much = run.world().steps() > self.last_step
                || run.scanned() - scanned_before > MOST_SCANNED;
            match (outcome, current) {
                (Ok(false), _) => return Ok(()),
                (Ok(true), None) => scanned_before = run.scanned(),
                (Ok(true), Some(current)) if is_too_much => {
                    let message = format!(
                        "the attempt is too long to grade: it is given up at step {}",
                        run.world().steps()
                    );
                    return Err((
                        Problem::unusable(attempt[current].span.clone(), message, ""),
                        current,
                    ));
                }
                (Ok(true), Some(_)) => {}
                (Err(problem), Some(current)) if problem.kind == ProblemKind::Unusable => {
                    return Err((problem, current));
                }
                (Err(problem), _) => return Err((problem, attempt.len())),
            }
        }
    }

    fn replay(&self, attempt: &[&Line], playable: usize) -> String {
        let mut text = self.copy.clone();
        if self.has_challenge() {
            _ = writeln!(text, "{}", Cue::Attempt);
        }
        for (index, line) in attempt.iter().enumerate().take(MOST_ACTIONS) {
            let mark = if index < playable { "" } else { "# not played: " };
            _ = writeln!(text, "{mark}{}", line.statement);
        }
        text
    }
}

fn quoted(statement: impl ToString) -> String {
    format!("`{}`", shortened(&statement.to_string(), 60))
}

/// A title is no part of a run, and students put their names there.
fn change_of_setup(given: &Setup, own: &Setup) -> Option<String> {
    if own.guest.is_some() {
        return Some("it has a recording of another node".into());
    }
    let Setup { title, is_homework, hidden, names, .. } = given.clone();
    let own = Setup { title, is_homework, hidden, names, ..own.clone() };
    let (given, own) = (given.to_string(), own.to_string());
    let only_in = |one: &str, other: &str| {
        one.lines().find(|line| !other.lines().any(|theirs| theirs == *line)).map(quoted)
    };
    let added = only_in(&own, &given).map(|line| format!("it has {line}"));
    added.or_else(|| only_in(&given, &own).map(|line| format!("it lacks {line}")))
}
