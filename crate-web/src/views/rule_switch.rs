//! Replaying the run on show with a rule off, or with all of them on.

use stopsign_app::model::{Branching, Model, Notify};
use stopsign_app::what_if::{Rerun, rerun_under, tidy_scenario};
use stopsign_scenario::history::History;
use stopsign_search::{Replay, replay_with_rules_on};
use stopsign_world::event::Refusal;
use stopsign_world::rule::{Rule, Rules};
use stopsign_world::text::{counted, listed};
use stopsign_world::time::Step;
use yew::prelude::*;

use super::Page;

pub const DRAFT_IN_THE_WAY: &str =
    "the text in the editor does not run. Mend it, or discard the edits";

/// `history` under `rules`. An error is a sentence for the user.
pub fn rerun(model: &Model, history: &History, rules: Rules) -> Result<Rerun, String> {
    if model.draft().is_some() {
        return Err(DRAFT_IN_THE_WAY.into());
    }
    if model.world().guest().is_some() {
        return Err("over a node of its own, add a `disable` line under Scenario instead".into());
    }
    rerun_under(rules, &tidy_scenario(history)).map_err(|problem| problem.message)
}

/// Opens the same schedule without `rule`, as a branch.
pub fn switch_off(page: &Page, rule: Rule) {
    let model = &page.model;
    let rules = model.world().setup().rules.without([rule]);
    let notice = match rerun(model, model.session().history(), rules) {
        Ok(Rerun { history, left_out }) => {
            let (name, step) = (format!("without {rule}"), Some(model.step()));
            page.send.emit(Branching::Add { name, scenario: history.text(), step }.into());
            let actions = counted(left_out, "action");
            (left_out > 0).then(|| {
                format!(
                    "The same schedule with {rule} off, less {actions} that cannot be done now."
                )
            })
        }
        Err(cause) => Some(format!("That cannot be done: {cause}.")),
    };
    page.send.emit(Notify::Notice(notice).into());
}

/// Replays this run's schedule with all rules on, and goes to the step where that matters.
pub fn replay_button(page: &Page) -> Html {
    let (history, send) = (page.model.session().history().clone(), page.send.clone());
    let off: Vec<_> = history.scenario().setup.rules.disabled().collect();
    let label = if off.len() == 1 { "Replay with the rule on" } else { "Replay with the rules on" };
    // The difference can be a message that the picture shows only as a dot.
    let contrast = match off[..] {
        [rule] => format!(" With it off: {}", rule.when_off().replace('`', "")),
        _ => String::new(),
    };
    let off = listed(off);
    let replay = move |_| {
        let news = match replay_with_rules_on(&tidy_scenario(&history)) {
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
                    Some(_) => &format!(
                        "This is the first step at which the rule changes what a machine does.{contrast}"
                    ),
                    None => "No machine does anything else in it.",
                };
                format!("The same schedule with {off} on{less}. {verdict}")
            }
        };
        send.emit(Notify::Notice(Some(news)).into());
    };
    html! { <button type="button" onclick={replay}>{label}</button> }
}
