//! Reading a lesson's cues.

use std::rc::Rc;

use stopsign_world::notation::is_blank;

use crate::cursor::{Cursor, Parsed, keyword_of};
use crate::expectation::Expectation;
use crate::parse_action::{ACTIONS, selector};
use crate::parse_expectation::expectation;
use crate::problem::Problem;
use crate::scorecard::allowed_as;
use crate::spelling::COMMAS;
use crate::statement::{Answer, Cue, Line, Scenario, Statement, Target};

pub(crate) const CUES: [&str; 12] = [
    "point",
    "ask",
    "right",
    "wrong",
    "option",
    "answer",
    "challenge",
    "hint",
    "goal",
    "then",
    "allow",
    "attempt",
];

/// Reads what follows one of [`CUES`].
pub(crate) fn cue(keyword: &str, cursor: &mut Cursor) -> Parsed<Cue> {
    Ok(match keyword {
        "point" => Cue::Point(target(cursor)?),
        "ask" => Cue::Ask(sentence("a question", cursor)?),
        "challenge" => Cue::Challenge(sentence("a task", cursor)?),
        "hint" => Cue::Hint(sentence("a hint", cursor)?),
        "goal" if cursor.accept("at") => most_actions(cursor)?,
        "goal" => Cue::Goal(goal(cursor)?),
        "then" => Cue::Then(goal(cursor)?),
        "allow" => allow(cursor)?,
        "attempt" => cursor.finish(&[]).map(|()| Cue::Attempt)?,
        "option" => Cue::Option(sentence("an answer", cursor)?),
        "answer" => picked(cursor)?,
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

fn most_actions(cursor: &mut Cursor) -> Parsed<Cue> {
    cursor.require("most")?;
    let most = cursor.number("a number of actions", 1..=u32::MAX)?;
    cursor.keyword("`actions`", &["actions", "action"])?;
    cursor.finish(&[]).map(|()| Cue::MostActions(most))
}

fn allow(cursor: &mut Cursor) -> Parsed<Cue> {
    let mut keywords = Vec::new();
    while keywords.is_empty() || !cursor.is_done() {
        let word = cursor.peek_until(|next| COMMAS.contains(&next));
        let mut alone = cursor.up_to(cursor.offset() + word.len());
        let keyword =
            allowed_as(alone.keyword("an action's first word", &ACTIONS.map(keyword_of))?);
        cursor.take(word.len());
        cursor.skip_commas();
        if !keywords.contains(&keyword) {
            keywords.push(keyword);
        }
    }
    Ok(Cue::Allow(keywords.into()))
}

/// Options go by number or by letter, as students are used to.
fn picked(cursor: &mut Cursor) -> Parsed<Cue> {
    let question = cursor.number("a question's number", 1..=usize::from(u16::MAX))? - 1;
    let option = match *cursor.peek().to_ascii_lowercase().as_bytes() {
        [letter @ b'a'..=b'z'] => {
            cursor.take(1);
            usize::from(letter - b'a')
        }
        _ => cursor.number("an option's number", 1..=usize::from(u16::MAX))? - 1,
    };
    cursor.finish(&[]).map(|()| Cue::Picked { question, option })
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
pub(crate) fn check_beats(scenario: &Scenario) -> Parsed<()> {
    let lines: Vec<&Line> = scenario.lines.iter().collect();
    let mut beats = lines.chunk_by(|_, next| next.statement.beat_text().is_none()).peekable();
    while let Some(beat) = beats.next() {
        check_beat(beat, beats.peek().map(|next| next[0]))?;
    }
    let questions = scenario.questions();
    for Line { statement, span } in lines {
        let Statement::Cue(Cue::Picked { question, option }) = *statement else { continue };
        let message = match questions.get(question) {
            None => format!("there is no question {}", question + 1),
            Some(options) if option >= options.len() => {
                format!("question {} has no option {}", question + 1, option + 1)
            }
            Some(_) => continue,
        };
        return Err(Problem::unusable(span.clone(), message, "count both from 1, from the top"));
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
    let (mut options, mut goal_above) = (0, None);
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
            Cue::Answer(_) | Cue::Option(_) if !is_question || has_acted => {
                return blame(
                    line,
                    "this answer has no question",
                    "put it straight after an `ask`",
                );
            }
            _ if cue.sets_challenge() && (!is_challenge || has_acted) => {
                let help = "put it after a `challenge`, above the actions that solve it";
                return blame(line, "this line has no challenge", help);
            }
            Cue::Point(_) => has_point = true,
            Cue::Answer(answer) => answers.push(answer.is_right),
            Cue::Option(_) => options += 1,
            Cue::Goal(_) => has_goal = true,
            Cue::Then(goal) => match goal_above.map(Expectation::is_a_trial) {
                None => {
                    return blame(
                        line,
                        "`then` follows no goal",
                        "put it straight after a `goal` or a `then`",
                    );
                }
                Some(is_a_trial) if is_a_trial || goal.is_a_trial() => {
                    return blame(
                        line,
                        "`progress` and `stall` have no place in an order",
                        "make it a `goal` of its own",
                    );
                }
                Some(_) => {}
            },
            _ => {}
        }
        goal_above = line.statement.claim();
    }
    if options > 0 && !answers.is_empty() {
        blame(
            beat[0],
            "this question marks only some of its answers",
            "start each with `right` or `wrong`, or each with `option`",
        )
    } else if is_question && answers.len() + options < 2 {
        let help = "add lines of the form `right ANSWER | EXPLANATION` or `wrong …`";
        blame(beat[0], "a question needs two answers or more", help)
    } else if is_question && options == 0 && !answers.contains(&true) {
        blame(beat[0], "this question has no right answer", "start one of them with `right`")
    } else if is_challenge && !has_goal {
        blame(beat[0], "this challenge has no goal", "add one, such as `goal log 1 x`")
    } else if let Some(next) = next.filter(|_| is_challenge) {
        blame(next, "this beat comes after the challenge", "make the challenge the last beat")
    } else {
        Ok(())
    }
}
