//! Reading a lesson's cues.

use std::rc::Rc;

use stopsign_world::notation::is_blank;

use crate::cursor::{Cursor, Parsed};
use crate::expectation::Expectation;
use crate::parse_action::selector;
use crate::parse_expectation::expectation;
use crate::problem::Problem;
use crate::statement::{Answer, Cue, Line, Statement, Target};

pub(crate) const CUES: [&str; 7] = ["point", "ask", "right", "wrong", "challenge", "hint", "goal"];

/// Reads what follows one of [`CUES`].
pub(crate) fn cue(keyword: &str, cursor: &mut Cursor) -> Parsed<Cue> {
    Ok(match keyword {
        "point" => Cue::Point(target(cursor)?),
        "ask" => Cue::Ask(sentence("a question", cursor)?),
        "challenge" => Cue::Challenge(sentence("a task", cursor)?),
        "hint" => Cue::Hint(sentence("a hint", cursor)?),
        "goal" => Cue::Goal(goal(cursor)?),
        "right" | "wrong" => Cue::Answer(answer(keyword, cursor)?),
        _ => unreachable!("each of CUES has an arm"),
    })
}

fn sentence(what: &str, cursor: &mut Cursor) -> Parsed<Rc<str>> {
    if cursor.clone().rest_of_line().is_empty() {
        return cursor.expected(what, "write it on the same line");
    }
    Ok(cursor.rest_of_line().into())
}

fn answer(keyword: &str, cursor: &mut Cursor) -> Parsed<Answer> {
    let line = sentence("an answer", cursor)?;
    match line
        .split_once('|')
        .map(|(text, why)| (text.trim_matches(is_blank), why.trim_matches(is_blank)))
    {
        Some((text, why)) if !text.is_empty() && !why.is_empty() => {
            Ok(Answer { text: text.into(), explanation: why.into(), is_right: keyword == "right" })
        }
        _ => cursor.blame(
            "an answer needs its text and an explanation",
            format!("write `{keyword} ANSWER | EXPLANATION`"),
        ),
    }
}

fn goal(cursor: &mut Cursor) -> Parsed<Expectation> {
    let start = cursor.offset();
    match expectation(cursor)? {
        Expectation::Traffic { .. } => Err(Problem::unusable(
            start..cursor.last.end,
            "a goal cannot count envelopes",
            "ask for what they bring about, such as `goal chosen 1 x`",
        )),
        goal => Ok(goal),
    }
}

fn target(cursor: &mut Cursor) -> Parsed<Target> {
    let sorts = ["node", "slot", "envelope", "call"];
    let target = match cursor.keyword("something to point at", &sorts)? {
        "node" => Target::Node(cursor.id()?),
        "slot" => {
            // No link could select a higher one.
            let slot = cursor.number("a slot", 1..=u32::MAX.into())?;
            Target::Slot(slot, cursor.accept("at").then(|| cursor.id()).transpose()?)
        }
        "call" => Target::Call(cursor.value("a client's name")?),
        _ => match selector(cursor, &[])? {
            many if many.which.is_all() => {
                return cursor.blame("a beat points at one envelope", "remove `all`");
            }
            one => Target::Envelope(one),
        },
    };
    cursor.finish(&[])?;
    Ok(target)
}

/// Checks that each cue stands where it means something, and that no question or challenge lacks a
/// part.
pub(crate) fn check_beats<'a>(lines: impl Iterator<Item = &'a Line>) -> Parsed<()> {
    let lines: Vec<&Line> = lines.collect();
    let mut beats = lines.chunk_by(|_, next| next.statement.beat_text().is_none()).peekable();
    while let Some(beat) = beats.next() {
        check_beat(beat, beats.peek().map(|next| next[0]))?;
    }
    Ok(())
}

fn check_beat(beat: &[&Line], next: Option<&Line>) -> Parsed<()> {
    let blame =
        |line: &Line, message, help| Err(Problem::unusable(line.span.clone(), message, help));
    let head = &beat[0].statement;
    let is_question = matches!(head, Statement::Cue(Cue::Ask(_)));
    let is_challenge = matches!(head, Statement::Cue(Cue::Challenge(_)));
    let (mut answers, mut has_goal, mut has_point, mut has_acted) =
        (Vec::new(), false, false, false);
    for &line in beat {
        has_acted |= matches!(line.statement, Statement::Act(_));
        let Statement::Cue(cue) = &line.statement else { continue };
        match cue {
            Cue::Point(_) if head.beat_text().is_none() => {
                return blame(line, "`point` belongs to no beat", "put a `say` above it");
            }
            Cue::Point(_) if has_point => {
                return blame(line, "this beat points twice", "start another beat with `say`");
            }
            Cue::Answer(_) if !is_question || has_acted => {
                return blame(
                    line,
                    "this answer has no question",
                    "put it straight after an `ask`",
                );
            }
            Cue::Hint(_) | Cue::Goal(_) if !is_challenge || has_acted => {
                let help = "put it after a `challenge`, above the actions that solve it";
                return blame(line, "this line has no challenge", help);
            }
            Cue::Point(_) => has_point = true,
            Cue::Answer(answer) => answers.push(answer.is_right),
            Cue::Goal(_) => has_goal = true,
            Cue::Ask(_) | Cue::Challenge(_) | Cue::Hint(_) => {}
        }
    }
    if is_question && answers.len() < 2 {
        let help = "add lines of the form `right ANSWER | EXPLANATION` or `wrong …`";
        blame(beat[0], "a question needs two answers or more", help)
    } else if is_question && !answers.contains(&true) {
        blame(beat[0], "this question has no right answer", "start one of them with `right`")
    } else if is_challenge && !has_goal {
        blame(beat[0], "this challenge has no goal", "add one, such as `goal log 1 x`")
    } else if let Some(next) = next.filter(|_| is_challenge) {
        blame(next, "this beat comes after the challenge", "make the challenge the last beat")
    } else {
        Ok(())
    }
}
