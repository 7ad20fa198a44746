//! A file is refused with its place, or it runs, prints and reads back.

use stopsign_sim::scenario::{Problem, decode, parse};
use stopsign_words::lesson::Lesson;
use stopsign_words::narrate::describe_event;

use super::{assert_harmless, record};

pub fn check(bytes: &[u8]) {
    if let Err(problem) = decode(bytes).and_then(check_text) {
        check_problem(&problem, &String::from_utf8_lossy(bytes));
    }
}

fn check_text(text: &str) -> Result<(), Problem> {
    let scenario = parse(text)?;
    let printed = scenario.to_string();
    let read =
        parse(&printed).unwrap_or_else(|problem| panic!("{}", problem.render(&printed, "printed")));
    assert_eq!(read.setup, scenario.setup);
    assert_eq!(Vec::from_iter(read.statements()), Vec::from_iter(scenario.statements()));

    let Some(history) = record(text)? else { return Ok(()) };
    assert_harmless(describe_event(history.end()));
    for beat in Lesson::of(&history).beats {
        assert!(beat.first_step <= beat.last_step && beat.last_step <= history.steps());
    }
    history.failure().cloned().map_or(Ok(()), Err)
}

fn check_problem(problem: &Problem, text: &str) {
    assert!(text.get(problem.span.clone()).is_some(), "{problem:?}");
    assert!(!problem.message.is_empty() && !problem.help.is_empty(), "{problem:?}");
    assert_harmless(&problem.message);
    assert_harmless(&problem.help);
    let (line, column) = problem.line_and_column(text);
    let rendered = problem.render(text, "file");
    assert!(rendered.contains(&format!("file:{line}:{column}")), "{line}:{column}\n{rendered}");
    assert_harmless(rendered);
}
