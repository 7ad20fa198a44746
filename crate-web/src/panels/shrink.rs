//! Shrinking the run on show, in the search's worker.

use std::any::Any;

use stopsign_app::model::Branching;
use stopsign_app::what_if::tidy_scenario;
use stopsign_search::Shrunk;
use stopsign_world::text::counted;
use yew::prelude::*;

use crate::browser::sandbox::Sandbox;
use crate::browser::searcher::{Request, Searcher, ShrinkReport};
use crate::views::Page;
use crate::views::rule_switch::DRAFT_IN_THE_WAY;
use crate::views::widgets::{self, with_names};

#[function_component]
pub fn ShrinkRun(page: &Page) -> Html {
    let report = use_state(|| None::<ShrinkReport>);
    // Dropping it cancels the work.
    let worker = use_mut_ref(|| None::<Box<dyn Any>>);
    let start = {
        let (page, report, worker) = (page.clone(), report.setter(), worker.clone());
        move |_| {
            let (send, set_report) = (page.send.clone(), report.clone());
            let on_report = move |news| {
                if let ShrinkReport::Shrunk { scenario, .. } = &news {
                    let (name, scenario) = ("shrunk".into(), scenario.clone());
                    send.emit(Branching::Add { name, scenario, step: None }.into());
                }
                set_report.set(Some(news));
            };
            let started = match page.model.draft() {
                Some(_) => Err(DRAFT_IN_THE_WAY),
                None => {
                    let text = tidy_scenario(page.model.session().history()).to_string();
                    match page.model.live_node() {
                        Some(node) => {
                            Ok(Box::new(Sandbox::shrink(&node.code, text, on_report))
                                as Box<dyn Any>)
                        }
                        None => {
                            Searcher::start(&Request::Shrink(text), ShrinkReport::Failed, on_report)
                                .map(|searcher| Box::new(searcher) as _)
                                .or(Err("this browser would not start a worker"))
                        }
                    }
                }
            };
            report.set(Some(match started {
                Ok(_) => ShrinkReport::Playing,
                Err(cause) => ShrinkReport::Failed(cause.into()),
            }));
            *worker.borrow_mut() = started.ok();
        }
    };
    let cancel = {
        let report = report.setter();
        move |_| {
            worker.take();
            report.set(None);
        }
    };
    // A recording cannot answer for any other run.
    if page.model.world().guest().is_some() && page.model.live_node().is_none() {
        return Html::default();
    }
    let is_busy = matches!(*report, Some(ShrinkReport::Playing | ShrinkReport::Shrinking { .. }));
    html! {
        <>
            <div class="buttons">
                if is_busy {
                    <progress aria-label="Shrinking" />
                    <button type="button" class="small" onclick={cancel}>{"Cancel"}</button>
                } else {
                    <button type="button" class="small" onclick={start}>{"Shrink my run"}</button>
                }
            </div>
            <div role="status">{ report.as_ref().map(news) }</div>
        </>
    }
}

fn news(report: &ShrinkReport) -> Html {
    let callout = |text: String| html! { <p class="callout">{with_names(&text)}</p> };
    match report {
        ShrinkReport::Playing => widgets::hint("Playing the run"),
        ShrinkReport::Shrinking { statements } => {
            widgets::hint(&format!("{} so far", counted(*statements, "statement")))
        }
        ShrinkReport::Shrunk { symptom, statements, is_detour, .. } => html! {
            <p class="callout">
                <strong>{format!("Shrunk to {}: {symptom}.", counted(*statements, "statement"))}</strong>
                {" It is open as a branch. Step back to see how."}
                if *is_detour { {" "}{Shrunk::DETOUR} }
            </p>
        },
        ShrinkReport::Nothing(reason) => callout(format!("There is nothing to shrink: {reason}.")),
        ShrinkReport::Failed(cause) => callout(format!("The run could not be shrunk: {cause}.")),
    }
}
