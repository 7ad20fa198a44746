//! What `www/package/simulation.js` builds the JavaScript API on.

mod append;
mod pictures;
mod state;

use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use stopsign_pictures::export;
use stopsign_world::history::{History, Recorder};
use stopsign_world::scenario::{Playhead, Problem, ProblemKind, decode};
use stopsign_world::time::Step;
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};

use pictures::options_from;

const SLICE_STEPS: Step = 10_000;

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&Serializer::json_compatible()).expect("no number here is above 2^53")
}

/// As `ScenarioError` takes it.
fn located(problem: &Problem, text: &str) -> JsValue {
    #[derive(Serialize)]
    struct Located<'a> {
        message: &'a str,
        help: &'a str,
        line: usize,
        column: usize,
        kind: &'a str,
    }
    let (line, column) = problem.line_and_column(text);
    let kind = if problem.kind == ProblemKind::Failed { "failed" } else { "unusable" };
    to_js(&Located { message: &problem.message, help: &problem.help, line, column, kind })
}

fn text_of(bytes: &[u8]) -> Result<&str, JsValue> {
    decode(bytes).map_err(|problem| located(&problem, &String::from_utf8_lossy(bytes)))
}

/// A scenario being run, a slice at a time.
#[wasm_bindgen]
pub struct Recording {
    recorder: Recorder,
    text: String,
}

#[wasm_bindgen]
impl Recording {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<Self, JsValue> {
        let text = text_of(bytes)?;
        let recorder = Recorder::new(text).map_err(|problem| located(&problem, text))?;
        Ok(Self { recorder, text: text.into() })
    }

    /// Returns whether the run is over.
    pub fn work(&mut self) -> Result<bool, JsValue> {
        self.recorder.work(SLICE_STEPS).map_err(|problem| located(&problem, &self.text))
    }

    pub fn progress(&self) -> f64 {
        self.recorder.progress()
    }

    pub fn finish(self) -> Run {
        let history = self.recorder.finish();
        Run { playhead: history.at(Step::MAX), is_lesson: append::is_lesson(&history), history }
    }
}

#[wasm_bindgen]
pub struct Run {
    history: History,
    playhead: Playhead,
    is_lesson: bool,
}

#[wasm_bindgen]
impl Run {
    pub fn steps(&self) -> Step {
        self.history.steps()
    }

    pub fn step(&self) -> Step {
        self.playhead.world.steps()
    }

    pub fn seek(&mut self, step: Step) {
        self.history.seek(&mut self.playhead, step);
    }

    pub fn failure(&self) -> JsValue {
        self.history.failure().map_or(JsValue::NULL, |it| located(it, &self.history.text()))
    }

    pub fn apply(&mut self, bytes: &[u8]) -> Result<(), JsValue> {
        let text = text_of(bytes)?;
        self.history = append::append(&self.history.cut_at(self.step()), text, &mut self.is_lesson)
            .map_err(|problem| located(&problem, text))?;
        self.playhead = self.history.at(Step::MAX);
        Ok(())
    }

    pub fn state(&self, latest: f64) -> JsValue {
        to_js(&state::State::of(&self.history, &self.playhead.world, latest as usize))
    }

    pub fn digest(&self) -> String {
        self.history.end().digest_text()
    }

    pub fn scenario(&self) -> String {
        self.history.text()
    }

    pub fn svg(&self, options: JsValue) -> Result<String, JsError> {
        Ok(export::svg(&self.history, self.step(), &options_from(options)?))
    }

    pub fn frames(&self, options: JsValue) -> Result<Vec<String>, JsError> {
        Ok(export::frames(&self.history, &options_from(options)?)?.collect())
    }

    pub fn mermaid(&self, options: JsValue) -> Result<String, JsError> {
        Ok(export::mermaid(&self.history, self.step(), &options_from(options)?.filter))
    }
}
