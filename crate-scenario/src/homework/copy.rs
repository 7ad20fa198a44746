//! The texts that pass between a lecturer and the students.

use std::fmt::Write;

use stopsign_world::text::LINE_BREAKS;

use crate::cursor::lines;
use crate::format_line::with_format_line;
use crate::parse::parse;
use crate::problem::Problem;
use crate::statement::{Cue, Statement};

/// The lesson with no solution and no marked answer. Comments and expectations go too, since they
/// tell what is going to happen. The other lines stay as they were written, with the set-up first.
pub fn students_copy(text: &str) -> Result<String, Problem> {
    let scenario = parse(text)?;
    let (challenge, asks) = (scenario.challenge_line(), scenario.questions().len());
    if challenge.is_none() && asks == 0 {
        let help = "add an `ask` or a `challenge`";
        return Err(Problem::unusable(0..0, "this asks nothing of a student", help));
    }
    if scenario.setup.guest.is_some() {
        let message = "a recording has no answers to what a student may do";
        return Err(Problem::unusable(
            0..0,
            message,
            "remove it, to set this on Stopsign's own node",
        ));
    }
    let mut statements = scenario.lines.iter().enumerate().peekable();
    let mut copy =
        format!("format {}\nhomework\n{}", scenario.setup.rules.format(), scenario.setup.names);
    let mut steps = String::new();
    for mut cursor in lines(text) {
        let start = cursor.offset();
        let Some((index, line)) = statements.next_if(|(_, line)| line.span.start == start) else {
            let setting = match cursor.clone().accept("title") {
                true => cursor.rest,
                false => cursor.rest.split('#').next().unwrap_or_default(),
            };
            if !["format", "homework", "name"].iter().any(|keyword| cursor.accept(keyword)) {
                copy = copy + setting.trim_end() + "\n";
            }
            continue;
        };
        let is_in_challenge = challenge.is_some_and(|challenge| index > challenge);
        match &line.statement {
            Statement::Act(_) | Statement::Cue(Cue::Point(_)) if is_in_challenge => {}
            Statement::Expect(_) | Statement::Cue(Cue::Attempt | Cue::Picked { .. }) => {}
            Statement::Cue(Cue::Answer(answer)) => {
                _ = writeln!(steps, "{}", Cue::Option(answer.text.clone()))
            }
            statement => {
                let gap = if statement.beat_text().is_some() { "\n" } else { "" };
                _ = writeln!(steps, "{gap}{}", &text[line.span.clone()]);
            }
        }
    }
    copy += &steps;
    copy += "\n# Leave the lines above as they are, and write yours below.\n";
    if asks > 0 {
        copy += "# A line `answer QUESTION OPTION` gives an answer. Both are counted from 1.\n";
    }
    Ok(copy)
}

/// The text with these picks, by question, as its only `answer` lines.
pub fn with_answers(text: &str, picks: &[Option<usize>]) -> String {
    let is_answer = |line: &&str| lines(line).any(|mut cursor| cursor.accept("answer"));
    let text = with_format_line(text);
    let mut whole: String =
        text.split_inclusive(LINE_BREAKS).filter(|line| !is_answer(line)).collect();
    if !whole.ends_with(LINE_BREAKS) {
        whole.push('\n');
    }
    for (question, pick) in picks.iter().enumerate() {
        if let Some(option) = *pick {
            _ = writeln!(whole, "{}", Cue::Picked { question, option });
        }
    }
    whole
}
