//! A run is never `ok` unless what it claims was checked, and is so.

use stopsign_scenario::history::History;
use stopsign_sim::scenario::ProblemKind::{Failed, Inconclusive, Unusable};
use stopsign_sim::scenario::{ProblemKind, Statement, parse, with_format_line};
use stopsign_world::action::Action;
use stopsign_world::check::Check;

use crate::parsing::problem_with;
use crate::play;

const ELECTED: &str = "campaign 1\nsettle\n";
const HANDED_OVER: &str =
    "campaign 1\nsettle\nreconfigure 1 to 1 2 3\nsettle\ncampaign 1\nsettle\n";

/// It is refused for its cause, and still shown to its last line.
#[track_caller]
fn assert_shown_but_refused(text: &str, kind: ProblemKind, cause: &str) {
    let text = format!("{text}\nrun 1s\n");
    let problem = problem_with(&text);
    assert!(problem.kind == kind && problem.message.contains(cause), "{text}\n{problem:?}");
    let history = History::of(&text).unwrap();
    assert_eq!(history.failure(), Some(&problem), "{text}");
    assert_eq!(history.line_of(history.steps()), Some(history.scenario().lines.len() - 1));
    // Going on by hand mends nothing in the text, but a branch from before the line may lack it.
    if kind != Inconclusive && !cause.ends_with("is violated") {
        let mut longer = history.cut_at(history.steps() - 1);
        longer.push(Statement::Act(Action::Heal)).unwrap();
        let moved = problem_with(&with_format_line(&text));
        assert_eq!(longer.failure(), Some(&moved), "{text}");
        let start = history.cut_at(0);
        assert_eq!(start.failure(), History::of(&start.text()).unwrap().failure(), "{text}");
    }
}

#[test]
fn chosen_asks_every_configuration_unless_it_names_one() {
    let run = format!("{HANDED_OVER}propose 1 x\nsettle\n");
    play(&format!(
        "{run}expect chosen 1 stop\nexpect chosen 2 x\nexpect chosen 2 nothing in configuration 1"
    ));
    let cause = "configuration 2 has chosen `x`";
    assert_shown_but_refused(&format!("{run}expect chosen 2 nothing"), Failed, cause);
}

#[test]
fn a_machine_or_configuration_that_the_run_never_has_is_refused() {
    for line in ["isolate 33", "block from 33", "drop all to 33", "expect sent 0 accept to 33"] {
        assert_shown_but_refused(&format!("chaos 1s\n{line}"), Unusable, "no machine n33");
    }
    let lines =
        ["expect chosen 1 nothing in", "expect sent 0", "expect rejected 0", "block", "drop all"];
    for line in lines {
        let text = format!("{ELECTED}{line} configuration 99");
        assert_shown_but_refused(&text, Unusable, "no configuration 99");
    }
    play("reconfigure 2 to 1 2\nexpect refused Not_Leader\nexpect sent 0 configuration 2");
    play(&format!("block nack configuration 2\n{HANDED_OVER}"));
}

#[test]
fn a_lone_number_of_nodes_is_ambiguous_and_is_never_written() {
    assert_shown_but_refused("nodes 5", Unusable, "ambiguous");
    assert_eq!(play("nodes 1").machines().len(), 1);
    assert_eq!(parse("nodes N5").unwrap().to_string(), "format 2\nnodes n5\n");
}

#[test]
fn an_outcome_is_that_of_the_last_action_that_can_be_refused() {
    for after in ["settle", "run 1s", "heal", "crash 3"] {
        play(&format!("{ELECTED}propose 1 x\n{after}\nexpect ok"));
        play(&format!("{ELECTED}propose 2 x\n{after}\nexpect refused Not_Leader"));
        let refused = format!("{ELECTED}propose 2 x\n{after}\nexpect ok");
        assert_shown_but_refused(&refused, Failed, "Not_Leader");
        assert_shown_but_refused(&format!("{after}\nexpect ok"), Unusable, "follows no action");
    }
    play(&format!("{ELECTED}call ann at 2 get k\nexpect ok\nsettle\nexpect ok"));
    assert_shown_but_refused(
        "crash 2\ncall ann at 2 get k\nsettle\nexpect ok",
        Failed,
        "unavailable",
    );
}

#[test]
fn a_proposal_at_a_deposed_leaders_floor_violates_nothing() {
    let deposed = format!(
        "format 1\n{ELECTED}campaign 2\ndrop all to 1\nsettle\npropose 2 x\ndrop all to 1\nsettle\ntrim 1\n"
    );
    for proposal in ["propose 1 y", "reconfigure 1 to 1 2"] {
        let history = History::of(&format!("{deposed}{proposal}\nexpect safe")).unwrap();
        assert_eq!(history.failure(), None, "{proposal}");
        assert_eq!(history.end().refusal(), Some(stopsign_core::Error::WindowOverrun.into()));
    }
}

#[test]
fn a_short_deadline_is_no_stall() {
    play(&format!("deadline 15ms\n{ELECTED}expect progress"));
    play(&format!("deadline 15ms\n{ELECTED}crash 2\ncrash 3\nexpect stall"));
    assert_shown_but_refused(&format!("deadline 15ms\n{ELECTED}expect stall"), Failed, "succeeds");
}

#[test]
fn a_hash_inside_a_value_is_part_of_it() {
    let run = format!("{ELECTED}propose 1 issue#1\npropose 1 C#\npropose 1 stop#1\nsettle\n");
    play(&format!("{run}expect log 1 \"issue#1\"\nexpect log 2 \"C#\" # C\nexpect log 3 stop#1"));
    assert_eq!(problem_with(&format!("{run}expect log 1 issue#2")).kind, Failed);
    assert_shown_but_refused("propose 1 x#two words", Unusable, "`words`");
}

#[test]
fn an_expected_violation_excuses_no_later_one_of_another_check() {
    let run = format!(
        "disable adopt-votes\ndisable deduplicate\n{ELECTED}call ann at 2 add k 1\n\
         duplicate forward to 1\nsettle\nexpect violation once\nblock accepted\npropose 1 x\n\
         settle\ncampaign 2\nsettle\nheal\npropose 2 y\nrun 2s\n"
    );
    assert_shown_but_refused(&run, Failed, "`agreement` is violated");
    play(&format!("{run}expect violation agreement"));
}

/// Each of `writes` is left open at a machine that is cut off, and n1 then reads a stale `old`.
fn stale_read_among(earlier: &str, writes: impl Iterator<Item = String>) -> String {
    let open = writes.enumerate().map(|(client, write)| format!("call w{client} at 3 {write}\n"));
    format!(
        "disable reads-through-log\n{ELECTED}{earlier}call bob at 1 put z 1\nsettle\nisolate 3\n{}\
         heal\npartition 1 | 2 3\nblock forward\ncampaign 2\nsettle\ncall bob at 2 put z 2\nsettle\n\
         call ann at 1 get z\nexpect call ann ok 1\n",
        String::from_iter(open)
    )
}

#[test]
fn a_stale_read_is_caught_among_pending_writes_and_after_a_long_history() {
    let puts = |count| (10..10 + count).map(|value| format!("put z {value}"));
    let legal_stale_reads = "call a at 1 add y 1\ndeliver all accept\ndeliver accepted\n\
         call b at 1 get y\nsettle\ncall c at 2 get y\n"
        .repeat(500);
    for text in [stale_read_among("", puts(200)), stale_read_among(&legal_stale_reads, puts(3))] {
        let world = play(&format!("{text}expect violation linearizable"));
        assert_eq!(world.observer().violations()[0].step, world.steps());
    }
}

#[test]
fn what_cannot_be_decided_is_inconclusive_and_passes_nowhere() {
    // Whether some of these make up 1 − 2 is a subset sum, and its answer hides in their parity.
    let amount = |index: i64| 2 * (index.pow(7) % 1_000_000_007 - 500_000_000);
    let text = stale_read_among("", (20..80).map(|index| format!("add z {}", amount(index))));
    assert_shown_but_refused(&text, Inconclusive, "`linearizable` is inconclusive");
    assert_eq!(problem_with(&format!("{text}expect safe")).kind, Inconclusive);
    assert_eq!(problem_with(&format!("{text}expect violation linearizable")).kind, Failed);
    let history = History::of(&text).unwrap();
    let observer = history.end().observer();
    assert!(!observer.all_hold() && observer.violations().is_empty());
    assert_eq!(observer.inconclusive().next().unwrap().0, Check::Linearizable);
}

#[test]
fn an_accent_that_is_composed_in_one_place_only_is_named_as_the_cause() {
    for (composed, decomposed) in
        [("caf\u{e9}", "cafe\u{301}"), ("\u{d55c}", "\u{1112}\u{1161}\u{11ab}")]
    {
        let text = format!("{ELECTED}propose 1 {composed}\nsettle\nexpect log 1 {decomposed}");
        assert!(problem_with(&text).help.contains("decomposed"), "{text}");
    }
    let other_word = format!("{ELECTED}propose 1 caf\u{e9}\nsettle\nexpect log 1 caf\u{e8}");
    assert!(!problem_with(&other_word).help.contains("decomposed"));
}

#[test]
fn written_text_gets_one_format_line() {
    assert_eq!(with_format_line("\u{feff}settle\r\n"), "format 2\r\nsettle\r\n");
    assert_eq!(with_format_line("# mine\nFORMAT 1\nsettle"), "# mine\nFORMAT 1\nsettle");
}
