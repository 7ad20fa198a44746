//! The bindings that `www/package/simulation.js` builds the JavaScript API on.

use serde::Serialize;
use serde_wasm_bindgen::{Serializer, from_value};
use stopsign_app::api::{self, Simulation};
use stopsign_costs::{Replay, Stats};
use stopsign_pictures::export;
use stopsign_scenario::Premises;
use stopsign_scenario::history::History;
use stopsign_web::browser::node_class::NodeClass;
use stopsign_world::guest::Guest;
use stopsign_world::time::Step;
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};

fn to_js(value: impl Serialize) -> JsValue {
    value.serialize(&Serializer::json_compatible()).expect("no number here is above 2^53")
}

fn premises(node: Option<NodeClass>) -> Premises {
    Premises { guest: node.map(Guest::recording), ..Premises::default() }
}

/// `given` is a list of names with their values, all as text.
fn picture_options(given: JsValue, history: &History) -> Result<export::Options, JsError> {
    let mut options = export::Options::default();
    for (name, value) in from_value::<Vec<(String, String)>>(given)? {
        let refuse = |help| JsError::new(&format!("`{name}` cannot be `{value}`. {help}"));
        options.set(&name, &value).map_err(refuse)?;
    }
    options.check(history).map_err(|cause| JsError::new(&cause))?;
    Ok(options)
}

#[wasm_bindgen]
pub struct Recording(api::Recording);

#[wasm_bindgen]
impl Recording {
    #[wasm_bindgen(constructor)]
    pub fn new(file: &[u8], seed: Option<u64>, node: Option<NodeClass>) -> Result<Self, JsValue> {
        api::Recording::new(file, seed, premises(node)).map(Self).map_err(to_js)
    }

    pub fn work(&mut self) -> Result<bool, JsValue> {
        self.0.work().map_err(to_js)
    }

    pub fn progress(&self) -> f64 {
        self.0.progress()
    }

    /// The `Run`, and its failure or `null`.
    pub fn finish(self) -> Vec<JsValue> {
        let (simulation, failure) = self.0.finish();
        vec![Run(simulation).into(), to_js(failure)]
    }
}

#[wasm_bindgen]
pub struct Run(Simulation);

#[wasm_bindgen]
impl Run {
    pub fn steps(&self) -> Step {
        self.0.history().steps()
    }

    pub fn step(&self) -> Step {
        self.0.step()
    }

    pub fn seek(&mut self, step: Step) {
        self.0.seek(step);
    }

    pub fn apply(&mut self, statements: &[u8]) -> Result<(), JsValue> {
        self.0.apply(statements).map_err(to_js)
    }

    pub fn state(&self, latest: f64) -> JsValue {
        to_js(self.0.state(latest as usize))
    }

    pub fn digest(&self) -> String {
        self.0.history().end().digest_text()
    }

    pub fn events(&self) -> Events {
        Events(Replay::new(self.0.history()))
    }

    pub fn scenario(&self) -> String {
        self.0.history().shortest_text()
    }

    pub fn svg(&self, options: JsValue) -> Result<String, JsError> {
        let (history, options) = (self.0.history(), picture_options(options, self.0.history())?);
        Ok(export::svg(history, options.step_in(history).unwrap_or(self.step()), &options))
    }

    pub fn animation(&self, options: JsValue) -> Result<String, JsError> {
        Ok(export::animation(self.0.history(), &picture_options(options, self.0.history())?)?)
    }

    pub fn frames(&self, options: JsValue) -> Result<Vec<String>, JsError> {
        Ok(export::frames(self.0.history(), &picture_options(options, self.0.history())?)?
            .collect())
    }

    pub fn mermaid(&self, options: JsValue) -> Result<String, JsError> {
        let (history, options) = (self.0.history(), picture_options(options, self.0.history())?);
        Ok(export::mermaid(history, options.step_in(history).unwrap_or(self.step()), &options))
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    pub fn park(&self) -> JsValue {
        to_js(self.0.park())
    }

    pub fn resume(parked: JsValue, node: Option<NodeClass>) -> Result<Self, JsValue> {
        Simulation::resume(&from_value(parked)?, premises(node)).map(Self).map_err(to_js)
    }
}

#[wasm_bindgen]
pub struct Events(Replay);

#[wasm_bindgen]
impl Events {
    /// The next few, each ending in a line break. It is empty at the end.
    pub fn lines(&mut self) -> String {
        self.0.event_lines(256)
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Pool(Stats);

#[wasm_bindgen]
impl Pool {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, run: &Run) {
        self.0.pool(&Replay::new(run.0.history()).stats());
    }

    /// As text, since a seed can be above 2^53.
    pub fn json(&self) -> String {
        serde_json::to_string(&self.0).expect("every key is a string")
    }
}
