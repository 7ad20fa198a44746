//! Switching a rule off, and searching for what then goes wrong.

use stopsign_app::model::{Branching, Model};
use stopsign_app::what_if::rules_from_scratch;
use stopsign_world::rule::Rule;
use stopsign_world::setup::Setup;
use stopsign_world::text::{counted, listed};
use strum::VariantArray;
use yew::prelude::*;

use crate::browser::searcher::{Query, Report, Request, Searcher};
use crate::views::Page;
use crate::views::rule_switch::{replay_button, rerun, switch_off};
use crate::views::widgets::{self, select, value_of, with_names};

pub const NOT_FOR_GUESTS: &str = "This run is over a node of its own, whose rules are in its code. To switch one of the host’s rules off or on, edit the disable lines under Scenario.";

/// The text that a search starts from.
fn search_origin(model: &Model, rule: Option<Rule>, from_scratch: bool) -> Result<String, String> {
    if from_scratch {
        let rules = rules_from_scratch(model.world().setup().rules, rule);
        return Ok(Setup { rules, ..Setup::default() }.to_string());
    }
    let (so_far, rules) =
        (model.session().history().cut_at(model.step()), model.world().setup().rules);
    Ok(rerun(model, &so_far, rules.without(rule))?.history.text())
}

/// A search from this step keeps only the run's actions, so it must tell of a failure that it drops.
fn dropped_failure(model: &Model) -> Option<String> {
    let failure = model.session().history().failure()?;
    Some(format!(
        "The search keeps only the actions of a run that fails: {}.",
        failure.message.trim_end_matches('.')
    ))
}

/// All that homework has of this form.
pub fn those_off(page: &Page) -> Html {
    let rule = |rule: Rule| {
        html! { <p><code>{rule.to_string()}</code>{": "}{with_names(rule.when_off())}</p> }
    };
    page.model.world().setup().rules.disabled().map(rule).collect()
}

#[function_component]
pub fn BreakRules(page: &Page) -> Html {
    let current = page.model.world().setup().rules;
    let rule = use_state(|| current.disabled().next().or(Some(Rule::VARIANTS[0])));
    let report = use_state(|| None::<Report>);
    let searcher = use_mut_ref(|| None::<Searcher>);
    let searches = use_mut_ref(|| 0);
    let dropped = use_state(|| None::<String>);

    let start = |from_scratch: bool| {
        let (page, report, searcher, searches, rule) =
            (page.clone(), report.setter(), searcher.clone(), searches.clone(), *rule);
        let set_dropped = dropped.setter();
        move |_| {
            *searches.borrow_mut() += 1;
            set_dropped.set(dropped_failure(&page.model).filter(|_| !from_scratch));
            let (send, set_report) = (page.send.clone(), report.clone());
            let on_report = move |news| {
                if let Report::Found { scenario, blamed, .. } = &news {
                    let name = if blamed.is_empty() {
                        "found".into()
                    } else {
                        format!("without {}", listed(blamed))
                    };
                    send.emit(
                        Branching::Add { name, scenario: scenario.clone(), step: None }.into(),
                    );
                }
                set_report.set(Some(news));
            };
            let started = search_origin(&page.model, rule, from_scratch).and_then(|scenario| {
                let (seed, suspect) = (*searches.borrow(), rule.map(|rule| rule.to_string()));
                let request = Request::Search(Query { scenario, from_scratch, seed, suspect });
                Searcher::start(&request, Report::Failed, on_report)
                    .or(Err("this browser would not start a worker".into()))
            });
            report.set(Some(match &started {
                Ok(_) => Report::Searching { percent: 0, coverage: Default::default() },
                Err(cause) => Report::Failed(cause.clone()),
            }));
            *searcher.borrow_mut() = started.ok();
        }
    };
    let stop = {
        let (report, searcher) = (report.clone(), searcher.clone());
        Callback::from(move |keeps_coverage: bool| {
            searcher.take();
            report.set(match *report {
                Some(Report::Searching { coverage, .. }) if keeps_coverage => {
                    Some(Report::Nothing(coverage))
                }
                _ => None,
            });
        })
    };
    let set_rule = rule.setter();
    let choose = stop.reform(move |event: Event| {
        set_rule.set(value_of(&event).parse().ok());
        false
    });
    let on_switch_off = rule.filter(|&rule| current.on(rule)).map(|rule| {
        let page = page.clone();
        move |_| switch_off(&page, rule)
    });
    let choices = Rule::VARIANTS
        .iter()
        .map(|rule| (rule.to_string(), rule.to_string()))
        .chain([(String::new(), "none: keep all rules on".into())]);
    let is_in_format = rule.is_none_or(|rule| current.intact().on(rule));
    let is_busy = report.as_ref().is_some_and(Report::is_busy);
    html! {
        <>
            { select("Rule", choices, rule.map(|rule| rule.to_string()), choose) }
            if let Some(rule) = *rule {
                <p>{with_names(rule.protects())}</p>
                <p class="hint"><strong>{"With it off: "}</strong>{with_names(rule.when_off())}</p>
            }
            if !is_in_format {
                { widgets::hint("This run is of format 1, which does not have this rule. To give it the rule, change its format line to 2. The search starts afresh, in format 2.") }
            } else if current.format() == 1 {
                { widgets::hint("This run is of format 1, and so is what a search finds: the seven rules that came with format 2 stay off.") }
            }
            if !is_busy {
                <div class="buttons">
                    <button type="button" class="primary" onclick={start(true)}>{"Find what goes wrong"}</button>
                    if is_in_format { <button type="button" class="small" onclick={start(false)}>{"Search from this step"}</button> }
                    if let Some(onclick) = on_switch_off { <button type="button" class="small" {onclick}>{"Switch it off in this run"}</button> }
                </div>
            }
            <div role="status">
                if let Some(report) = &*report {
                    { progress(report, *rule, stop.reform(|_| true)) }
                    if let Some(dropped) = &*dropped { <p>{with_names(dropped)}</p> }
                }
            </div>
            if !current.all_on() { { replay_button(page) } }
        </>
    }
}

/// Says which rules the trouble comes from, unless that is the picked one alone.
fn blame(blamed: &[String], picked: Option<Rule>) -> String {
    let cause = match blamed {
        [] => " It happens with all rules on.".into(),
        _ => format!(" It comes from having {} off.", listed(blamed)),
    };
    match picked.map(|rule| rule.to_string()) {
        Some(picked) if blamed == [picked.as_str()] => String::new(),
        Some(picked) if !blamed.contains(&picked) => {
            format!("{cause} It is not the doing of {picked}.")
        }
        _ => cause,
    }
}

fn progress(report: &Report, rule: Option<Rule>, cancel: Callback<MouseEvent>) -> Html {
    let busy = |text: String, percent: Option<u32>| {
        html! {
            <>
                <div class="buttons">
                    <progress aria-label="Search" max="100" value={percent.unwrap_or(100).to_string()} />
                    <button type="button" class="small" onclick={cancel}>{"Cancel"}</button>
                </div>
                { widgets::hint(&text) }
            </>
        }
    };
    match report {
        Report::Searching { percent, coverage } => busy(
            format!("{} runs and {} states so far", coverage.runs, coverage.states),
            Some(*percent),
        ),
        Report::Shrinking { actions } => {
            busy(format!("Found one. Shrinking it: {}", counted(*actions, "action")), None)
        }
        Report::Found { symptom, blamed, statements, millis, .. } => html! {
            <p class="callout">
                <strong>{format!("Found in {millis} ms: {symptom}.")}</strong>
                { blame(blamed, rule) }
                {format!(" It takes {}, and is open as a branch. Step back to see how.", counted(*statements, "statement"))}
            </p>
        },
        Report::Nothing(coverage) => html! {
            <>
                <p><strong>{"Nothing was found."}</strong>{" That is no proof: it covers only what was tried."}</p>
                { widgets::hint(&coverage.to_string()) }
                if let Some(reason) = rule.and_then(Rule::why_safe) { <p><strong>{"Why no check fails without it: "}</strong>{with_names(reason)}</p> }
            </>
        },
        Report::Failed(cause) => {
            html! { <p class="callout">{format!("The search could not run: {cause}.")}</p> }
        }
    }
}
