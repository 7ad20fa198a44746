//! Judging an expectation that is added to a finished run. Most ask only about the world that they
//! meet. For those that ask about the past, a replay follows the run, and goes on from where it stopped.

use stopsign_world::envelope::Pattern;
use stopsign_world::world::World;

use crate::expectation::Expectation;
use crate::judge::Judge;
use crate::playhead::Playhead;
use crate::problem::Problem;
use crate::statement::{Line, Scenario, Statement};
use crate::traffic::Traffic;

#[derive(Default)]
pub(crate) struct Witness {
    /// Envelopes are counted for all patterns that have the same parts as one of these.
    examples: Vec<Pattern>,
    replay: Option<Box<(Playhead, Judge)>>,
}

impl Witness {
    /// `line` follows `scenario`, which ends in `world`. It gives `None` if the run cannot be replayed.
    pub fn judge(
        &mut self,
        line: &Line,
        scenario: &Scenario,
        world: &World,
    ) -> Option<Result<(), Problem>> {
        match line.statement.claim() {
            Some(Expectation::Traffic { pattern, .. }) => {
                if !Traffic::like(&self.examples).counts_like(pattern) {
                    self.examples.push(pattern.clone());
                    self.replay = None;
                }
            }
            Some(Expectation::Outcome(_)) => {}
            _ => return Some(Judge::counting(Traffic::default()).read(line, world)),
        }
        let mut replay = match self.replay.take() {
            Some(replay) => replay,
            None => {
                let judge = Judge::counting(Traffic::like(&self.examples));
                Box::new((Playhead::new(scenario).ok()?, judge))
            }
        };
        let (playhead, judge) = &mut *replay;
        loop {
            let note = |line: &Line, world: &World| {
                if let Statement::Act(action) = &line.statement {
                    judge.note_action(action, world);
                }
                None
            };
            if !playhead.advance(scenario, note).ok()? {
                break;
            }
            judge.watch(&playhead.world, || 0..0);
        }
        Some(self.replay.insert(replay).1.read(line, world))
    }

    /// For when only the first `lines` of the run still stand.
    pub fn forget_if_past(&mut self, lines: usize) {
        self.replay.take_if(|replay| replay.0.lines_begun > lines);
    }
}
