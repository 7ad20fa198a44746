use stopsign_scenario::parse;
use stopsign_search::{NotShrunk, Search, Shrunk, Symptom, shrink};
use stopsign_world::check::Check;

use crate::{finish, run};

/// The result, which passes and has only plain statements.
fn shrunk(text: &str) -> (String, Shrunk) {
    let shrunk =
        shrink(&parse(text).unwrap(), |_| {}).unwrap_or_else(|why| panic!("{why}\n{text}"));
    let result = shrunk.finding.scenario.to_string();
    run(&result).unwrap_or_else(|problem| panic!("{}\n{result}", problem.message));
    for generator in ["chaos ", "loss ", "clients "] {
        assert!(!result.lines().any(|line| line.starts_with(generator)), "{result}");
    }
    (result, shrunk)
}

/// The text on the first seed that violates a check, and that check.
fn failing(text: &str) -> (String, Check) {
    let violation = |seed| {
        let text = format!("{}\n", text.replace("SEED", &format!("seed {seed}")));
        let world = run(&format!("{text}expect violation")).ok()?;
        Some((text, world.observer().violations()[0].check()))
    };
    (1..=40).find_map(violation).expect("some seed fails")
}

#[test]
fn chaos_becomes_a_few_statements_that_violate_the_same_check() {
    for (format, rule) in [(2, "deduplicate"), (2, "state-transfer"), (1, "adopt-votes")] {
        let (text, check) = failing(&format!(
            "format {format}\nSEED\nlatency 1ms..40ms\ndisable {rule}\nchaos 10s"
        ));
        let (result, Shrunk { finding, .. }) = shrunk(&text);
        assert_eq!(finding.symptom, Symptom::Violation(check));
        assert!(result.starts_with(&format!("format {format}\n")), "{result}");
        assert!(result.ends_with(&format!("expect violation {check}\n")), "{result}");
        assert!(finding.scenario.lines.len() <= 25, "{result}");
    }
}

#[test]
fn clients_and_loss_become_calls_and_drops() {
    let (text, _) =
        failing("SEED\ndisable deduplicate\nloss 20%\nclients at 1 2 3 every 70ms\nrun 10s");
    let (result, Shrunk { is_detour, .. }) = shrunk(&text);
    assert!(!is_detour && result.contains("\ncall "), "{result}");
}

#[test]
fn the_check_that_the_run_expects_is_the_one_that_is_kept() {
    let run = "disable adopt-votes\ncampaign 1\nsettle\npropose 1 x\ndeliver accept to 2\ndrop all\n\
               isolate 1\ncampaign 3\nsettle\ntrim 2\npropose 3 y\nsettle\nheal\nrun 1s\n";
    let (result, _) = shrunk(&format!("{run}expect violation agreement"));
    assert!(
        result.ends_with("expect violation agreement\n") && !result.contains("trim"),
        "{result}"
    );
}

#[test]
fn a_stall_stays_one_that_leaves_a_quorum() {
    let (result, Shrunk { finding, .. }) = shrunk(
        "format 1\ncrash 3\ncrash 2\nrun 1s\nrestart 2\nlatency 2s\nrun 1s\nexpect progress",
    );
    assert_eq!(finding.symptom, Symptom::Stall);
    assert!(result.contains("latency 2s") && !result.contains("crash"), "{result}");
    assert!(result.ends_with("expect stall\n"), "{result}");
}

#[test]
fn chaos_that_ends_in_a_stall_becomes_a_few_statements() {
    let setup = "nodes 1 2 3 4 5\nseed 9102\nlatency 1ms..40ms\ndisable help-stragglers";
    let (result, Shrunk { finding, .. }) = shrunk(&format!("{setup}\nchaos 60s\nexpect progress"));
    assert!(finding.symptom == Symptom::Stall && finding.scenario.lines.len() <= 25, "{result}");
}

#[test]
fn a_lost_quorum_is_not_called_a_stall_for_good() {
    let (result, Shrunk { finding, .. }) = shrunk("run 2s\ncrash 1\npropose 2 x\nrun 1s\ncrash 2");
    assert_eq!((finding.symptom, finding.scenario.lines.len()), (Symptom::Outage, 3), "{result}");
}

#[test]
fn a_flood_is_cut_short_and_counted() {
    // Each copy of the `prepare` is answered with two votes and a range.
    let votes = "campaign 1\nsettle\npropose 1 x\npropose 1 y\ndeliver all accept\ndrop all\n";
    let copies = "duplicate all\n".repeat(12);
    let (result, Shrunk { finding, .. }) = shrunk(&format!("{votes}campaign 3\n{copies}settle"));
    assert_eq!(finding.symptom, Symptom::Endless, "{result}");
    assert!(result.contains("\nexpect sent at least "), "{result}");
}

#[test]
fn a_sound_run_and_one_that_cannot_be_played_are_not_shrunk() {
    let reason = |text| shrink(&parse(text).unwrap(), |_| {}).unwrap_err();
    assert!(matches!(reason("chaos 2s"), NotShrunk::NothingWrong));
    let text = "campaign 1\ndeliver commit";
    let NotShrunk::Unusable(problem) = reason(text) else { panic!("it makes no sense") };
    assert_eq!(problem.line_and_column(text).0, 2);
}

#[test]
fn a_search_hands_back_no_chaos() {
    let (text, _) = failing("SEED\ndisable reads-through-log\nchaos 5s");
    let mut search = Search::from_scenario(&parse(&text).unwrap(), 1..=1).unwrap();
    let found = finish(&mut search).scenario.to_string();
    assert!(!found.contains("chaos") && run(&found).is_ok(), "{found}");
}

#[test]
fn a_machine_that_is_shrunk_away_takes_its_name_along() {
    let names: String = (1..=5).map(|id| format!("name {id} Town{id}\n")).collect();
    let (text, _) =
        failing(&format!("SEED\nnodes 1 2 3 4 5\n{names}disable deduplicate\nchaos 10s"));
    let (result, Shrunk { finding, .. }) = shrunk(&text);
    let named = Vec::from_iter(finding.scenario.setup.names.all().iter().map(|&(id, _)| id));
    let end = run(&result).unwrap();
    assert!((1..5).contains(&named.len()), "{result}");
    assert!(named.iter().all(|&id| end.machine(id).is_some()), "{result}");
}
