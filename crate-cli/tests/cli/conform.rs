use std::io::{self, BufRead, BufReader, Read};

use serde_json::{Value, json};
use stopsign_trace::{Input, MAX_LINE_BYTES, Reader, Replayer, Unplayable};

use crate::{Finished, ROOT, stopsign};

const TRACES: [&str; 3] = [
    "conformance/seed-0013-n1.jsonl.gz",
    "conformance/seed-0012-n3.jsonl.gz",
    "conformance/seed-0022-n5.jsonl.gz",
];

fn gzipped() -> Vec<u8> {
    std::fs::read(format!("{ROOT}/{}", TRACES[1])).unwrap()
}

/// The header and the first calls of the three-node trace.
fn opening(lines: usize) -> Vec<Value> {
    let bytes = gzipped();
    let text = stopsign_trace::decompressed(&bytes[..]).unwrap().lines().take(lines);
    text.map(|line| line.unwrap().parse().unwrap()).collect()
}

fn text_of(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// Its second call differs.
pub fn differing_trace() -> String {
    let mut lines = opening(4);
    lines[2]["state"]["frontier"] = json!(777);
    text_of(&lines)
}

fn conform(stdin: impl Into<Vec<u8>>) -> Finished {
    stopsign(&["conform", "-"], stdin)
}

#[track_caller]
fn assert_refused(stdin: impl Into<Vec<u8>>, position: &str, cause: &str) {
    let Finished { status, stdout, stderr } = conform(stdin);
    assert_eq!((status, stdout.as_str()), (2, ""), "{stderr}");
    assert!(
        stderr.starts_with(&format!("<stdin>:{position}")) && stderr.contains(cause),
        "{stderr}"
    );
}

#[test]
fn the_core_answers_as_the_recorded_traces_do() {
    let run = stopsign(&["conform", TRACES[0], TRACES[1], TRACES[2]], "");
    assert_eq!(run.stdout, TRACES.map(|trace| format!("{trace}: ok, 7000 calls\n")).concat());
    assert_eq!(run.status, 0);
}

#[test]
fn plain_text_may_have_a_byte_order_mark_crlf_and_blank_lines() {
    let run = conform(format!("\u{feff}{}", text_of(&opening(51)).replace('\n', "\r\n\r\n")));
    assert_eq!((run.status, run.stdout.as_str()), (0, "<stdin>: ok, 50 calls\n"));
}

#[test]
fn tampering_with_any_output_is_caught_at_its_call() {
    for (output, forged, path) in [
        ("status", json!("trimmed"), "status"),
        ("slots", json!([777]), "slots[0]"),
        ("writes", json!([{"type": "promise", "ballot": 777}]), "writes[0]"),
        ("released", json!([{"slot": 777, "value": 1}]), "released[0]"),
        ("requests", json!([{"peer": 1, "first": 777, "count": 1}]), "requests[0]"),
    ] {
        let mut lines = opening(60);
        lines[40][output] = forged;
        let Finished { status, stdout, .. } = conform(text_of(&lines));
        assert_eq!(status, 1);
        assert!(stdout.starts_with("<stdin>:41:1: Call 40 differs"), "{stdout}");
        assert!(stdout.contains(&format!("\n  {path}\n    expected  ")), "{stdout}");
    }
}

#[test]
fn a_difference_shows_expected_beside_actual() {
    let mut lines = opening(2);
    lines[1]["state"]["frontier"] = json!(777);
    let shown = conform(text_of(&lines)).stdout;
    assert!(shown.ends_with("\n  state.frontier\n    expected  777\n    actual    1\n"), "{shown}");
}

#[test]
fn the_order_of_messages_counts() {
    let mut lines = opening(200);
    let broadcast = lines.iter().position(|line| line["messages"].get(1).is_some()).unwrap();
    lines[broadcast]["messages"].as_array_mut().unwrap().swap(0, 1);
    let Finished { status, stdout, .. } = conform(text_of(&lines));
    assert_eq!(status, 1);
    assert!(stdout.contains(&format!("Call {broadcast} differs")), "{stdout}");
    assert!(stdout.contains("messages[0]"), "{stdout}");
}

#[test]
fn text_that_is_no_trace_is_refused_with_its_position() {
    let header = text_of(&opening(1));
    assert_refused("", "1:1:", "empty");
    assert_refused("{\"format\":2}", "1:1:", "format 2");
    assert_refused(format!("{header}\n{{\"é\": ?}}"), "3:7:", "expected value");
    assert_refused(format!("{header}{{\"node\":1}}"), "2:10:", "missing field `input`");
    assert_refused(b"\xff\xfe{\0", "1:1:", "not UTF-8");
    assert_refused(&gzipped()[..2000], "", "whole trace file");
}

#[test]
fn a_trace_with_no_calls_does_not_pass() {
    assert_refused(text_of(&opening(1)), "", "no calls");
}

#[test]
fn a_trace_that_contradicts_itself_is_refused() {
    let restore = json!({"type": "restore", "keep": 5, "append": [], "floor": 0});
    for (line, field, value, cause) in [
        (1, "window", json!(8), "window of 256"),
        (1, "members", json!([1, 1, 2]), "listed twice"),
        (1, "options", json!([]), "one entry for each member"),
        (2, "node", json!(777), "n777, which is not a member"),
        (2, "input", restore, "the journal has 0"),
    ] {
        let mut lines = opening(2);
        lines[line - 1][field] = value;
        assert_refused(text_of(&lines), &format!("{line}:1:"), cause);
    }
}

#[test]
fn an_overlong_line_is_refused_without_reading_it_all() {
    let mut line = io::repeat(b' ').take(4 * MAX_LINE_BYTES as u64);
    let error = stopsign_trace::conform(BufReader::new(&mut line)).unwrap_err();
    assert!(error.message.contains("longer than 4 MB"), "{error}");
    assert!(line.limit() > 2 * MAX_LINE_BYTES as u64);
}

#[test]
fn endless_blank_lines_are_refused() {
    let lines = io::repeat(b'\n').take(4 * MAX_LINE_BYTES as u64);
    let error = stopsign_trace::conform(BufReader::new(lines)).unwrap_err();
    assert!(error.message.contains("4 MB of blank lines"), "{error}");
}

#[test]
fn journals_cannot_grow_without_end() {
    let bytes = gzipped();
    let (header, mut reader) =
        Reader::open(stopsign_trace::decompressed(&bytes[..]).unwrap()).unwrap();
    let mut call = reader.next_call().unwrap().unwrap();
    let promise = serde_json::from_value(json!({"type": "promise", "ballot": 777})).unwrap();
    call.input = Input::Restore { keep: 0, append: vec![promise; 2_000_001], floor: 0 };
    assert_eq!(Replayer::new(&header).unwrap().apply(&call), Err(Unplayable::JournalsTooLong));
}

#[test]
fn a_missing_file_does_not_keep_the_others_from_being_replayed() {
    let run = stopsign(&["conform", "absent.jsonl", "conformance", "-"], text_of(&opening(2)));
    assert_eq!((run.status, run.stdout.as_str()), (2, "<stdin>: ok, 1 call\n"));
    assert!(run.stderr.starts_with("absent.jsonl: Cannot open"), "{}", run.stderr);
    assert!(run.stderr.contains("conformance: This is a folder"), "{}", run.stderr);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let mut lines = opening(2);
    lines[1]["input"]["type"] = json!("\u{1b}[2J\u{9b}\u{202e}");
    assert_refused(text_of(&lines), "2:", "\u{fffd}[2J\u{fffd}\u{fffd}");
}
