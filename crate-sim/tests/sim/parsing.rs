//! Reading scenarios as people type them, and telling them what is wrong.

use stopsign_sim::limits::{MAX_CUTS, MAX_SCENARIO_BYTES, MAX_VALUE_BYTES};
use stopsign_sim::scenario::{Problem, ProblemKind, Run, decode, parse};

use crate::play;

const CLEAN: &str = r#"nodes 1 2 3
latency 1ms..40ms
disable route-retirement
campaign 1
run 1.5s
call ann at 2 put colour "sky blue"
settle
partition 1 2 | 3
reconfigure 1 to 1 2 4 learners 3 mode rotating
propose 1 x
expect refused Log_Sealed
hold accept from 1 to 2 as stale
drop all promise_range
release stale
run 200ms
expect node 1 2 key colour "sky blue"
"#;

#[test]
fn files_as_people_type_them_run_as_the_clean_one_does() {
    let digest = play(CLEAN).digest();
    let habits: [&[(&str, &str)]; 18] = [
        &[("nodes", "\u{feff}nodes")],
        &[("\n", "\r\n")],
        &[("\n", "\r")],
        &[("\n", "  \n\n\t")],
        &[("\n", " # a \"remark\n")],
        &[("\n", "#\n")],
        &[(" to ", "\tto\u{a0} ")],
        &[("campaign", "CAMPAIGN"), ("accept", "Accept"), ("rotating", "Rotating"), ("ms", "MS")],
        &[("1 2 3", "n3,n1, N2"), ("1 2 4", "1 ,2 , 4"), ("at 2", "at n2")],
        &[("1 2 | 3", "1,2|3")],
        &[("1.5s", "1500 ms"), ("200ms", "0.20 s"), ("1ms..40ms", "1 ms .. 40 ms")],
        &[("\"sky blue\"", "“sky blue”")],
        &[("\"sky blue\"", "'sky blue'"), ("ann", "\"ann\"")],
        &[("Log_Sealed", ".Log_Sealed")],
        &[("Log_Sealed", "log-sealed"), ("promise_range", "promise-range"), ("e-r", "e_r")],
        &[("learners 3 mode rotating", "mode rotating learners 3")],
        &[("from 1 to 2", "to 2 from 1")],
        &[
            ("nodes", "format 1\ntitle № 1 # still the title\nnodes"),
            ("settle", "say it's #2\nsettle"),
        ],
    ];
    for habit in habits {
        let typed = habit.iter().fold(CLEAN.to_owned(), |text, (clean, typed)| {
            assert!(text.contains(clean), "{clean}");
            text.replace(clean, typed)
        });
        assert_eq!(play(&typed).digest(), digest, "{habit:?}");
    }
    assert_ne!(play(&CLEAN.replace("sky blue", "Sky blue")).digest(), digest);
}

#[track_caller]
fn problem_with(text: &str) -> Problem {
    let outcome = parse(text).and_then(Run::new).and_then(|mut run| run.finish(|_| {}));
    outcome.expect_err(text)
}

fn messages(texts: &[&str]) -> String {
    let message = |text: &&str| {
        let problem = problem_with(text);
        assert_eq!(problem.kind, ProblemKind::Unusable, "{text}");
        problem.render(text, "file") + "\n\n"
    };
    texts.iter().map(message).collect()
}

#[test]
fn a_misspelt_word_gets_a_suggestion() {
    insta::assert_snapshot!(messages(&[
        "settle\n  campain 1",
        "disable adopt-vote",
        "mode rotatin",
        "drop acept to 2",
        "drop all comit",
        "hold all as stale\ndeliver stael",
        "reconfigure 1 to 1 2 lerners 3",
        "crash 1 befor sync",
        "expect refused LogSealed",
        "expect node 1 seeled",
        "expect violation agrement",
    ]));
}

#[test]
fn a_malformed_statement_says_what_to_write() {
    insta::assert_snapshot!(messages(&[
        "format 2",
        "settle\nnodes 1 2",
        "seed 1\nseed 2",
        "nodes 1 2 2",
        "learners 3",
        "quorums read 1 write 1",
        "latency 40ms..1ms",
        "campaign",
        "campaign 65536",
        "run 5",
        "run 0.5ms",
        "propose 1 größe zwei",
        "propose 1 \"open",
        "call ann at 1 add visits 1.5",
        "partition 1 2 | 2 3",
        "isolate 4",
        "\x1b[32msettle",
    ]));
}

#[test]
fn an_action_that_makes_no_sense_says_why() {
    insta::assert_snapshot!(messages(&[
        "campaign 4",
        "crash 1\npropose 1 a",
        "restart 1",
        "call ann at 1 get k\ncall ann at 2 get k",
        "campaign 1\nhold prepare to 3\ndeliver accept",
        "campaign 1\nrelease prepare",
    ]));
}

#[test]
fn line_and_column_count_characters_whatever_ends_the_lines() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = format!("\u{feff}settle{ending}{ending}propose 1 größe zwei");
        let problem = problem_with(&text);
        assert_eq!(problem.line_and_column(&text), (3, 17), "{ending:?}");
        assert!(problem.render(&text, "file").contains("file:3:17"), "{ending:?}");
    }
}

#[test]
fn input_beyond_a_limit_is_refused_with_the_limit() {
    let blocks: String = (0..=MAX_CUTS).map(|slot| format!("block slot {slot}\n")).collect();
    let calls: String = (0..=256).map(|client| format!("call {client} at 1 get k\n")).collect();
    for (text, limit) in [
        ("#".repeat(MAX_SCENARIO_BYTES + 1), "4 MB"),
        (format!("propose 1 {}", "x".repeat(MAX_VALUE_BYTES + 1)), "256 bytes"),
        ("nodes 1 2 3 4 5 6 7 8 9 10".into(), "the limit is 9"),
        ("learners 4 5 6 7 8 9 10 11 12 13 14 15 16 17".into(), "the limit is 16"),
        ("reconfigure 1 to 4 5 6 7 8 9 learners 10 11 12 13 14 15 16 17".into(), "16 machines"),
        ("run 21601s".into(), "6 hours"),
        ("run 1s\nrun 21600s".into(), "6 hours"),
        ("tick 1 4000000000".into(), "432000"),
        ("configuration 4294967295\nreconfigure 1 to 1".into(), "4294967295"),
        (format!("campaign 1\n{}", "duplicate all\n".repeat(20)), "10000 envelopes"),
        (blocks, "256 blocks"),
        (calls, "256 calls"),
    ] {
        let Problem { kind, message, help, .. } = problem_with(&text);
        assert_eq!(kind, ProblemKind::Unusable, "{message}");
        assert!(message.contains(limit) || help.contains(limit), "{message}; {help}");
    }
}

#[test]
fn metadata_beyond_its_limit_is_the_protocols_to_refuse() {
    let reconfigure = |bytes| format!("reconfigure 1 to 1 metadata {}", "x".repeat(bytes));
    let (over, at) = (reconfigure(257), reconfigure(256));
    play(&format!(
        "nodes 1\ncampaign 1\n{over}\nexpect refused Metadata_Too_Large\n{at}\nexpect ok"
    ));
}

#[test]
fn bytes_that_are_not_utf8_are_refused_where_they_stand() {
    assert_eq!(decode(b"say gr\xf6\xdfe").unwrap_err().span, 6..6);
}
