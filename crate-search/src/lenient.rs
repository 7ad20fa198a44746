//! Playing what can be played of a scenario.

use stopsign_scenario::{Expectation, Problem, Run, Scenario, Statement};
use stopsign_world::world::World;

pub(crate) struct LenientRun {
    /// The statements that were played.
    pub scenario: Scenario,
    pub world: World,
    pub left_out: Vec<(Statement, Problem)>,
}

/// Plays a scenario to its end, leaving out each statement that fails or makes no sense.
pub(crate) fn play_leniently(
    scenario: &Scenario,
    mut watch: impl FnMut(&World),
) -> Result<LenientRun, Problem> {
    // A question or challenge with a line left out would not parse.
    let scenario = scenario.without_cues();
    // With this last line, a violation is no failure.
    let mut tolerant = scenario.clone();
    tolerant.push(Statement::Expect(Expectation::Violation(None)));
    let mut run = Run::new(tolerant)?;
    let mut lines: Vec<_> = scenario.statements().cloned().map(Some).collect();
    let mut left_out = Vec::new();
    while let Err(problem) = run.finish(&mut watch) {
        let Some(line) = lines.get_mut(run.playhead().lines_begun - 1) else { break };
        // A line fails twice when the world has hit a limit and cannot go on.
        let Some(statement) = line.take() else { return Err(problem) };
        left_out.push((statement, problem));
    }
    let scenario = Scenario::new(scenario.setup.clone(), lines.into_iter().flatten());
    Ok(LenientRun { scenario, world: run.world().clone(), left_out })
}
