//! The programming lab: stages that take a node from choosing one value to surviving chaos.

use stopsign_scenario::{Problem, ProblemKind, Run, parse_under};
use stopsign_world::guest::{Guest, Trouble};
use stopsign_world::rule::Rules;

use crate::guest::Troubles;
use crate::origin::Origin;
use crate::search::Search;
use crate::shrink::shrink;

pub struct Stage {
    /// For the command line.
    pub name: &'static str,
    pub title: &'static str,
    /// Scenarios that must pass. They show that the node works, so that a search can show it wrong.
    scripts: &'static [&'static str],
    /// What a search may do, and how many runs it makes.
    search: Option<(Troubles, u64)>,
}

pub struct Failure {
    /// A clause.
    pub reason: String,
    /// As short as it could be made.
    pub scenario: String,
}

const CALM: Troubles =
    Troubles { sizes: &[3], copies: false, restarts: false, stalls: false, chaos: false };
const ROUGH: Troubles = Troubles { copies: true, restarts: true, ..CALM };

/// Each builds on those before it.
pub const STAGES: [Stage; 9] = [
    Stage {
        name: "one-value",
        title: "One value is chosen",
        scripts: &[
            "campaign 1\nsettle\ncall ann at 1 put k x\nrun 3s\nexpect call ann ok",
            "say Alone, n1 must not decide anything.\nisolate 1\ncampaign 1\npropose 1 x\nrun 1s\nexpect node 1 applied 0",
        ],
        search: None,
    },
    Stage {
        name: "log",
        title: "A log of values reaches every node",
        scripts: &[
            "campaign 1\nsettle\nclients at 1 2 3 every 100ms\nrun 1s\nclients off\nrun 3s\n\
             expect answered\nexpect progress",
        ],
        search: None,
    },
    Stage {
        name: "rivals",
        title: "Rival leaders, with envelopes lost and late, never fork the log",
        scripts: &[],
        search: Some((CALM, 1500)),
    },
    Stage {
        name: "copies",
        title: "Nor do envelopes that arrive twice",
        scripts: &[],
        search: Some((Troubles { copies: true, ..CALM }, 1500)),
    },
    Stage {
        name: "restarts",
        title: "Nor do crashes and restarts",
        scripts: &[],
        search: Some((ROUGH, 2000)),
    },
    Stage {
        name: "failover",
        title: "The others go on when a node is lost",
        scripts: &[
            "campaign 1\nsettle\nrun 2s\ncrash 1\nexpect progress",
            "campaign 1\nsettle\nrun 2s\ncrash 2\nexpect progress",
            "campaign 1\nsettle\nrun 2s\ncrash 3\nexpect progress",
        ],
        search: None,
    },
    Stage {
        name: "healing",
        title: "After healing, a write succeeds and every node catches up",
        scripts: &[
            "campaign 1\nsettle\ncrash 3\ncall ann at 1 put k x\nrun 3s\nrestart 3\nexpect progress",
        ],
        search: Some((Troubles { stalls: true, ..ROUGH }, 1000)),
    },
    Stage {
        name: "five",
        title: "All of that holds with four and five voters",
        scripts: &["nodes 1 2 3 4 5\ncampaign 1\nsettle\ncrash 4\ncrash 5\nexpect progress"],
        search: Some((Troubles { sizes: &[4, 5, 5, 5], stalls: true, ..ROUGH }, 3000)),
    },
    Stage {
        name: "chaos",
        title: "It survives chaos and handovers",
        scripts: &[
            "campaign 1\nsettle\nclients at 2 every 200ms\nrun 1s\nchaos 10s with reconfigure\nexpect progress",
            "seed 2\nlatency 1ms..40ms\nchaos 20s\nexpect progress",
            "seed 3\nnodes 1 2 3 4 5\nlatency 1ms..40ms\nchaos 20s\nexpect progress",
        ],
        search: Some((Troubles::ALL, 2000)),
    },
];

impl Stage {
    /// `None` if the node passes. The work is fixed, so the verdict is the same on any machine.
    pub fn run(&self, guest: &Guest) -> Result<Option<Failure>, Trouble> {
        for script in self.scripts {
            if let Some(failure) = self.play(script, guest)? {
                return Ok(Some(failure));
            }
        }
        let Some((troubles, runs)) = self.search else { return Ok(None) };
        let origin = Origin::Own(Rules::default());
        let mut search = Search::new(origin, Some(guest.clone()), troubles, 1..=1);
        while search.coverage().runs < runs || search.shrinking().is_some() {
            if let Some(finding) = search.work() {
                let reason = finding.symptom.in_words().into();
                return Ok(Some(Failure { reason, scenario: finding.scenario.to_string() }));
            }
            search.trouble().map_or(Ok(()), Err)?;
        }
        Ok(None)
    }

    fn play(&self, script: &str, guest: &Guest) -> Result<Option<Failure>, Trouble> {
        let text = format!("format 2\ntitle {}\n{script}", self.title);
        let scenario = parse_under(guest.clone(), &text).expect("the lab's scripts can be read");
        let play = || Run::new(scenario.clone()).and_then(|mut run| run.finish(|_| {}));
        guest.take_trouble();
        let Err(Problem { kind, message, .. }) = play() else { return Ok(None) };
        if kind == ProblemKind::Unusable {
            guest.take_trouble().map_or(Ok(()), Err)?;
        }
        // Shrinking would take away the calls of a script that asks for less than progress.
        let shrunk = script.ends_with("expect progress").then(|| shrink(&scenario, |_| {}).ok());
        let scenario = match shrunk.flatten() {
            Some(shrunk) => shrunk.finding.scenario,
            None => {
                guest.distrust();
                play().ok();
                scenario.clone()
            }
        };
        guest
            .breakdown()
            .map_or(Ok(Some(Failure { reason: message, scenario: scenario.to_string() })), Err)
    }
}
