//! Reading scenarios as people type them, and telling them what is wrong.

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
    let habits: [&[(&str, &str)]; 25] = [
        &[("nodes", "\u{feff}nodes")],
        &[("\n", "\r\n")],
        &[("\n", "\r")],
        &[("\n", "  \n\n\t")],
        &[("\n", " # a \"remark\n")],
        &[
            ("settle", "settle#later"),
            ("1.5s", "1.5s#"),
            ("1 x", "1 x# remark"),
            ("stale", "stale # 1"),
        ],
        &[(" to ", "\tto\u{a0} ")],
        &[("campaign", "CAMPAIGN"), ("accept", "Accept"), ("rotating", "Rotating"), ("ms", "MS")],
        &[("1 2 3", "n3,n1, N2"), ("1 2 4", "1 ,2 , 4"), ("at 2", "at n2")],
        &[("1 2 | 3", "1,2|3")],
        &[("1 2 3", "1，2、3")],
        &[("\n", "\u{200e}\n\u{200f}\u{2060}")],
        &[("campaign", "cam\u{ad}paign"), ("e-r", "e\u{2011}r"), ("1ms..40ms", "1ms–40ms")],
        &[("1.5s", "1.5 seconds"), ("200ms", "200 msec"), ("1ms..40ms", "1ms - 40ms")],
        &[("1.5s", "1s500ms")],
        &[("1.5s", "0.025min"), ("1ms..40ms", "1ms…40ms")],
        &[("\"sky blue\"", "«sky blue»"), ("ann", "「ann」")],
        &[("1.5s", "1500 ms"), ("200ms", "0.20 s"), ("1ms..40ms", "1 ms .. 40 ms")],
        &[("\"sky blue\"", "“sky blue”")],
        &[("\"sky blue\"", "'sky blue'"), ("ann", "\"ann\"")],
        &[("Log_Sealed", ".Log_Sealed")],
        &[("Log_Sealed", "log-sealed"), ("promise_range", "promise-range"), ("e-r", "e_r")],
        &[("learners 3 mode rotating", "mode rotating learners 3")],
        &[("from 1 to 2", "to 2 from 1")],
        &[
            ("nodes", "format 2\ntitle № 1 # still the title\nnodes"),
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
pub fn problem_with(text: &str) -> Problem {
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
        "call ann at 1 set k v",
        "wait 3s",
        "disable route",
    ]));
}

#[test]
fn a_malformed_statement_says_what_to_write() {
    insta::assert_snapshot!(messages(&[
        "format 3",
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
        "hold all to 4",
        "expect sent 0 accept from 4",
        "campaign 1\nhold all prepare as p\ndrop p number 2",
        "\x1b[32msettle",
        "settle // later",
        "propose 1 #fff",
        "reconfigure 1 2 3",
        "crash 1 2",
        "restart n1, n2",
        "```stopsign\nsettle\n```",
        "- campaign 1",
        "• campaign 1",
        "1. campaign 1",
        "12  settle",
        "nodes 5",
        "nodes 12",
        "propose 1 x#two words",
        "latency 1ms 40ms",
        "campaign 1\nhold all as caf\u{e9}\ndeliver cafe\u{301}",
    ]));
}

#[test]
fn an_action_that_makes_no_sense_says_why() {
    insta::assert_snapshot!(messages(&[
        "campaign 4",
        "nodes n3\ncampaign 1",
        "crash 1\npropose 1 a",
        "restart 1",
        "call ann at 1 get k\ncall ann at 2 get k",
        "campaign 1\nhold prepare to 3\ndeliver accept",
        "campaign 1\nrelease prepare",
    ]));
}

#[test]
fn a_miss_among_held_envelopes_says_that_it_looked_there() {
    let problem = problem_with("campaign 1\ndeliver prepare among held");
    assert!(problem.message.ends_with("no held envelope matches"), "{}", problem.message);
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
fn a_huge_line_is_shown_only_around_its_problem() {
    let (spaces, word) = (" ".repeat(100_000), "語".repeat(100_000));
    let text = format!("settle\n{spaces}{word} {word}");
    let rendered = problem_with(&text).render(&text, "file");
    assert!(rendered.contains("file:2:100001") && rendered.len() < 2000, "{rendered}");
}

#[test]
fn a_file_that_is_not_utf8_text_says_what_it_is() {
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let files: [(Vec<u8>, _, _); 7] = [
        (b"say gr\xf6\xdfe".into(), 6, "not UTF-8"),
        (utf16("\u{feff}語", u16::to_le_bytes), 0, "UTF-16"),
        (utf16("\u{feff}語", u16::to_be_bytes), 0, "UTF-16"),
        (utf16("settle", u16::to_le_bytes), 0, "UTF-16"),
        (utf16("settle", u16::to_be_bytes), 0, "UTF-16"),
        (b"\x1f\x8b\x08".into(), 0, "gzip"),
        (b"{\"format\":1}".into(), 0, "JSON"),
    ];
    for (bytes, place, cause) in files {
        let Problem { span, message, .. } = decode(&bytes).unwrap_err();
        assert!(span == (place..place) && message.contains(cause), "{span:?} {message}");
    }
}

#[test]
fn prose_loses_its_control_characters_as_it_is_read() {
    let scenario = parse("title a\x1b[2Jb\nsay c\u{202e}d\te").unwrap();
    assert_eq!(scenario.to_string(), "format 2\ntitle a\u{fffd}[2Jb\n\nsay c\u{fffd}d e\n");
}
