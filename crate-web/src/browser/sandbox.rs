//! The user's code, on both sides of the sandbox that `www/package/sandbox.js` makes.

use std::rc::Rc;

use js_sys::Function;
use serde::{Deserialize, Serialize};
use stopsign_app::code::{Errand, LiveNode, Recordist, as_test};
use stopsign_app::model::{Coding, Message, Model};
use stopsign_search::Search;
use stopsign_world::guest::Guest;
use stopsign_world::rule::Rules;
use wasm_bindgen::prelude::{Closure, JsError, JsValue, wasm_bindgen};
use yew::Callback;

use super::node_class::NodeClass;
use super::searcher::{self, Report, ShrinkReport};
use super::tools;

const PATIENCE_MILLIS: f64 = 60_000.0;

#[derive(Serialize, Deserialize)]
enum Request {
    Record(Vec<String>),
    Search { seed: u32, title: String },
    Shrink(String),
}

/// The sandbox's script posts `Failed` by that name, to any kind of request.
#[derive(Serialize, Deserialize)]
enum Recorded {
    Lines(String),
    Failed(String),
}

/// Lives in the sandbox, with the code.
#[wasm_bindgen]
pub struct Sandboxed {
    class: NodeClass,
    recordist: Recordist,
}

#[wasm_bindgen]
impl Sandboxed {
    #[wasm_bindgen(constructor)]
    pub fn new(class: NodeClass) -> Self {
        Self { recordist: Recordist::new(class.clone()), class }
    }

    pub fn serve(&mut self, request: JsValue, port: &Function) -> Result<(), JsError> {
        let guest = || Guest::new(self.class.clone());
        match serde_wasm_bindgen::from_value(request)? {
            Request::Record(scenarios) => {
                let recorded = self.recordist.record(&scenarios);
                Ok(searcher::post(port, &recorded.map_or_else(Recorded::Failed, Recorded::Lines))?)
            }
            Request::Search { seed, title } => {
                let search =
                    Search::over_guest(guest(), Rules::default(), seed.into()..=seed.into());
                searcher::pursue(
                    search,
                    PATIENCE_MILLIS,
                    &|found| (as_test(found, &title), Vec::new()),
                    port,
                )
            }
            Request::Shrink(text) => {
                Ok(searcher::post(port, &searcher::shrink_run(guest().into(), &text, port))?)
            }
        }
    }
}

/// Dropping it ends the code, even in an endless loop.
pub struct Sandbox {
    handle: tools::Sandbox,
    _listener: Closure<dyn Fn(JsValue)>,
}

impl Sandbox {
    /// `failed` makes the report for one that cannot be read: the code can post anything.
    fn open<News: serde::de::DeserializeOwned + 'static>(
        code: &str,
        failed: fn(String) -> News,
        on_report: impl Fn(News) + 'static,
    ) -> Self {
        let listener = Closure::<dyn Fn(JsValue)>::new(move |report| {
            let report = serde_wasm_bindgen::from_value(report);
            on_report(report.unwrap_or_else(|_| failed("the sandbox sent nonsense".into())));
        });
        Self { handle: tools::get().open_sandbox(code, &listener), _listener: listener }
    }

    fn post(&self, request: &Request) {
        self.handle.post(serde_wasm_bindgen::to_value(request).expect("it is text and numbers"));
    }

    /// Looks for a bug in `code`. A finding gets `title`, by which the work is known.
    pub fn search(
        code: &str,
        seed: u32,
        title: String,
        on_report: impl Fn(Report) + 'static,
    ) -> Self {
        let sandbox = Self::open(code, Report::Failed, on_report);
        sandbox.post(&Request::Search { seed, title });
        sandbox
    }

    pub fn shrink(
        code: &str,
        scenario: String,
        on_report: impl Fn(ShrinkReport) + 'static,
    ) -> Self {
        let sandbox = Self::open(code, ShrinkReport::Failed, on_report);
        sandbox.post(&Request::Shrink(scenario));
        sandbox
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.handle.stop();
    }
}

/// Takes the model's errands to a sandbox, and keeps that for as long as it serves the same node.
#[derive(Default)]
pub struct Courier {
    sandbox: Option<(LiveNode, Sandbox)>,
    errand: Option<Rc<Errand>>,
}

impl Courier {
    /// `is_answered` tells whether the model has just had the answer to its last errand.
    pub fn follow(&mut self, model: &Model, is_answered: bool, send: &Callback<Message>) {
        if model.errand().map(Rc::as_ptr) != self.errand.as_ref().map(Rc::as_ptr) {
            // It has failed, or is still at work on something that nobody waits for.
            if self.errand.is_some() && !is_answered {
                self.sandbox = None;
            }
            self.errand = model.errand().cloned();
            self.errand.clone().inspect(|errand| self.carry(errand, send.clone()));
        }
        if self.errand.is_none() {
            self.sandbox.take_if(|(node, _)| model.live_node() != Some(node));
        }
    }

    fn carry(&mut self, errand: &Errand, send: Callback<Message>) {
        self.sandbox.take_if(|(node, _)| *node != errand.node);
        let on_report = move |report| {
            send.emit(Message::from(match report {
                Recorded::Lines(lines) => Coding::Answered(lines.into()),
                Recorded::Failed(error) => Coding::Failed(error),
            }));
        };
        let (_, sandbox) = self.sandbox.get_or_insert_with(|| {
            (errand.node.clone(), Sandbox::open(&errand.node.code, Recorded::Failed, on_report))
        });
        sandbox.post(&Request::Record(errand.scenarios.clone()));
    }
}
