use stopsign_core::Error;
use stopsign_search::{Finding, Replay, Search, Symptom, replay_with_rules_on};
use stopsign_world::catalog::CallState;
use stopsign_world::check::Check;
use stopsign_world::rule::{Guards, Rule, Rules};
use strum::VariantArray;

use crate::{event_at, finish, helps_a_straggler, mended, run, without};

fn find(rules: Rules) -> Finding {
    finish(&mut Search::with_rules(rules, 1..=1))
}

fn assert_passes_and_is_minimal(text: &str) {
    run(text).unwrap_or_else(|problem| panic!("{}\n{text}", problem.message));
    let lines: Vec<_> = text.lines().filter(|line| !line.is_empty()).collect();
    assert!(text.starts_with("format 2\ntitle Without "), "{text}");
    assert!(lines.len() <= 31, "{text}");
    for gone in 2..lines.len() - 1 {
        let shorter = [&lines[..gone], &lines[gone + 1..]].concat().join("\n");
        assert!(run(&shorter).is_err(), "`{}` is needless in\n{text}", lines[gone]);
    }
}

#[test]
fn every_safety_rule_has_a_minimal_counterexample_that_the_rule_prevents() {
    for &rule in Rule::VARIANTS.iter().filter(|rule| rule.guards() == Guards::Safety) {
        let Finding { scenario, symptom, .. } = find(without(rule));
        let text = scenario.to_string();
        let Symptom::Violation(check) = symptom else { panic!("{text}") };
        assert!(text.ends_with(&format!("expect violation {check}\n")), "{text}");
        assert_passes_and_is_minimal(&text);
        match replay_with_rules_on(&scenario) {
            Replay::SetupRefused(error) => {
                assert_eq!(
                    (rule, error),
                    (Rule::IntersectingQuorums, Error::NonIntersectingQuorums)
                );
            }
            Replay::Runs(mended) => {
                let world = run(&mended.scenario.to_string()).unwrap();
                assert!(world.observer().violations().is_empty(), "{text}");
                assert!(mended.differs_at.is_some_and(|step| step <= world.steps()), "{text}");
            }
        }
    }
}

#[test]
fn a_stall_is_played_out_and_the_rule_prevents_it() {
    for seed in [1, 2] {
        let finding = finish(&mut Search::with_rules(without(Rule::HelpStragglers), seed..=seed));
        let text = finding.scenario.to_string();
        let stalled = run(&text).unwrap();
        let (last_call, write) = stalled.catalog().calls().next_back().unwrap();
        assert!(matches!(write.state, CallState::Unknown | CallState::Unavailable), "{text}");

        // What leads to the stall is as short as it can be. The rest only shows it.
        let mut lines: Vec<_> = text.lines().collect();
        assert_eq!(lines.pop(), Some("expect stall"));
        lines.truncate(lines.iter().rposition(|line| line.starts_with("call ")).unwrap());
        lines.pop_if(|line| line.starts_with("run "));
        assert_passes_and_is_minimal(&format!("{}\nexpect stall", lines.join("\n")));

        let mended = mended(&finding.scenario);
        let replayed = mended.scenario.to_string();
        assert!(replayed.ends_with("expect progress\n"), "{replayed}");
        let end = run(&replayed).unwrap();
        assert!(matches!(end.catalog().call(last_call).state, CallState::Ok(_)), "{replayed}");
        assert!(helps_a_straggler(&event_at(&mended.scenario, mended.differs_at)), "{replayed}");
    }
}

#[test]
fn harm_is_preferred_to_the_warning_that_comes_first() {
    let finding = find(without(Rule::SyncVotes));
    let world = run(&finding.scenario.to_string()).unwrap();
    assert_eq!(world.observer().violations()[0].check(), Check::Learned);
    assert_eq!(finding.symptom, Symptom::Violation(Check::OneLog));
}

#[test]
fn a_rule_that_plays_no_part_is_switched_on_again() {
    let finding = find(without(Rule::AdoptVotes).without([Rule::RouteRetirement]));
    assert_eq!(finding.scenario.setup.rules, without(Rule::AdoptVotes));
}

#[test]
fn nothing_is_found_with_all_rules_on_or_with_one_off_that_is_safe_alone() {
    let harmless = Rule::VARIANTS.iter().filter(|rule| rule.guards() == Guards::SafeAlone);
    // Enough for all rules on to get to the long runs.
    for (rules, slices) in
        harmless.map(|&rule| (without(rule), 57)).chain([(Rules::default(), 190)])
    {
        let mut search = Search::with_rules(rules, 1..=1);
        for _ in 0..slices {
            assert!(
                search.work().is_none() && search.shrinking().is_none(),
                "{}",
                finish(&mut search).scenario
            );
        }
        let coverage = search.coverage();
        assert!(coverage.runs > 5000 && coverage.states > 2000, "{coverage}");
        assert!(coverage.depths.iter().all(|&depth| depth >= 2), "{coverage}");
        assert!(coverage.stall_probes > 0, "{coverage}");
    }
}

#[test]
fn exactly_the_rules_that_do_not_guard_safety_say_why() {
    for rule in Rule::VARIANTS {
        assert_eq!(rule.why_safe().is_some(), rule.guards() != Guards::Safety, "{rule}");
    }
}
