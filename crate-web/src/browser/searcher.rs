//! The search and the shrinker, on both sides of a worker.

use js_sys::{Date, Function};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use stopsign_app::what_if::rules_to_blame;
use stopsign_scenario::{Premises, Scenario, parse, parse_under};
use stopsign_search::{Coverage, NotShrunk, Search, Shrunk, shrink};
use stopsign_world::rule::Rule;
use wasm_bindgen::prelude::{Closure, JsCast, JsError, JsValue};
use web_sys::{MessageEvent, Worker, WorkerOptions, WorkerType};

const PATIENCE_MILLIS: f64 = 15_000.0;
const REPORT_EVERY_MILLIS: f64 = 100.0;

#[derive(Serialize, Deserialize)]
pub enum Request {
    Search(Query),
    /// The text of a run.
    Shrink(String),
}

#[derive(Serialize, Deserialize)]
pub struct Query {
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

impl Report {
    pub fn is_busy(&self) -> bool {
        matches!(self, Self::Searching { .. } | Self::Shrinking { .. })
    }
}

/// The worker's script posts `Failed` by that name, to either kind of request.
#[derive(Clone, Serialize, Deserialize)]
pub enum ShrinkReport {
    Playing,
    Shrinking { statements: usize },
    Shrunk { scenario: String, symptom: String, statements: usize, is_detour: bool },
    Nothing(String),
    Failed(String),
}

/// Runs in the worker, until the request is answered.
pub fn serve(request: JsValue, port: &Function) -> Result<(), JsError> {
    match serde_wasm_bindgen::from_value(request)? {
        Request::Search(query) => search(query, port),
        Request::Shrink(text) => Ok(post(port, &shrink_run(Premises::default(), &text, port))?),
    }
}

pub(super) fn post(
    port: &Function,
    report: &impl Serialize,
) -> Result<(), serde_wasm_bindgen::Error> {
    serde_wasm_bindgen::to_value(report).map(|report| drop(port.call1(&JsValue::NULL, &report)))
}

pub(super) fn shrink_run(premises: Premises, text: &str, port: &Function) -> ShrinkReport {
    let mut reported = None;
    let on_progress = |statements| {
        if reported.replace(statements) != Some(statements) {
            post(port, &ShrinkReport::Shrinking { statements }).ok();
        }
    };
    match parse_under(premises, text)
        .map_err(NotShrunk::Unusable)
        .and_then(|run| shrink(&run, on_progress))
    {
        Ok(Shrunk { finding, is_detour }) => ShrinkReport::Shrunk {
            scenario: finding.scenario.to_string(),
            symptom: finding.symptom.in_words().into(),
            statements: finding.scenario.lines.len(),
            is_detour,
        },
        Err(NotShrunk::Unusable(problem)) => ShrinkReport::Failed(problem.message),
        Err(reason) => ShrinkReport::Nothing(reason.to_string()),
    }
}

fn search(query: Query, port: &Function) -> Result<(), JsError> {
    let Query { scenario, from_scratch, seed, suspect } = query;
    let seeds = seed.into()..=seed.into();
    let search = parse(&scenario).and_then(|scenario| match from_scratch {
        true => Ok(Search::with_rules(scenario.setup.rules, seeds)),
        false => Search::from_scenario(&scenario, seeds),
    });
    let suspect = suspect.and_then(|name| name.parse().ok());
    let write_up = |found: &Scenario| (found.to_string(), rules_to_blame(found, suspect));
    match search {
        Ok(search) => pursue(search, PATIENCE_MILLIS, &write_up, port),
        Err(problem) => Ok(post(port, &Report::Failed(problem.message))?),
    }
}

/// Goes on until there is a finding or its time is up. `write_up` gives its text, and the rules to blame.
pub(super) fn pursue(
    mut search: Search,
    patience_millis: f64,
    write_up: &dyn Fn(&Scenario) -> (String, Vec<Rule>),
    port: &Function,
) -> Result<(), JsError> {
    let post = |report: Report| post(port, &report);
    let (start, mut reported) = (Date::now(), 0.0);
    loop {
        let (finding, spent) = (search.work(), Date::now() - start);
        if let Some(finding) = finding {
            let (scenario, blamed) = write_up(&finding.scenario);
            return Ok(post(Report::Found {
                blamed: blamed.iter().map(ToString::to_string).collect(),
                scenario,
                symptom: finding.symptom.in_words().into(),
                statements: finding.scenario.lines.len(),
                millis: spent as u32,
            })?);
        }
        if let Some(trouble) = search.trouble() {
            return Ok(post(Report::Failed(format!("{trouble}\n{}", trouble.help())))?);
        }
        let report = match search.shrinking() {
            Some(actions) => Report::Shrinking { actions },
            None if spent >= patience_millis => {
                return Ok(post(Report::Nothing(search.coverage()))?);
            }
            None => Report::Searching {
                percent: (spent * 100.0 / patience_millis) as u32,
                coverage: search.coverage(),
            },
        };
        if spent - reported >= REPORT_EVERY_MILLIS {
            reported = spent;
            post(report)?;
        }
    }
}

/// A request at work in a worker. Dropping it cancels the work.
pub struct Searcher {
    worker: Worker,
    _listener: Closure<dyn Fn(MessageEvent)>,
}

impl Searcher {
    /// `failed` makes the report for a worker that stops.
    pub fn start<News: DeserializeOwned + 'static>(
        request: &Request,
        failed: fn(String) -> News,
        on_report: impl Fn(News) + 'static,
    ) -> Result<Self, JsValue> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options("search-worker.js", &options)?;
        // An error event has no data, so it reads as a failure too.
        let listener = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
            on_report(
                serde_wasm_bindgen::from_value(event.data())
                    .unwrap_or(failed("its worker stopped".into())),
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
