//! Reading a whole scenario, and its set-up.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use stopsign_core::{Error, NodeId, Quorums};

use super::cue::{CUES, check_beats, cue};
use super::cursor::{Cursor, Parsed};
use super::parse_action::{ACTIONS, action, pattern, selector_keywords};
use super::parse_expectation::expectation;
use super::{Expectation, FORMAT, Line, Problem, Scenario, Statement};
use crate::action::{Action, Cut, Meddling, Pattern};
use crate::event::Refusal;
use crate::limits::{MAX_MACHINES, MAX_SCENARIO_BYTES, MAX_VOTERS};
use crate::setup::Setup;
use crate::shared_vec::SharedVec;

const SETUP: [&str; 13] = [
    "format",
    "title",
    "nodes",
    "learners",
    "configuration",
    "mode",
    "quorums",
    "seed",
    "latency",
    "grace",
    "deadline",
    "handover",
    "disable",
];

fn check_size(bytes: &[u8]) -> Parsed<()> {
    if bytes.len() > MAX_SCENARIO_BYTES {
        return Err(Problem::unusable(0..0, "the scenario is too large", "the limit is 4 MB"));
    }
    Ok(())
}

/// The text of a scenario file.
pub fn decode(bytes: &[u8]) -> Result<&str, Problem> {
    check_size(bytes)?;
    str::from_utf8(bytes).map_err(|error| {
        let place = error.valid_up_to()..error.valid_up_to();
        Problem::unusable(place, "this is not UTF-8 text", "save the file as UTF-8")
    })
}

pub fn parse(text: &str) -> Result<Scenario, Problem> {
    let (scenario, idle_cut) = parse_beginning(text)?;
    idle_cut.map_or(Ok(scenario), Err)
}

/// Reads what may be only the beginning of a longer scenario, as a branch is. A cut that names a
/// machine from the missing part is reported beside it.
pub(crate) fn parse_beginning(text: &str) -> Result<(Scenario, Option<Problem>), Problem> {
    check_size(text.as_bytes())?;
    let mut reader = Reader::default();
    let mut start = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        let mut cursor = Cursor::new(line, start);
        start += line.len();
        if !cursor.is_done() {
            reader.read(&mut cursor)?;
        }
    }
    reader.check_setup()?;
    let idle_cut = reader.check_cuts().err();
    reader.check_names(text)?;
    check_beats(reader.lines.iter())?;
    Ok((Scenario { setup: Rc::new(reader.setup), lines: reader.lines }, idle_cut))
}

/// Reads one action, such as `crash 2`.
pub fn parse_action(text: &str) -> Result<Action, Problem> {
    let mut cursor = Cursor::new(text, 0);
    let keyword = cursor.keyword("an action", &ACTIONS)?;
    action(keyword, &mut cursor)
}

/// Reads a description of envelopes, such as `accept to 2`.
pub fn parse_pattern(text: &str) -> Result<Pattern, Problem> {
    let mut cursor = Cursor::new(text, 0);
    let pattern = pattern(&mut cursor, &[])?;
    cursor.finish(&[])?;
    Ok(pattern)
}

pub(super) fn quorums(cursor: &mut Cursor) -> Parsed<Quorums> {
    cursor.require("read")?;
    let read = cursor.number("a quorum size", 0..=u16::MAX)?;
    cursor.require("write")?;
    Ok(Quorums { read, write: cursor.number("a quorum size", 0..=u16::MAX)? })
}

#[derive(Default)]
struct Reader {
    setup: Setup,
    /// The set-up statements so far, and where they stand.
    given: Vec<(&'static str, Range<usize>)>,
    lines: SharedVec<Line>,
    has_acted: bool,
}

impl Reader {
    fn read(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let start = cursor.offset();
        let keywords = ["expect", "say"].into_iter().chain(ACTIONS).chain(SETUP).chain(CUES);
        let keyword = cursor.choose("a statement", keywords.map(|keyword| (keyword, keyword)))?;
        let names_node = |cursor: &Cursor| cursor.peek().contains(|it: char| it.is_ascii_digit());
        let statement = match keyword {
            "say" => Statement::Say(cursor.rest_of_line().into()),
            "expect" => Statement::Expect(expectation(cursor)?),
            _ if CUES.contains(&keyword) => Statement::Cue(cue(keyword, cursor)?),
            _ if !SETUP.contains(&keyword) || (keyword == "handover" && names_node(cursor)) => {
                self.has_acted = true;
                Statement::Act(action(keyword, cursor)?)
            }
            _ => {
                self.set_up(keyword, cursor)?;
                self.given.retain(|(earlier, _)| *earlier != keyword);
                self.given.push((keyword, start..cursor.last.end));
                return cursor.finish(&[]);
            }
        };
        self.lines.push(Line { statement, span: start..cursor.last.end });
        Ok(())
    }

    fn set_up(&mut self, keyword: &str, cursor: &mut Cursor) -> Parsed<()> {
        if self.has_acted
            && keyword == "handover"
            && cursor.nearest(["automatic", "manual"].into_iter()).is_none()
        {
            cursor.id()?;
        }
        if self.has_acted {
            return cursor.blame(
                format!("`{keyword}` comes after an action"),
                "move it above the first action",
            );
        }
        if keyword != "disable" && self.given.iter().any(|(earlier, _)| *earlier == keyword) {
            return cursor.blame(format!("`{keyword}` is given twice"), "keep one of them");
        }
        let setup = &mut self.setup;
        match keyword {
            "format" => {
                if cursor.number("a format version", 1..=u64::MAX)? > FORMAT.into() {
                    let help = format!("this version reads format {FORMAT}; update Stopsign");
                    return cursor.blame("this scenario was written by a newer version", help);
                }
            }
            "title" => setup.title = cursor.rest_of_line().into(),
            "nodes" => setup.voters = cursor.ids()?,
            "learners" => setup.learners = cursor.ids()?,
            "configuration" => {
                setup.configuration = cursor.number("a configuration id", 1..=u32::MAX)?
            }
            "mode" => setup.mode = cursor.variant("a mode")?,
            "quorums" => setup.quorums = Some(quorums(cursor)?),
            "seed" => setup.seed = cursor.number("a seed", 0..=u64::MAX)?,
            "latency" => {
                let least = cursor.time()?;
                let ranged = cursor.accept_symbol("..") || cursor.accept_symbol("…");
                setup.latency = (least, if ranged { cursor.time()? } else { least });
                if setup.latency.1 < least {
                    return cursor
                        .blame("this range ends before it starts", "put the shorter time first");
                }
            }
            "grace" => setup.grace = cursor.time()?,
            "deadline" => setup.deadline = cursor.time()?,
            "handover" => {
                let what = "`automatic`, `manual` or a node";
                setup.manual_handover = cursor.keyword(what, &["automatic", "manual"])? == "manual";
            }
            _ => setup.rules.set(cursor.variant("a rule")?, false),
        }
        Ok(())
    }

    fn check_setup(&self) -> Parsed<()> {
        let blame = |keyword: &str, message: String, help: String| {
            let place = self.given.iter().find(|(given, _)| *given == keyword);
            Err(Problem::unusable(place.map_or(0..0, |(_, span)| span.clone()), message, help))
        };
        let voters = self.setup.voters.len();
        if voters > MAX_VOTERS {
            return blame(
                "nodes",
                format!("{voters} voters are too many"),
                format!("the limit is {MAX_VOTERS}"),
            );
        }
        let machines = voters + self.setup.learners.len();
        if machines > MAX_MACHINES {
            let help = format!("the limit is {MAX_MACHINES}, voters and learners together");
            return blame("learners", format!("{machines} machines are too many"), help);
        }
        let Err(error) = self.setup.first_configuration() else { return Ok(()) };
        let voters_alone =
            Setup { learners: Vec::new(), ..self.setup.clone() }.first_configuration();
        let keyword = match error {
            Error::InvalidReadQuorum
            | Error::InvalidWriteQuorum
            | Error::NonIntersectingQuorums => "quorums",
            _ if voters_alone.is_ok() => "learners",
            _ => "nodes",
        };
        blame(
            keyword,
            format!("this set-up is refused with {}", Refusal::Core(error).name()),
            error.to_string(),
        )
    }

    /// A cut may name a machine that appears later. One that names no machine at all is a typo, and
    /// would silently do nothing.
    fn check_cuts(&self) -> Parsed<()> {
        let actions = self.lines.iter().filter_map(|line| match &line.statement {
            Statement::Act(Action::Part { of, .. }) => Some((&**of, &line.span)),
            Statement::Act(action) => Some((action, &line.span)),
            _ => None,
        });
        let mut named: BTreeSet<_> = self.setup.voters.iter().chain(&self.setup.learners).collect();
        for (action, _) in actions.clone() {
            match action {
                Action::Reconfigure { next, .. } => {
                    named.extend(next.voters.iter().chain(&next.learners))
                }
                Action::Chaos(_) => return Ok(()),
                _ => {}
            }
        }
        for (action, span) in actions {
            let ids: Vec<NodeId> = match action {
                Action::Cut(Cut::Block(pattern)) => {
                    pattern.from.into_iter().chain(pattern.to).collect()
                }
                Action::Cut(Cut::Partition(groups)) => groups.concat(),
                Action::Cut(Cut::Isolate(id)) => vec![*id],
                _ => continue,
            };
            if let Some(&stranger) = ids.iter().find(|id| !named.contains(id)) {
                let error = crate::world::ActionError::NoSuchMachine(stranger);
                return Err(Problem::unusable(span.clone(), error.to_string(), error.help()));
            }
        }
        Ok(())
    }

    /// Any word can be a name, so a misspelt kind reads as one, and would silently match nothing.
    fn check_names(&self, text: &str) -> Parsed<()> {
        let mut names = BTreeSet::new();
        for Line { statement, span } in self.lines.iter() {
            let (pattern, given) = match statement {
                Statement::Act(Action::Meddle(Meddling::Hold { name, .. }, it)) => {
                    (&it.pattern, name.as_deref())
                }
                Statement::Act(Action::Deliver(it) | Action::Meddle(_, it)) => (&it.pattern, None),
                Statement::Act(Action::Cut(Cut::Block(pattern)))
                | Statement::Expect(Expectation::Traffic { pattern, .. }) => (pattern, None),
                _ => continue,
            };
            if let Some(name) = pattern.name.as_deref().filter(|name| !names.contains(name)) {
                let found = text[span.clone()].rfind(name).map(|at| span.start + at);
                let place = found.map_or(span.clone(), |start| start..start + name.len());
                let keywords: Vec<&str> = selector_keywords().collect();
                let nearest = Cursor::new(name, 0)
                    .nearest(names.iter().copied().chain(keywords.iter().copied()));
                let help =
                    nearest.unwrap_or_else(|| "name one first, with `hold … as NAME`".into());
                return Err(Problem::unusable(
                    place,
                    format!("no envelope is named `{name}`"),
                    help,
                ));
            }
            names.extend(given);
        }
        Ok(())
    }
}
