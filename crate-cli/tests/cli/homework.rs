//! `assign`, `grade`, links as input, and the bank of exercises.

use std::fs;

use serde_json::Value;
use stopsign_app::link;

use crate::{Finished, ROOT, stopsign};

const LESSON: &str = "\
title Homework 1 # of 4
nodes 1 2 3 # secret note
campaign 1
settle
say n1 leads.
expect node 1 leader
ask Is one vote enough?
wrong Yes | Two of three are needed.
right No | It takes a quorum.
challenge Get x applied.
hint Propose it.
point envelope commit
allow propose deliver, settle duplicate step
goal log 1 x
goal at most 30 actions
# Just propose it at the leader.
propose 1 x
deliver accept to 2
deliver accepted
";
const SOLUTION: &str = "propose 1 x\nsettle\n";

fn assigned(lesson: &str, options: &[&str]) -> String {
    let finished = stopsign(&[&["assign", "-"], options].concat(), lesson);
    assert_eq!((finished.status, &*finished.stderr), (0, ""));
    finished.stdout
}

fn link_of(text: &str) -> String {
    stopsign(&["link", "-"], text).stdout.trim_end().into()
}

/// The hand-ins are files in a fresh folder.
fn grade(lesson: &str, hand_ins: &[(String, Vec<u8>)], options: &[&str]) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("lesson"), lesson).unwrap();
    hand_ins.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let mut command = assert_cmd::Command::new(crate::STOPSIGN);
    command.current_dir(&folder).args(["grade", "lesson"]).args(options).arg("--");
    let output = command.args(hand_ins.iter().map(|(name, _)| name)).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished {
        status: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

fn marks<T: Into<Vec<u8>>>(lesson: &str, hand_ins: impl IntoIterator<Item = T>) -> Vec<Value> {
    let named = |(index, bytes): (usize, T)| (format!("s{index}.txt"), bytes.into());
    let hand_ins: Vec<_> = hand_ins.into_iter().enumerate().map(named).collect();
    let finished = grade(lesson, &hand_ins, &["--json"]);
    let rows: Vec<Value> =
        finished.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(rows.len(), hand_ins.len(), "{}", finished.stderr);
    assert_eq!(finished.status, i32::from(rows.iter().any(|row| row["passed"] == false)));
    rows
}

#[test]
fn the_copy_gives_nothing_away_and_is_a_valid_scenario() {
    let copy = assigned(LESSON, &[]);
    assert!(
        copy.starts_with("format 2\nhomework\ntitle Homework 1 # of 4\nnodes 1 2 3\ncampaign 1\n")
    );
    assert!(copy.contains("option Yes\noption No\n") && copy.contains("hint Propose it."));
    for secret in
        ["secret", "right", "wrong", "quorum", "expect", "propose 1", "accept", "commit", "Just"]
    {
        assert!(!copy.contains(secret), "{secret} in\n{copy}");
    }
    assert_eq!(stopsign(&["run", "-"], &*copy).status, 0);
    assert_eq!(assigned(&copy, &[]), copy);
    let link = assigned(LESSON, &["--link", "--base", "https://example.org/"]);
    let work = link::from_fragment(link.strip_prefix("https://example.org/#").unwrap());
    assert_eq!(work.unwrap().unwrap().text(), copy);
    assert!(assigned(&format!("format 1\n{LESSON}"), &[]).starts_with("format 1\n"));
}

#[test]
fn a_lesson_that_is_no_homework_is_refused() {
    for (lesson, reason) in [
        ("campaign 1", "asks nothing"),
        ("challenge a\ngoal log 1 x\nrecording", "a recording has no answers"),
        ("challenge a\ngoal log 1 x\ncrash 1", "after the solution"),
        ("challenge a\ngoal safe", "met before"),
    ] {
        for command in [&["assign", "-"][..], &["grade", "-", "README.md"]] {
            let finished = stopsign(command, lesson);
            assert_eq!((finished.status, &*finished.stdout), (2, ""));
            assert!(finished.stderr.contains(reason), "{}", finished.stderr);
        }
    }
}

#[test]
fn a_right_attempt_passes_however_it_is_sent() {
    let copy = assigned(LESSON, &[]);
    let right = format!("{copy}{SOLUTION}answer 1 b\n");
    let link = link_of(&right);
    let wrapped = |gap: &str| {
        Vec::from_iter(link.as_bytes().chunks(60).map(String::from_utf8_lossy)).join(gap)
    };
    let utf16 = [0xfeff].into_iter().chain(right.encode_utf16()).flat_map(u16::to_le_bytes);
    let texts = [
        right.clone(),
        format!("\u{feff}{}", right.replace('\n', "\r\n")),
        right.replace(' ', " \u{a0}\t").replace('\n', "  \n\n   "),
        right.replace("campaign 1", "CAMPAIGN n1 # see\n# https://example.org/#run1.x.y"),
        right.replace("Homework 1", "Ann's").replace("nodes 1 2 3\n", ""),
        format!("{right}goal safe\nexpect log 1 y\nsay Done.\nchallenge Another.\n"),
        format!("campaign 1\nsettle\n{SOLUTION}answer 1 1\nanswer 1 2"),
        format!("{link}\r\n"),
        link.split_once('#').unwrap().1.into(),
        format!("[InternetShortcut]\r\nURL={link}\r\n"),
        format!("Hello,\n\nhere it is: <{}>.\nRegards", wrapped("\r\n")),
        format!("> {}\n> Thanks", wrapped("\n> ")),
        format!("{}\nThanks", wrapped("=\r\n")),
        format!(
            "You wrote:\n> {}\nMine: {}",
            assigned(LESSON, &["--link"]),
            link.replace('#', "%23")
        ),
    ];
    let others = [utf16.collect(), [right.as_bytes(), b"# Jos\xe9"].concat()];
    for row in marks(LESSON, texts.map(String::into_bytes).into_iter().chain(others)) {
        assert_eq!((&row["passed"], &row["rightAnswers"]), (&true.into(), &1.into()), "{row}");
        assert_eq!(stopsign(&["run", row["link"].as_str().unwrap()], "").status, 0, "{row}");
    }
}

#[test]
fn nothing_but_a_right_attempt_passes_and_each_failure_has_its_reason() {
    let copy = assigned(LESSON, &[]);
    let right = format!("{copy}{SOLUTION}");
    let cases = [
        (copy.clone(), "nothing is attempted: the goal is `log 1 x`"),
        (format!("{copy}propose 1 y\nsettle"), "the log has `y` in slot 1"),
        (copy.replace("goal log 1 x", "goal node 1 leader"), "nothing is attempted"),
        (right.replace("nodes 1 2 3", "nodes n1"), "the set-up is changed: it has `nodes n1`"),
        (format!("disable adopt-votes\n{right}"), "it has `disable adopt-votes`"),
        (right.replace("format 2", "format 1"), "it has `format 1`"),
        (
            right.replace("campaign 1", "campaign 2"),
            "line 5: the given steps are changed: `campaign 2`",
        ),
        (right.replacen("settle\n", "", 1), "`settle` is missing"),
        (copy.replace("say n1 leads.", SOLUTION), "`propose 1 x` is added to them"),
        (format!("{right}crash 3").replace("allow ", "allow crash "), "`crash` is not allowed"),
        (right.clone() + &"settle\n".repeat(29), "it took 31 actions, and may take 30"),
        (format!("{copy}deliver accept"), "`deliver accept` cannot be done"),
        (format!("{copy}propose 1 y\n{}", "duplicate all\n".repeat(20)), "envelopes are in flight"),
        (format!("{copy}run 6h"), "too long to grade"),
        (copy.clone() + &"settle\n".repeat(6000), "5000 actions at most"),
        (format!("{copy}propos 1 x"), "cannot be read: line 22: expected a statement"),
        (format!("{right}recording\n"), "a recording of another node"),
        (String::new(), "cannot be read: the file has no statements"),
        ("%PDF-1.7\0".into(), "not plain text"),
        (link_of(&right)[..80].into(), "damaged or cut off"),
    ];
    let rows = marks(LESSON, cases.iter().map(|(text, _)| text.clone()).chain([right]));
    for (row, (_, reason)) in rows.iter().zip(&cases) {
        assert!(
            row["passed"] == false && row["reason"].as_str().unwrap().contains(reason),
            "{row}"
        );
    }
    assert_eq!(rows[cases.len()]["passed"], true);
    for unplayable in &rows[11..15] {
        let replay = stopsign(&["link", unplayable["link"].as_str().unwrap()], "");
        assert_eq!(replay.status, 0, "{}", replay.stderr);
    }
    let missing = stopsign(&["grade", "-", "missing.txt", "docs", "--json"], LESSON);
    assert_eq!((missing.status, missing.stdout.matches("cannot be read").count()), (1, 2));
}

#[test]
fn a_quiz_is_passed_by_its_answers() {
    let quiz = "ask a\nright b | c\nwrong d | e\nask f\nwrong g | h\nright i | j";
    let copy = assigned(quiz, &[]);
    let answers = ["answer 1 1\nanswer 2 2", "answer 1 1\nanswer 2 9", "answer 2 2", ""];
    let rows = marks(quiz, answers.map(|answers| copy.clone() + answers));
    let summary = rows
        .iter()
        .map(|row| format!("{} {} {}", row["passed"], row["rightAnswers"], row["answers"]));
    assert!(summary.eq([
        "true 2 [1,2]",
        "false 1 [1,9]",
        "false 1 [null,2]",
        "false 0 [null,null]"
    ]));
    assert_eq!(stopsign(&["grade", "-", "README.md"], copy).status, 2);
}

#[test]
fn the_table_and_the_spreadsheet_have_a_row_for_each() {
    let right = assigned(LESSON, &[]) + SOLUTION + "answer 1 1";
    let names = ["=1+1", "-2,\"x\"", "0012", "01-ann.txt"];
    let hand_ins = names.map(|name| (name.to_owned(), right.clone().into_bytes()));
    let csv = grade(LESSON, &hand_ins, &["--csv"]).stdout;
    let rows: Vec<_> =
        csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap).collect();
    assert!(rows.iter().map(|row| &row[0]).eq(["'=1+1", "'-2,\"x\"", "'0012", "01-ann.txt"]));
    assert!(rows[0].iter().skip(1).take(5).eq(["true", "every goal is met", "0", "1", "Q1=1"]));
    let table = grade(LESSON, &hand_ins, &[]).stdout;
    assert!(table.contains("\n0012        passed  0 of 1    every goal is met\n"), "{table}");
    assert!(
        table.contains("\n0012        http://") && table.ends_with("4 of 4 hand-ins passed.\n")
    );
}

#[test]
fn every_command_that_takes_a_scenario_takes_a_link() {
    let broken =
        "disable unique-ballots\ncampaign 1\ncampaign 2\nsettle\npropose 2 y\npropose 1 x\nsettle";
    let fork = fs::read_to_string(format!("{ROOT}/exercises/05-a-tie.scenario")).unwrap();
    for (command, text) in [
        (&["run", "--trace"][..], LESSON),
        (&["link"], LESSON),
        (&["render"], LESSON),
        (&["assign"], LESSON),
        (&["shrink"], &fork),
        (&["search", "--threads", "1"], broken.split("campaign 2").next().unwrap()),
    ] {
        let link = link_of(text);
        let output = |source, stdin: &str| {
            let finished = stopsign(&[command, &[source]].concat(), stdin);
            assert!(finished.status < 2, "{command:?}: {}", finished.stderr);
            finished.stdout.replace(&format!("<link {}>", &link[link.len() - 8..]), "<stdin>")
        };
        let of_text = output("-", text);
        assert_eq!(
            (output(&link, ""), output("-", &link)),
            (of_text.clone(), of_text),
            "{command:?}"
        );
    }
    let lesson = stopsign(&["run", "http://127.0.0.1:8080/#lesson=quorums"], "");
    assert!(lesson.status == 2 && lesson.stderr.contains("holds no run"), "{}", lesson.stderr);
}

#[test]
fn each_exercise_is_passed_by_its_solution_and_not_by_doing_nothing() {
    let guide = fs::read_to_string(format!("{ROOT}/docs/teaching.md")).unwrap();
    let files: Vec<_> =
        fs::read_dir(format!("{ROOT}/exercises")).unwrap().map(Result::unwrap).collect();
    assert!(files.len() >= 12);
    for file in files {
        let (name, lesson) =
            (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap());
        assert!(guide.contains(&name), "the guide lacks {name}");
        let scenario = stopsign_scenario::parse(&lesson).unwrap();
        let solution = scenario.statements().skip(scenario.lines_that_set_challenge().unwrap());
        let solution: String = solution.map(|statement| format!("{statement}\n")).collect();
        let copy = assigned(&lesson, &[]);
        let attempts = [&solution, "", "settle\n", "run 5s\n"];
        let rows = marks(&lesson, attempts.map(|attempt| copy.clone() + attempt));
        assert!(
            rows.iter().map(|row| &row["passed"]).eq(&[true, false, false, false]),
            "{name}: {rows:?}"
        );
    }
}

#[test]
fn the_given_lines_may_name_what_only_the_solution_brings_in() {
    let solution = "reconfigure 1 to 1 2 4\nrun 1s\npropose 1 y\nsettle\n";
    for (given, goal) in [
        ("", "chosen 2 y in configuration 2"),
        ("latency 20ms to 4", "log 2 y"),
        ("block nack configuration 2", "log 2 y"),
    ] {
        let lesson = format!("campaign 1\nsettle\n{given}\nchallenge a\ngoal {goal}\n{solution}");
        let copy = assigned(&lesson, &[]);
        assert_eq!(stopsign(&["run", "-"], &*copy).status, 0, "{copy}");
        let hand_ins = [solution, "crash 3", &format!("block to 9\n{solution}")];
        let rows = marks(&lesson, hand_ins.map(|actions| format!("{copy}{actions}")));
        let reason = |row: usize| rows[row]["reason"].as_str().unwrap();
        assert_eq!(reason(0), "every goal is met");
        assert!(reason(1).contains("after the attempt"), "{}", reason(1));
        assert!(reason(2).ends_with("there is no machine n9"), "{}", reason(2));
    }
}

#[test]
fn an_attempt_may_begin_with_a_condition_where_no_step_is_given() {
    let lesson = "challenge a\ngoal node 2 leader\nlatency 20ms\ncampaign 2\nsettle\n";
    let copy = assigned(lesson, &[]);
    assert!(copy.starts_with("format 2\nhomework\nlatency 20ms\n"), "{copy}");
    let first_lines = ["timeout 1h", "latency 5ms", "disable adopt-votes"];
    let rows = marks(lesson, first_lines.map(|line| format!("{copy}{line}\ncampaign 2\nrun 1s")));
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["passed"])), [true, true, false]);
}
