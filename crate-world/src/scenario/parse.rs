//! Reading a whole scenario.

use std::rc::Rc;

use stopsign_core::NodeId;

use super::budget::check_totals;
use super::cursor::{Cursor, Parsed, keyword_of, lines};
use super::file::check_size;
use super::parse_action::{ACTIONS, action, pattern};
use super::parse_cue::{CUES, check_beats, cue};
use super::parse_expectation::expectation;
use super::parse_setup::{SETUP, SetupReader};
use super::spelling::suggestion;
use super::strays::{check_machines, check_names};
use super::{Line, Problem, Scenario, Statement};
use crate::action::Action;
use crate::envelope::Pattern;
use crate::rule::Rules;
use crate::shared_vec::SharedVec;

pub fn parse(text: &str) -> Result<Scenario, Problem> {
    parse_under(Rules::default(), text)
}

/// With the rules that are off in `rules` off too, which can make a set-up acceptable.
pub fn parse_under(rules: Rules, text: &str) -> Result<Scenario, Problem> {
    let (scenario, stray) = parse_beginning(rules, text)?;
    stray.map_or(Ok(scenario), Err)
}

/// Reads what may be only the beginning of a longer scenario, as a branch is. A statement that names a
/// machine from the missing part is reported beside it.
pub(crate) fn parse_beginning(
    rules: Rules,
    text: &str,
) -> Result<(Scenario, Option<Problem>), Problem> {
    check_size(text.as_bytes())?;
    let mut reader = Reader { setup: SetupReader::under(rules), ..Reader::default() };
    lines(text).try_for_each(|mut cursor| reader.read(&mut cursor))?;
    let scenario = Scenario { setup: Rc::new(reader.setup.finish()?), lines: reader.lines };
    check_totals(scenario.lines.iter())?;
    check_names(&scenario, text)?;
    check_beats(scenario.lines.iter())?;
    let stray = check_machines(&scenario).err();
    Ok((scenario, stray))
}

/// Reads one action, such as `crash 2`.
pub fn parse_action(text: &str) -> Result<Action, Problem> {
    let mut cursor = Cursor::new(text, 0);
    let keyword = cursor.statement("an action", ACTIONS.into_iter())?;
    action(keyword, &mut cursor)
}

/// Reads a description of envelopes, such as `accept to 2`.
pub fn parse_pattern(text: &str) -> Result<Pattern, Problem> {
    let mut cursor = Cursor::new(text, 0);
    let pattern = pattern(&mut cursor, &[])?;
    cursor.finish(&[])?;
    Ok(pattern)
}

/// Reads a node's id, such as `2` or `n2`.
pub fn parse_node(text: &str) -> Result<NodeId, Problem> {
    let mut cursor = Cursor::new(text, 0);
    let id = cursor.id()?;
    cursor.finish(&[])?;
    Ok(id)
}

#[derive(Default)]
struct Reader {
    setup: SetupReader,
    lines: SharedVec<Line>,
    has_acted: bool,
}

impl Reader {
    fn read(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let start = cursor.offset();
        let examples = ["expect", "say"].into_iter().chain(ACTIONS).chain(SETUP).chain(CUES);
        let keyword = cursor.statement("a statement", examples)?;
        let statement = match keyword {
            "say" => Statement::Say(cursor.rest_of_line().into()),
            "expect" => Statement::Expect(expectation(cursor)?),
            _ if CUES.contains(&keyword) => Statement::Cue(cue(keyword, cursor)?),
            _ if !self.sets_up(keyword, cursor.peek()) => {
                self.has_acted = true;
                Statement::Act(action(keyword, cursor)?)
            }
            _ if self.has_acted => {
                let message = format!("`{keyword}` comes after an action");
                return cursor.blame(message, "move it above the first action");
            }
            _ => return self.setup.read(keyword, cursor),
        };
        self.lines.push(Line { statement, span: start..cursor.last.end });
        Ok(())
    }

    /// `handover` begins both an action and a line of the set-up, so the `next` word decides.
    fn sets_up(&self, keyword: &str, next: &str) -> bool {
        match keyword {
            "handover" if self.has_acted => {
                suggestion(next, ["automatic", "manual"].into_iter()).is_some()
            }
            "handover" => !next.contains(|it: char| it.is_ascii_digit()),
            _ => SETUP.iter().any(|example| keyword_of(example) == keyword),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::parse_expectation::SUBJECTS;
    use super::*;

    #[test]
    fn every_example_in_an_error_message_can_be_read() {
        let expectations = SUBJECTS.map(|it| format!("expect {it}"));
        for example in ACTIONS.into_iter().chain(SETUP).chain(expectations.iter().map(|it| &**it)) {
            assert_eq!(parse(example).err(), None, "{example}");
        }
    }
}
