use stopsign_scenario::parse;
use stopsign_search::{Finding, Search, Symptom};
use stopsign_world::reach::owes_progress;
use stopsign_world::rule::Rule;

use crate::{finish, mended, run, without};

fn assert_is_a_short_stall(Finding { scenario, symptom, .. }: &Finding) {
    let end = run(&scenario.to_string()).unwrap();
    assert_eq!(*symptom, Symptom::Stall, "{scenario}");
    assert!(owes_progress(&end) && scenario.lines.len() <= 15, "{scenario}");
}

fn assert_prevents_a_stall(rule: Rule) {
    let finding = finish(&mut Search::with_rules(without(rule), 1..=1));
    assert_is_a_short_stall(&finding);
    assert_eq!(finding.scenario.setup.rules, without(rule));
    run(&mended(&finding.scenario).scenario.to_string()).unwrap();
}

#[test]
fn asking_before_a_campaign_prevents_a_stall() {
    assert_prevents_a_stall(Rule::AskBeforeCampaign);
}

#[test]
fn stepping_down_prevents_a_stall() {
    assert_prevents_a_stall(Rule::StepDown);
}

#[test]
fn backing_off_prevents_a_stall() {
    assert_prevents_a_stall(Rule::BackOff);
}

#[test]
fn format_1_stalls_with_all_its_rules_on() {
    let finding = finish(&mut Search::from_scenario(&parse("format 1").unwrap(), 1..=1).unwrap());
    assert_is_a_short_stall(&finding);
    assert!(finding.scenario.to_string().starts_with("format 1\ntitle In format 1, "));
}
