//! Find a bug: a search in a sandbox of its own, so that the run on show stays alive meanwhile.

use std::cell::RefCell;
use std::rc::Rc;

use stopsign_app::model::{Branching, Message};
use stopsign_world::text::counted;
use yew::prelude::*;

use crate::browser::sandbox::Sandbox;
use crate::browser::searcher::Report;

#[derive(Clone)]
pub(super) struct Hunt {
    report: UseStateHandle<Option<Report>>,
    sandbox: Rc<RefCell<Option<Sandbox>>>,
    searches: Rc<RefCell<u32>>,
}

#[hook]
pub(super) fn use_hunt() -> Hunt {
    Hunt { report: use_state(|| None), sandbox: use_mut_ref(|| None), searches: use_mut_ref(|| 0) }
}

impl Hunt {
    pub fn start(&self, code: &str, title: String, send: Callback<Message>) {
        let (set_report, sandbox) = (self.report.setter(), Rc::downgrade(&self.sandbox));
        let on_report = move |report: Report| {
            if let Report::Found { scenario, .. } = &report {
                let (name, scenario) = ("bug".into(), scenario.clone());
                send.emit(Branching::Add { name, scenario, step: None }.into());
            }
            if !report.is_busy() {
                sandbox.upgrade().map(|sandbox| sandbox.take());
            }
            set_report.set(Some(report));
        };
        *self.searches.borrow_mut() += 1;
        self.sandbox.replace(Some(Sandbox::search(
            code,
            *self.searches.borrow(),
            title,
            on_report,
        )));
        self.report.set(Some(Report::Searching { percent: 0, coverage: Default::default() }));
    }

    pub fn stop(&self) {
        self.sandbox.take();
        self.report.set(None);
    }

    pub fn is_busy(&self) -> bool {
        self.report.as_ref().is_some_and(Report::is_busy)
    }

    pub fn view(&self) -> Html {
        let busy = |text: String, percent: u32| {
            html! { <p class="hint"><progress aria-label="Search" max="100" value={percent.to_string()} />{text}</p> }
        };
        match &*self.report {
            None => Html::default(),
            Some(Report::Searching { percent, coverage }) => busy(
                format!("Searching: {} so far", counted(coverage.runs as usize, "run")),
                *percent,
            ),
            Some(Report::Shrinking { actions }) => {
                busy(format!("Found one. Shrinking it: {}", counted(*actions, "action")), 100)
            }
            Some(Report::Found { symptom, statements, .. }) => html! {
                <p class="callout">
                    <strong>{format!("Found a bug: {symptom}.")}</strong>
                    {format!(" It takes {}, and is open as a branch. Step back to see how.", counted(*statements, "statement"))}
                </p>
            },
            Some(Report::Nothing(coverage)) => html! {
                <p>
                    <strong>{format!("No bug was found in {}.", counted(coverage.runs as usize, "run"))}</strong>
                    {" That is no proof. Press again to try other schedules."}
                </p>
            },
            Some(Report::Failed(cause)) => html! {
                <p class="callout"><strong>{"The search could not go on: "}</strong><span class="help">{cause.clone()}</span></p>
            },
        }
    }
}
