//! Reading the set-up.

use std::ops::Range;

use stopsign_core::{Error, NodeId, Quorums};
use stopsign_world::configuration::Mode;
use stopsign_world::guest::Guest;
use stopsign_world::limits::{MAX_MACHINES, MAX_VOTERS};
use stopsign_world::rule::Rules;
use stopsign_world::setup::Setup;
use stopsign_world::world::ActionError;

use crate::cursor::{Cursor, Parsed};
use crate::parse_condition::timeout;
use crate::parse_name::read_name;
use crate::problem::Problem;
use crate::statement::FORMAT;

/// An example of each statement.
pub(crate) const SETUP: [&str; 18] = [
    "format 2",
    "homework",
    "title A late accept",
    "hide ballots slots",
    "nodes 1 2 3",
    "learners 4 5",
    "proposers 4 5",
    "name 1 Frankfurt",
    "configuration 2",
    "mode rotating",
    "quorums read 2 write 2",
    "seed 7",
    "latency 1ms..40ms",
    "timeout 1s..2s",
    "grace 200ms",
    "deadline 3s",
    "handover manual",
    "disable adopt-votes",
];

pub(crate) fn quorums(cursor: &mut Cursor) -> Parsed<Quorums> {
    cursor.require("read")?;
    let read = cursor.number("a quorum size", 0..=u16::MAX)?;
    cursor.require("write")?;
    Ok(Quorums { read, write: cursor.number("a quorum size", 0..=u16::MAX)? })
}

fn ambiguous_count(number: u16, span: Range<usize>) -> Problem {
    let several = match usize::from(number) {
        ..=MAX_VOTERS => {
            let ids: String = (1..=number).map(|id| format!(" {id}")).collect();
            format!("write `nodes{ids}` for {number} voters")
        }
        _ => format!("list the ids of up to {MAX_VOTERS} voters, as in `nodes 1 2 3`"),
    };
    let message = format!("`nodes {number}` is ambiguous: it could be a count or an id");
    Problem::unusable(
        span,
        message,
        format!("{several}, or `nodes n{number}` for the one voter n{number}"),
    )
}

fn objection_to_proposers(setup: &Setup) -> Option<(String, String)> {
    let Setup { voters, learners, proposers, .. } = setup;
    if proposers.len() > MAX_VOTERS {
        let message = format!("{} proposers are too many", proposers.len());
        return Some((message, format!("the limit is {MAX_VOTERS}")));
    }
    proposers.iter().enumerate().find_map(|(index, id)| {
        let (message, help) = if setup.mode == Mode::Rotating {
            (
                "has no slots to propose in: under `mode rotating` the voters own them all",
                "remove `proposers` or `mode rotating`",
            )
        } else if voters.contains(id) {
            (
                "is a voter, and `proposers` do not vote",
                "give it an id that `nodes` lacks; a voter can campaign and propose anyway",
            )
        } else if learners.contains(id) {
            ("is both a learner and a proposer", "make it one or the other")
        } else if proposers[..index].contains(id) {
            ("is listed twice", "list each proposer once")
        } else {
            return None;
        };
        Some((format!("{id} {message}"), help.into()))
    })
}

#[derive(Default)]
pub(crate) struct SetupReader {
    setup: Setup,
    /// The statements so far, and where they stand.
    given: Vec<(&'static str, Range<usize>)>,
    /// A problem that leaves the set-up fit to run.
    pub objection: Option<Problem>,
}

impl SetupReader {
    pub fn under(rules: Rules, guest: Option<Guest>) -> Self {
        Self { setup: Setup { rules, guest, ..Setup::default() }, ..Self::default() }
    }

    pub fn is_homework(&self) -> bool {
        self.setup.is_homework
    }

    /// Reads what follows `keyword`.
    pub fn read(&mut self, keyword: &'static str, cursor: &mut Cursor) -> Parsed<()> {
        let start = cursor.last.start;
        let may_repeat = matches!(keyword, "disable" | "name");
        if !may_repeat && self.given.iter().any(|(earlier, _)| *earlier == keyword) {
            return cursor.blame(format!("`{keyword}` is given twice"), "keep one of them");
        }
        let setup = &mut self.setup;
        match keyword {
            "format" => match cursor.number("a format version", 1..=u64::MAX)? {
                1 => setup.rules = setup.rules.and(Rules::FORMAT_1),
                version if version > FORMAT.into() => {
                    let help =
                        format!("this version reads formats up to {FORMAT}; update Stopsign");
                    return cursor.blame("this scenario was written by a newer version", help);
                }
                _ => {}
            },
            "homework" => setup.is_homework = true,
            "hide" => {
                while setup.hidden.is_empty() || !cursor.is_done() {
                    let topic = cursor.variant("something to hide")?;
                    if setup.shows(topic) {
                        setup.hidden.push(topic);
                    }
                }
            }
            "title" => setup.title = cursor.rest_of_line(),
            "nodes" => {
                let is_bare_number =
                    cursor.peek().starts_with(|first: char| first.is_ascii_digit());
                setup.voters = cursor.ids()?;
                if let (&[NodeId(number @ 2..)], true) = (&setup.voters[..], is_bare_number) {
                    self.objection = Some(ambiguous_count(number, start..cursor.last.end));
                }
            }
            "learners" => setup.learners = cursor.ids()?,
            "proposers" => setup.proposers = cursor.ids()?,
            "name" => read_name(cursor, &mut setup.names)?,
            "configuration" => {
                setup.configuration = cursor.number("a configuration id", 1..=u32::MAX)?
            }
            "mode" => setup.mode = cursor.variant("a mode")?,
            "quorums" => setup.quorums = Some(quorums(cursor)?),
            "seed" => setup.seed = cursor.number("a seed", 0..=u64::MAX)?,
            "latency" => setup.latency = cursor.time_range()?,
            "timeout" => setup.timeout = timeout(cursor)?,
            "grace" => setup.grace = cursor.time()?,
            "deadline" => setup.deadline = cursor.time()?,
            "handover" => {
                let what = "`automatic`, `manual` or a node";
                setup.manual_handover = cursor.keyword(what, &["automatic", "manual"])? == "manual";
            }
            "disable" => setup.rules.set(cursor.variant("a rule")?, false),
            _ => unreachable!("each of SETUP has an arm"),
        }
        self.check_suits_guest(start..cursor.last.end)?;
        self.given.retain(|(earlier, _)| *earlier != keyword);
        self.given.push((keyword, start..cursor.last.end));
        cursor.finish(&[])
    }

    /// `span` is that of the latest statement.
    fn check_suits_guest(&self, span: Range<usize>) -> Parsed<()> {
        let setup = &self.setup;
        let what = match setup.rules.disabled().find(|rule| !rule.is_for_any_node()) {
            _ if setup.guest.is_none() => return Ok(()),
            Some(rule) => rule.into(),
            None if setup.mode == Mode::Rotating => "`mode rotating`",
            None if setup.quorums.is_some() => "`quorums`",
            None if !setup.proposers.is_empty() => "`proposers`",
            None if setup.timeout != Setup::default().timeout => "`timeout`",
            None => return Ok(()),
        };
        Err(Problem::of_action(span, &ActionError::NotForGuests(what)))
    }

    pub fn finish(self) -> Parsed<Setup> {
        self.check_suits_guest(0..0)?;
        self.check().map(|()| self.setup)
    }

    fn check(&self) -> Parsed<()> {
        let span_of = |keyword: &str| {
            let given = self.given.iter().find(|(given, _)| *given == keyword);
            given.map_or(0..0, |(_, span)| span.clone())
        };
        let blame = |keyword, message: String, help: String| {
            Err(Problem::unusable(span_of(keyword), message, help))
        };
        let voters = self.setup.voters.len();
        if voters > MAX_VOTERS {
            return blame(
                "nodes",
                format!("{voters} voters are too many"),
                format!("the limit is {MAX_VOTERS}"),
            );
        }
        let Setup { learners, proposers, .. } = &self.setup;
        let machines = voters + learners.len() + proposers.len();
        if machines > MAX_MACHINES {
            let help =
                format!("the limit is {MAX_MACHINES}, voters, learners and proposers together");
            let keyword = if learners.is_empty() { "proposers" } else { "learners" };
            return blame(keyword, format!("{machines} machines are too many"), help);
        }
        if let Some((message, help)) = objection_to_proposers(&self.setup) {
            return blame("proposers", message, help);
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
        Err(Problem::of_setup(span_of(keyword), error))
    }
}
