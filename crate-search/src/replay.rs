//! Playing a counterexample's schedule again with all rules on.

use stopsign_core::Error;
use stopsign_scenario::{Expectation, Scenario, Statement};
use stopsign_world::time::Step;
use stopsign_world::world::World;

use crate::lenient::{LenientRun, play_leniently};
use crate::names::Names;
use crate::origin::with_rules_on;
use crate::sameness::Conduct;
use crate::stall;

const EXPECT_STALL: Statement = Statement::Expect(Expectation::Progress(false));

/// What comes of a counterexample with all rules on.
#[derive(Clone, Debug)]
pub enum Replay {
    Runs(Mended),
    /// The rules prevent the trouble before the first step.
    SetupRefused(Error),
}

#[derive(Clone, Debug)]
pub struct Mended {
    /// It has all rules on, and passes unless a check is violated all the same.
    pub scenario: Scenario,
    /// Actions that make no sense any more, such as delivering what was never sent.
    pub left_out: Vec<Statement>,
    /// The step of `scenario` at which a machine first acts otherwise; `None` if none ever does.
    pub differs_at: Option<Step>,
}

/// `expect stall` becomes `expect progress`, and expectations that do not hold are dropped. If the
/// scenario ends in `expect stall` before the rules make a difference, the stall is played out.
pub fn replay_with_rules_on(counterexample: &Scenario) -> Replay {
    if let Err(error) = World::new(with_rules_on(&counterexample.setup)) {
        return Replay::SetupRefused(error);
    }
    let (mended, ends) = compare(counterexample);
    let mut statements: Vec<_> = counterexample.statements().cloned().collect();
    if mended.differs_at.is_none()
        && statements.pop() == Some(EXPECT_STALL)
        && let Some((stalled, with_rules_on)) = ends
        && stalled.is_stalled()
        && with_rules_on.makes_progress()
    {
        let names = Names::unused_in(counterexample);
        statements.extend(stall::play_out(&stalled, &with_rules_on, names));
        statements.push(EXPECT_STALL);
        return Replay::Runs(compare(&Scenario::new(counterexample.setup.clone(), statements)).0);
    }
    Replay::Runs(mended)
}

/// Also gives the world at the end of each run, the original first, if both got there.
fn compare(counterexample: &Scenario) -> (Mended, Option<(World, World)>) {
    let statements =
        counterexample.statements().map(|statement| match *statement == EXPECT_STALL {
            true => Statement::Expect(Expectation::Progress(true)),
            false => statement.clone(),
        });
    let scenario = Scenario::new(with_rules_on(&counterexample.setup), statements);
    let ((original_run, original), (run, mended)) = (watch(counterexample), watch(&scenario));
    let pairs = original.iter().zip(&mended);
    let alike = pairs.take_while(|((_, one), (_, other))| one == other).count();
    let differs = alike < original.len().max(mended.len());
    let differs_at = mended.get(alike).or(mended.last()).filter(|_| differs).map(|&(step, _)| step);
    let Some(LenientRun { scenario, world, left_out }) = run else {
        return (Mended { scenario, left_out: Vec::new(), differs_at }, None);
    };
    let left_out = left_out.into_iter().map(|(statement, _)| statement);
    let left_out = left_out.filter(|statement| matches!(statement, Statement::Act(_))).collect();
    (Mended { scenario, left_out, differs_at }, original_run.map(|run| (run.world, world)))
}

fn watch(scenario: &Scenario) -> (Option<LenientRun>, Vec<(Step, Conduct)>) {
    let mut conduct = Vec::new();
    let run = play_leniently(scenario, |world| {
        conduct.extend(Conduct::of(world).map(|shown| (world.steps(), shown)));
    });
    (run.ok(), conduct)
}
