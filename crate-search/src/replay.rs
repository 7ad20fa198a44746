//! Playing a counterexample's schedule again with all rules on.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use stopsign_core::Error;
use stopsign_world::event::{Cause, Fact, Record};
use stopsign_world::fingerprint::Fingerprint;
use stopsign_world::rule::Rules;
use stopsign_world::scenario::{Expectation, Scenario, Statement};
use stopsign_world::setup::Setup;
use stopsign_world::time::Step;
use stopsign_world::world::World;

use super::moves::hash_contents;
use super::salvage::salvage;

#[derive(Clone, Debug)]
pub enum Replay {
    Runs(Mended),
    /// The rules prevent the trouble before the first step.
    SetupRefused(Error),
}

#[derive(Clone, Debug)]
pub struct Mended {
    /// It has all rules on, and passes unless a check is violated all the same.
    pub scenario: Scenario,
    /// Actions that make no sense any more, such as delivering what was never sent.
    pub left_out: Vec<Statement>,
    /// The step of `scenario` at which a machine first acts otherwise; `None` if none ever does.
    pub differs_at: Option<Step>,
}

/// `expect stall` becomes `expect progress`, and expectations that do not hold are dropped.
pub fn replay_with_rules_on(counterexample: &Scenario) -> Replay {
    let setup = with_rules_on(&counterexample.setup);
    if let Err(error) = World::new(setup.clone()) {
        return Replay::SetupRefused(error);
    }
    let statements = counterexample.statements().map(|statement| match statement {
        Statement::Expect(Expectation::Progress(_)) => {
            Statement::Expect(Expectation::Progress(true))
        }
        other => other.clone(),
    });
    let scenario = Scenario::new(setup, statements);
    let (mut original, mut mended) = (Vec::new(), Vec::new());
    salvage(counterexample, |world| original.extend(conduct(world))).ok();
    let (scenario, left_out) = match salvage(&scenario, |world| mended.extend(conduct(world))) {
        Ok(salvaged) => (salvaged.scenario, salvaged.left_out),
        Err(_) => (scenario, Vec::new()),
    };
    let left_out = left_out.into_iter().map(|(statement, _)| statement);
    let alike = original.iter().zip(&mended).take_while(|(one, other)| one.1 == other.1).count();
    let differs = alike < original.len().max(mended.len());
    Replay::Runs(Mended {
        scenario,
        left_out: left_out.filter(|it| matches!(it, Statement::Act(_))).collect(),
        differs_at: mended.get(alike).or(mended.last()).filter(|_| differs).map(|&(step, _)| step),
    })
}

pub(super) fn with_rules_on(setup: &Setup) -> Rc<Setup> {
    let title = match setup.title.is_empty() || setup.rules.all_on() {
        true => setup.title.clone(),
        false => "The same schedule with all rules on".into(),
    };
    Rc::new(Setup { title, rules: Rules::default(), ..setup.clone() })
}

/// A hash of what the latest event shows to others. When a record reaches the disk is no part of
/// that, nor why a message had no effect: those matter only once something comes of them.
fn conduct(world: &World) -> Option<(Step, u64)> {
    let event = world.event();
    let mut digest = Fingerprint::default();
    let mut acted = !matches!(event.cause, Cause::Clock | Cause::Tick);
    for fact in &event.facts {
        match fact {
            Fact::Sent(envelope) => (envelope.to, &envelope.payload).hash(&mut digest),
            Fact::Loaded(state, _) => hash_contents(state, &mut digest),
            Fact::Wrote(_, Record::Chosen { .. })
            | Fact::Applied { .. }
            | Fact::Proposed { .. }
            | Fact::CallEnded(..) => fact.hash(&mut digest),
            _ => continue,
        }
        acted = true;
    }
    let machine = event.machine.and_then(|id| world.machine(id));
    machine.map(|it| (it.id, it.standing())).hash(&mut digest);
    acted.then(|| (event.step, digest.finish()))
}
