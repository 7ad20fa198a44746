//! `simulate`, a slice at a time.

use stopsign_scenario::history::Recorder;
use stopsign_scenario::{Premises, decode_file};
use stopsign_world::time::Step;

use super::error::ScenarioError;
use super::preamble::Completed;
use super::simulation::Simulation;

const SLICE_STEPS: Step = 10_000;

pub struct Recording {
    recorder: Recorder,
    source: Completed,
}

impl Recording {
    /// `seed` takes the place of the file's.
    pub fn new(file: &[u8], seed: Option<u64>, premises: Premises) -> Result<Self, ScenarioError> {
        let text = decode_file(file).map_err(|problem| ScenarioError::in_bytes(&problem, file))?;
        let source = Completed::new(text, seed);
        let recorder = Recorder::under(premises, &source.text, text)
            .map_err(|problem| source.locate(&problem))?;
        Ok(Self { recorder, source })
    }

    /// Returns whether the run is over.
    pub fn work(&mut self) -> Result<bool, ScenarioError> {
        self.recorder.work(SLICE_STEPS).map_err(|problem| self.source.locate(&problem))
    }

    pub fn progress(&self) -> f64 {
        self.recorder.progress()
    }

    /// The run, and why it failed if it did.
    pub fn finish(self) -> (Simulation, Option<ScenarioError>) {
        let history = self.recorder.finish();
        let failure = history.failure().map(|problem| self.source.locate(problem));
        (Simulation::new(history), failure)
    }
}
