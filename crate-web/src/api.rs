//! What scripts can call.

use serde::Serialize;
use stopsign_sim::scenario::{Problem, ProblemKind, Run, parse};
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};

#[derive(Serialize)]
struct Report {
    passed: bool,
    events: u32,
    digest: String,
}

/// Runs a scenario to its end, and reports as `stopsign run --json` does.
#[wasm_bindgen]
pub fn run(text: &str) -> Result<JsValue, JsError> {
    let unusable = |problem: Problem| {
        let (line, column) = problem.line_and_column(text);
        JsError::new(&format!("{line}:{column}: {}", problem.message))
    };
    let mut run = parse(text).and_then(Run::new).map_err(unusable)?;
    let passed = match run.finish(|_| {}) {
        Err(problem) if problem.kind == ProblemKind::Unusable => return Err(unusable(problem)),
        outcome => outcome.is_ok(),
    };
    let report = Report {
        passed,
        events: run.world().steps(),
        digest: format!("{:016x}", run.world().digest()),
    };
    Ok(serde_wasm_bindgen::to_value(&report)?)
}
