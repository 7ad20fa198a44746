//! Reading a whole scenario.

use std::collections::BTreeSet;
use std::rc::Rc;

use stopsign_core::NodeId;
use stopsign_world::action::Action;
use stopsign_world::envelope::Pattern;
use stopsign_world::guest::Guest;
use stopsign_world::notation::is_blank;
use stopsign_world::rule::Rules;
use stopsign_world::shared_vec::SharedVec;
use stopsign_world::world::ActionError;

use crate::budget::check_totals;
use crate::cursor::{Cursor, Parsed, filled_lines, keyword_of, lines};
use crate::expectation::Expectation;
use crate::file::check_size;
use crate::parse_action::{ACTIONS, action, pattern};
use crate::parse_cue::{CUES, check_beats, cue};
use crate::parse_expectation::expectation;
use crate::parse_setup::{SETUP, SetupReader};
use crate::problem::Problem;
use crate::recording::recorded_guest;
use crate::references::{check_machines_in_text, check_names};
use crate::spelling::suggestion;
use crate::statement::{Cue, Line, Scenario, Statement};

pub fn parse(text: &str) -> Result<Scenario, Problem> {
    parse_under(Premises::default(), text)
}

/// What a text is read under, besides what it says itself.
#[derive(Clone, Default)]
pub struct Premises {
    /// Those that are off here are off too, which can make a set-up acceptable.
    pub rules: Rules,
    /// It runs in place of the core, and of any recording in the text.
    pub guest: Option<Guest>,
}

impl From<Rules> for Premises {
    fn from(rules: Rules) -> Self {
        Self { rules, guest: None }
    }
}

impl From<Guest> for Premises {
    fn from(guest: Guest) -> Self {
        Self { rules: Rules::default(), guest: Some(guest) }
    }
}

pub fn parse_under(premises: impl Into<Premises>, text: &str) -> Result<Scenario, Problem> {
    let (scenario, objection) = parse_leniently(premises.into(), text)?;
    objection.map_or(Ok(scenario), Err)
}

/// Reads text that is to be shown. A problem that does not keep it from running is reported beside it.
pub(crate) fn parse_leniently(
    premises: Premises,
    text: &str,
) -> Result<(Scenario, Option<Problem>), Problem> {
    let (scenario, objection) = read_all(premises, text)?;
    check_beats(&scenario)?;
    let objection = objection.or_else(|| check_machines_in_text(&scenario).err());
    Ok((scenario, objection))
}

/// For a hand-in, whose cues and expectations count for nothing, and so may stand anywhere.
pub(crate) fn parse_statements(text: &str) -> Result<Scenario, Problem> {
    read_all(Premises::default(), text).map(|(scenario, _)| scenario)
}

fn read_all(
    Premises { rules, guest }: Premises,
    text: &str,
) -> Result<(Scenario, Option<Problem>), Problem> {
    check_size(text.as_bytes())?;
    let guest = guest.map_or_else(|| recorded_guest(text), |guest| Ok(Some(guest)))?;
    let guest_names = guest.as_ref().map(|_| Rc::default());
    let setup = SetupReader::under(rules, guest);
    let mut reader = Reader { setup, guest_names, ..Reader::default() };
    lines(text).try_for_each(|cursor| reader.read(cursor))?;
    let objection = reader.setup.objection.take().or(reader.objection);
    let scenario = Scenario { setup: Rc::new(reader.setup.finish()?), lines: reader.lines };
    check_totals(scenario.lines.iter())?;
    check_names(&scenario, text)?;
    Ok((scenario, objection))
}

/// Reads one action, such as `crash 2`, of a run over the core.
pub fn parse_action(text: &str) -> Result<Action, Problem> {
    Scenario::default().parse_action(text)
}

impl Scenario {
    /// Reads an action that is to follow it. A guest has kinds of envelope of its own.
    pub fn parse_action(&self, text: &str) -> Result<Action, Problem> {
        let mut cursor = self.cursor_on(text);
        let keyword = cursor.statement("an action", ACTIONS.into_iter())?;
        action(keyword, &mut cursor)
    }

    /// Reads a description of its envelopes, such as `accept to 2`.
    pub fn parse_pattern(&self, text: &str) -> Result<Pattern, Problem> {
        let mut cursor = self.cursor_on(text);
        let pattern = pattern(&mut cursor, &[])?;
        cursor.finish(&[])?;
        Ok(pattern)
    }

    /// Reads text that is to follow it, unless that is anything but a row of faultless lines.
    pub(crate) fn parse_sequel(&self, text: &str) -> Option<Vec<Line>> {
        let has_acted = self.statements().any(Statement::ends_setup);
        let mut reader = Reader { has_acted, guest_names: self.guest_names(), ..Reader::default() };
        let mut count = 0;
        for cursor in filled_lines(text) {
            reader.read(cursor).ok()?;
            count += 1;
        }
        let is_plain = count > 0 && count == reader.lines.len() && reader.objection.is_none();
        is_plain.then(|| reader.lines.iter().cloned().collect())
    }

    fn cursor_on<'a>(&self, text: &'a str) -> Cursor<'a> {
        let mut cursor = Cursor::new(text, 0);
        cursor.guest_names = self.guest_names();
        cursor
    }

    fn guest_names(&self) -> Option<Rc<BTreeSet<Rc<str>>>> {
        let names = self.actions().filter_map(Action::given_name).map(Rc::from);
        self.setup.guest.as_ref().map(|_| Rc::new(names.collect()))
    }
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
    /// The lines from here on are a student's, who has no say in the set-up.
    is_in_attempt: bool,
    objection: Option<Problem>,
    guest_names: Option<Rc<BTreeSet<Rc<str>>>>,
}

impl Reader {
    /// A `#` in a value is part of it. Where the line makes sense only if a comment starts there, one
    /// does, and it needs a space on one side to go without an objection.
    fn read(&mut self, mut line: Cursor) -> Parsed<()> {
        line.guest_names.clone_from(&self.guest_names);
        let mut cursor = line.clone();
        let Err(problem) = self.read_statement(&mut cursor) else { return Ok(()) };
        let Some(hash) = cursor.hash_in_value else { return Err(problem) };
        self.read_statement(&mut line.up_to(hash)).or(Err(problem.clone()))?;
        if !line.rest[hash + 1 - line.offset()..].starts_with(is_blank) {
            let help = "`#` inside a word is part of it; put a space before a comment, or quotes round a value with spaces";
            self.objection.get_or_insert(Problem { help: help.into(), ..problem });
        }
        Ok(())
    }

    fn read_statement(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let start = cursor.offset();
        let examples = ["expect", "say"].into_iter().chain(ACTIONS).chain(SETUP).chain(CUES);
        let keyword = cursor.statement("a statement", examples)?;
        let statement = match keyword {
            "say" => Statement::Say(cursor.rest_of_line().into()),
            "expect" => Statement::Expect(expectation(cursor)?),
            _ if CUES.contains(&keyword) => Statement::Cue(cue(keyword, cursor)?),
            _ if !self.sets_up(keyword, cursor) => Statement::Act(action(keyword, cursor)?),
            _ if self.has_acted => {
                let message = format!("`{keyword}` comes after an action");
                return cursor.blame(message, "move it above the first action");
            }
            _ => return self.setup.read(keyword, cursor),
        };
        if statement.claim().is_some_and(Expectation::cannot_fail) {
            let help = "write `some` for one or more, `0` for none, or remove the line";
            let problem =
                Problem::unusable(start..cursor.last.end, "`at least 0` cannot fail", help);
            self.objection.get_or_insert(problem);
        }
        if let Some(names) = &mut self.guest_names {
            if let Some(what) = statement.part_that_needs_core() {
                let error = ActionError::NotForGuests(what);
                return Err(Problem::of_action(start..cursor.last.end, &error));
            }
            if let Statement::Act(action) = &statement
                && let Some(name) = action.given_name()
            {
                Rc::make_mut(names).insert(name.into());
            }
        }
        self.is_in_attempt |= match statement {
            Statement::Cue(Cue::Challenge(_)) => self.setup.is_homework(),
            Statement::Cue(Cue::Attempt) => true,
            _ => false,
        };
        self.has_acted |= statement.ends_setup();
        self.lines.push(Line { statement, span: start..cursor.last.end });
        Ok(())
    }

    /// Some keywords begin both an action and a line of the set-up, so the `rest` decides.
    fn sets_up(&self, keyword: &str, rest: &Cursor) -> bool {
        let next = rest.peek();
        match keyword {
            "latency" | "timeout" => {
                let mut rest = rest.clone();
                !self.has_acted
                    && !self.is_in_attempt
                    && rest.time_range().is_ok()
                    && rest.is_done()
            }
            "handover" if self.has_acted => {
                suggestion(next, ["automatic", "manual"].into_iter()).is_some()
            }
            "handover" => !next.contains(|character: char| character.is_ascii_digit()),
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
        let expectations = SUBJECTS.map(|subject| format!("expect {subject}"));
        for example in
            ACTIONS.into_iter().chain(SETUP).chain(expectations.iter().map(|example| &**example))
        {
            assert_eq!(parse(example).err(), None, "{example}");
        }
    }
}
