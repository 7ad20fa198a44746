//! Holding a run against what its scenario claims.

use std::ops::Range;

use stopsign_world::action::Action;
use stopsign_world::catalog::{CallId, CallState};
use stopsign_world::check::Check;
use stopsign_world::event::Refusal;
use stopsign_world::text::shortened;
use stopsign_world::world::{ActionError, World};

use crate::claims::{CallClaim, Content};
use crate::evidence::evidence;
use crate::expectation::{Expectation, contradiction_of_progress};
use crate::problem::Problem;
use crate::references::References;
use crate::rehearsal::Rehearsal;
use crate::statement::{Line, Scenario, Statement};
use crate::traffic::Traffic;

const FOLLOW_THE_STEPS: &str =
    "follow the steps up to here, in the page or with `stopsign run --trace`";

#[derive(Clone, Debug)]
pub(crate) struct Judge {
    traffic: Traffic,
    rehearsal: Rehearsal,
    references: References,
    outcome: Outcome,
    /// While any are still to come, checks may be violated. An attempt answers to its goals alone,
    /// and so always has one to come.
    violation_claims_left: usize,
    /// The checks that did not hold at the last `expect violation`.
    excused: Vec<Check>,
    /// Whether the run goes on past an expectation that misleads, so that a stored run which has one
    /// can still be shown whole.
    is_lenient: bool,
    /// The first problem that did not stop the run. It is reported at the end.
    objection: Option<Problem>,
    pub objects_to_a_check: bool,
    pub has_concluded: bool,
}

/// Of the latest action that can be refused, which `expect ok` and `expect refused` ask about.
#[derive(Clone, Copy, Debug)]
enum Outcome {
    None,
    /// It is the latest action of all, so the world has its outcome.
    Latest(Option<CallId>),
    Earlier(Option<Refusal>),
    EarlierCall(CallId),
}

impl Judge {
    pub fn new(scenario: &Scenario) -> Self {
        let claims_violation =
            |statement: &&Statement| matches!(statement.claim(), Some(Expectation::Violation(_)));
        let counted = scenario.statements().filter_map(|statement| match statement {
            Statement::Expect(Expectation::Traffic { rejected, pattern, .. }) => {
                Some((*rejected, pattern))
            }
            _ => None,
        });
        Self {
            violation_claims_left: scenario.statements().filter(claims_violation).count()
                + usize::from(scenario.is_attempt()),
            ..Self::counting(Traffic::of(counted))
        }
    }

    /// One for lines that are yet to be written. It leaves the checks to its caller.
    pub fn counting(traffic: Traffic) -> Self {
        Self {
            traffic,
            rehearsal: Rehearsal::default(),
            references: References::default(),
            outcome: Outcome::None,
            violation_claims_left: 1,
            excused: Vec::new(),
            is_lenient: false,
            objection: None,
            objects_to_a_check: false,
            has_concluded: false,
        }
    }

    pub fn lenient(scenario: &Scenario, objection: Option<Problem>) -> Self {
        let mut judge = Self { is_lenient: true, objection, ..Self::new(scenario) };
        judge.rehearsal.excuses_attempts = true;
        judge
    }

    pub fn objection(&self) -> Option<&Problem> {
        self.objection.as_ref()
    }

    /// Takes a line, with the world that it meets. An error ends the run.
    pub fn read(&mut self, line: &Line, world: &World) -> Result<(), Problem> {
        match &line.statement {
            Statement::Act(action) => self.note_action(action, world),
            Statement::Expect(expectation) => self.check(expectation, &line.span, world)?,
            Statement::Say(_) | Statement::Cue(_) => {}
        }
        unless_guest_fails(world, line.span.clone(), || self.rehearsal.read(line, world))
    }

    /// Takes the event that the world has just had, during the line at `span`.
    #[inline(always)]
    pub fn watch(&mut self, world: &World, span: impl FnOnce() -> Range<usize>) {
        self.traffic.watch(world.event());
        self.rehearsal.watch(world);
        if !world.observer().all_hold()
            && self.violation_claims_left == 0
            && self.objection.is_none()
        {
            self.objection = self.unexcused_check(world, span());
            self.objects_to_a_check = self.objection.is_some();
        }
    }

    /// Takes the world after the last line.
    pub fn conclude(&mut self, scenario: &Scenario, world: &World) -> Result<(), Problem> {
        let span = self.rehearsal.challenge_span().unwrap_or_default();
        unless_guest_fails(world, span, || self.rehearsal.end_beat(world))?;
        self.has_concluded = true;
        if self.objection.is_none() {
            self.objection = self.references.check_against_run(scenario, world).err();
        }
        Ok(())
    }

    pub fn note_action(&mut self, action: &Action, world: &World) {
        self.references.note(action, world);
        let next_call = CallId(world.catalog().calls().len() as u32);
        self.outcome = match (action, self.outcome) {
            (Action::Call { .. }, _) => Outcome::Latest(Some(next_call)),
            _ if action.can_be_refused() => Outcome::Latest(None),
            (_, Outcome::Latest(Some(call))) => Outcome::EarlierCall(call),
            (_, Outcome::Latest(None)) => Outcome::Earlier(world.refusal()),
            (_, earlier) => earlier,
        };
    }

    fn check(
        &mut self,
        claim: &Expectation,
        span: &Range<usize>,
        world: &World,
    ) -> Result<(), Problem> {
        let failure = |instead: String, help: &str| {
            Problem::failed(span.clone(), format!("expected `{claim}`, but {instead}"), help)
        };
        let objection = match (claim, self.outcome) {
            (Expectation::Outcome(_), Outcome::None) => Some(Problem::unusable(
                span.clone(),
                format!("`expect {claim}` follows no action that can be refused"),
                "put it after one such as `propose` or `deliver`; `expect safe` asks about the checks",
            )),
            (&Expectation::Outcome(expected), Outcome::Earlier(actual)) => (actual != expected)
                .then(|| {
                    let outcome = actual.map_or("was not".into(), |refusal| {
                        format!("was, with {}", refusal.name())
                    });
                    let instead = format!("the last action that could be refused {outcome}");
                    failure(
                        instead,
                        "put the expectation straight after the action that it is about",
                    )
                }),
            (Expectation::Outcome(expected), Outcome::EarlierCall(id)) => {
                let state = world.catalog().call(id).state;
                (expected.is_some() || !matches!(state, CallState::Ok(_))).then(|| {
                    let instead = format!("the last call is `{}`", CallClaim::of(state, world));
                    failure(instead, "ask about a call with `expect call`")
                })
            }
            (&Expectation::Progress(expected), _) => {
                let instead = contradiction_of_progress(expected, world)
                    .map_err(|error| Problem::of_action(span.clone(), &error))?;
                match instead.map(|instead| failure(instead, FOLLOW_THE_STEPS)) {
                    Some(problem) if expected => return Err(problem),
                    objection => objection,
                }
            }
            _ => match (claim.contradiction(world, &self.traffic), claim) {
                (None, _) => None,
                (
                    Some(instead),
                    Expectation::Chosen { content: Content::Nothing, configuration: None, .. },
                ) => Some(failure(
                    instead,
                    "to ask about one configuration, add `in configuration ID`",
                )),
                (Some(instead), _) => return Err(failure(instead, FOLLOW_THE_STEPS)),
            },
        };
        match objection {
            Some(problem) if self.is_lenient => _ = self.objection.get_or_insert(problem),
            Some(problem) => return Err(problem),
            None => {}
        }
        if let Expectation::Violation(_) = claim {
            self.violation_claims_left -= 1;
            let violated = world.observer().violations().iter().map(|violation| violation.check());
            let undecided = world.observer().inconclusive().map(|(check, _)| check);
            self.excused = violated.chain(undecided).collect();
        }
        Ok(())
    }

    #[cold]
    fn unexcused_check(&self, world: &World, span: Range<usize>) -> Option<Problem> {
        let observer = world.observer();
        let is_new = |check| !self.excused.contains(&check);
        if let Some(violation) = observer.violations().iter().find(|found| is_new(found.check())) {
            let (check, story) =
                (violation.check(), evidence(violation, world, |text| shortened(&text, 32)));
            let message = format!("`{check}` is violated at step {}: {story}", violation.step);
            let help =
                format!("if that is the point, add `expect violation {check}` after this line");
            return Some(Problem::failed(span, message, help));
        }
        let (check, step) = observer.inconclusive().find(|&(check, _)| is_new(check))?;
        Some(Problem::inconclusive(span, check, step))
    }
}

/// A goal about progress tries a copy of the world. If a guest fails to answer for that, the
/// `verdict` means nothing, and the failure is the problem of the line at `span`.
fn unless_guest_fails(
    world: &World,
    span: Range<usize>,
    verdict: impl FnOnce() -> Result<(), Problem>,
) -> Result<(), Problem> {
    let take_trouble = || world.guest()?.take_trouble().map(ActionError::Guest);
    take_trouble();
    let outcome = verdict();
    take_trouble().map_or(outcome, |error| Err(Problem::of_action(span, &error)))
}
