//! Switching a rule off, and searching for what then goes wrong.

use std::rc::Rc;

use stopsign_app::model::{Branching, Notify};
use stopsign_search::{Replay, replay_with_rules_on};
use stopsign_world::event::Refusal;
use stopsign_world::history::History;
use stopsign_world::rule::{Rule, Rules};
use stopsign_world::scenario::{Scenario, Statement, parse};
use stopsign_world::setup::Setup;
use stopsign_world::text::{counted, listed};
use stopsign_world::time::Step;
use strum::VariantArray;
use yew::prelude::*;

use crate::browser::searcher::{Report, Request, Searcher};
use crate::views::Page;
use crate::views::widgets::{self, select, value_of, with_names};

/// The actions of `history` under other rules. What it said and expected may no longer be true.
fn under(rules: Rules, history: &History) -> String {
    let tidy = parse(&history.text()).unwrap_or_default();
    let actions = tidy.statements().filter(|statement| matches!(statement, Statement::Act(_)));
    Scenario::new(Rc::new(Setup { rules, ..(*tidy.setup).clone() }), actions.cloned()).to_string()
}

#[function_component]
pub fn BreakRules(page: &Page) -> Html {
    let (model, current) = (&page.model, page.model.world().setup().rules);
    let rule = use_state(|| current.disabled().next().or(Some(Rule::VARIANTS[0])));
    let report = use_state(|| None::<Report>);
    let searcher = use_mut_ref(|| None::<Searcher>);
    let searches = use_mut_ref(|| 0);

    let name = rule.map_or("all rules on".into(), |rule| format!("without {rule}"));
    let start = |from_scratch: bool| {
        let (page, report, searcher, searches, name) =
            (page.clone(), report.setter(), searcher.clone(), searches.clone(), name.clone());
        let rules = if from_scratch { Rules::default() } else { current }.without(*rule);
        move |_| {
            let scenario = match from_scratch {
                true => Setup { rules, ..Setup::default() }.to_string(),
                false => under(rules, &page.model.session().history().cut_at(page.model.step())),
            };
            *searches.borrow_mut() += 1;
            let (send, name, set_report) = (page.send.clone(), name.clone(), report.clone());
            let started = Searcher::start(
                &Request { scenario, from_scratch, seed: *searches.borrow() },
                move |news| {
                    if let Report::Found { scenario, .. } = &news {
                        send.emit(
                            Branching::Add {
                                name: name.clone(),
                                scenario: scenario.clone(),
                                step: None,
                            }
                            .into(),
                        );
                    }
                    set_report.set(Some(news));
                },
            );
            report.set(Some(match started {
                Ok(_) => Report::Searching { percent: 0, coverage: Default::default() },
                Err(_) => Report::Failed("this browser would not start a worker".into()),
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
    let (history, send, step, off) = (
        model.session().history().clone(),
        page.send.clone(),
        model.step(),
        current.without(*rule),
    );
    let branch = name.clone();
    let switch_off = move |_| {
        send.emit(
            Branching::Add {
                name: branch.clone(),
                scenario: under(off, &history),
                step: Some(step),
            }
            .into(),
        )
    };
    let choices = Rule::VARIANTS
        .iter()
        .map(|rule| (rule.to_string(), rule.to_string()))
        .chain([(String::new(), "none: keep all rules on".into())]);
    let is_busy = matches!(*report, Some(Report::Searching { .. } | Report::Shrinking { .. }));
    html! {
        <>
            { select("Rule", choices, rule.map(|rule| rule.to_string()), choose) }
            if let Some(rule) = *rule {
                <p>{with_names(rule.protects())}</p>
                <p class="hint"><strong>{"With it off: "}</strong>{with_names(rule.when_off())}</p>
            }
            if !is_busy {
                <div class="buttons">
                    <button type="button" class="primary" onclick={start(true)}>{"Find what goes wrong"}</button>
                    <button type="button" class="small" onclick={start(false)}>{"Search from this step"}</button>
                    if off != current { <button type="button" class="small" onclick={switch_off}>{"Switch it off in this run"}</button> }
                </div>
            }
            <div role="status">{ report.as_ref().map(|report| progress(report, *rule, stop.reform(|_| true))) }</div>
            if !current.all_on() { { replay_button(page) } }
        </>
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
        Report::Found { symptom, statements, millis, .. } => html! {
            <p class="callout">
                <strong>{format!("Found in {millis} ms: {symptom}.")}</strong>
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

/// Replays this run's schedule with all rules on, and goes to the step where that matters.
fn replay_button(page: &Page) -> Html {
    let (history, send) = (page.model.session().history().clone(), page.send.clone());
    let off: Vec<_> = history.scenario().setup.rules.disabled().collect();
    let label = if off.len() == 1 { "Replay with the rule on" } else { "Replay with the rules on" };
    let off = listed(off);
    let replay = move |_| {
        let news = match replay_with_rules_on(&parse(&history.text()).unwrap_or_default()) {
            Replay::SetupRefused(error) => format!(
                "With {off} on, this set-up never starts: it is refused with {}.",
                Refusal::Core(error).name()
            ),
            Replay::Runs(mended) => {
                let step = Some(mended.differs_at.unwrap_or(Step::MAX));
                send.emit(
                    Branching::Add {
                        name: format!("with {off}"),
                        scenario: mended.scenario.to_string(),
                        step,
                    }
                    .into(),
                );
                let less = match mended.left_out.len() {
                    0 => String::new(),
                    count => format!(", less {} that cannot be done now", counted(count, "action")),
                };
                let verdict = match mended.differs_at {
                    Some(_) => {
                        "This is the first step at which the rule changes what a machine does."
                    }
                    None => "No machine does anything else in it.",
                };
                format!("The same schedule with {off} on{less}. {verdict}")
            }
        };
        send.emit(Notify::Notice(Some(news)).into());
    };
    html! { <button type="button" onclick={replay}>{label}</button> }
}
