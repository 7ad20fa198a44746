//! The search, on both sides of a worker.

use js_sys::{Date, Function};
use serde::{Deserialize, Serialize};
use stopsign_app::what_if::rules_to_blame;
use stopsign_scenario::parse;
use stopsign_search::{Coverage, Search};
use wasm_bindgen::prelude::{Closure, JsCast, JsError, JsValue};
use web_sys::{MessageEvent, Worker, WorkerOptions, WorkerType};

const PATIENCE_MILLIS: f64 = 15_000.0;
const REPORT_EVERY_MILLIS: f64 = 100.0;

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub scenario: String,
    /// Only the scenario's rules count, and the search picks its own set-ups.
    pub from_scratch: bool,
    pub seed: u32,
    /// The name of the rule that the user picked, which others may be off beside.
    pub suspect: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Report {
    Searching {
        percent: u32,
        coverage: Coverage,
    },
    Shrinking {
        actions: usize,
    },
    /// `blamed` names the rules that must be off for it.
    Found {
        scenario: String,
        symptom: String,
        blamed: Vec<String>,
        statements: usize,
        millis: u32,
    },
    Nothing(Coverage),
    Failed(String),
}

/// Runs in the worker, until there is a finding or its time is up.
pub fn search(request: JsValue, post: &Function) -> Result<(), JsError> {
    let post = |report: Report| {
        serde_wasm_bindgen::to_value(&report)
            .map(|report| drop(post.call1(&JsValue::NULL, &report)))
    };
    let Request { scenario, from_scratch, seed, suspect } =
        serde_wasm_bindgen::from_value(request)?;
    let seeds = seed.into()..=seed.into();
    let search = parse(&scenario).and_then(|scenario| match from_scratch {
        true => Ok(Search::with_rules(scenario.setup.rules, seeds)),
        false => Search::from_scenario(&scenario, seeds),
    });
    let mut search = match search {
        Ok(search) => search,
        Err(problem) => return Ok(post(Report::Failed(problem.message))?),
    };
    let (start, mut reported) = (Date::now(), 0.0);
    loop {
        let (finding, spent) = (search.work(), Date::now() - start);
        if let Some(finding) = finding {
            let (scenario, symptom) =
                (finding.scenario.to_string(), finding.symptom.in_words().into());
            let blamed =
                rules_to_blame(&finding.scenario, suspect.and_then(|name| name.parse().ok()));
            return Ok(post(Report::Found {
                blamed: blamed.iter().map(ToString::to_string).collect(),
                scenario,
                symptom,
                statements: finding.scenario.lines.len(),
                millis: spent as u32,
            })?);
        }
        let report = match search.shrinking() {
            Some(actions) => Report::Shrinking { actions },
            None if spent >= PATIENCE_MILLIS => {
                return Ok(post(Report::Nothing(search.coverage()))?);
            }
            None => Report::Searching {
                percent: (spent * 100.0 / PATIENCE_MILLIS) as u32,
                coverage: search.coverage(),
            },
        };
        if spent - reported >= REPORT_EVERY_MILLIS {
            reported = spent;
            post(report)?;
        }
    }
}

/// A search in a worker. Dropping it cancels the search.
pub struct Searcher {
    worker: Worker,
    _listener: Closure<dyn Fn(MessageEvent)>,
}

impl Searcher {
    pub fn start(request: &Request, on_report: impl Fn(Report) + 'static) -> Result<Self, JsValue> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options("search-worker.js", &options)?;
        // An error event has no data, so it reads as a failure too.
        let listener = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
            on_report(
                serde_wasm_bindgen::from_value(event.data())
                    .unwrap_or(Report::Failed("its worker stopped".into())),
            );
        });
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
        worker.post_message(&serde_wasm_bindgen::to_value(request)?)?;
        Ok(Self { worker, _listener: listener })
    }
}

impl Drop for Searcher {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
