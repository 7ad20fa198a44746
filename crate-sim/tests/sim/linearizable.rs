//! The `linearizable` check, held against stateright's.

use std::rc::Rc;

use stateright::semantics::{ConsistencyTester, LinearizabilityTester, SequentialSpec};
use stopsign_core::NodeId;
use stopsign_world::action::Action;
use stopsign_world::catalog::{CallId, CallState, Datum, Operation, Request};
use stopsign_world::check::Check;
use stopsign_world::configuration::Mode;
use stopsign_world::event::{CallMoment, Cause, Fact};
use stopsign_world::observer::{Observation, is_linearizable};
use stopsign_world::random::Random;
use stopsign_world::rule::Rule;
use stopsign_world::setup::Setup;
use stopsign_world::world::{FaultGenerator, World};
use strum::VariantArray;

#[derive(Clone, Default)]
struct Register(Datum);

impl SequentialSpec for Register {
    type Op = Operation;
    type Ret = Datum;

    fn invoke(&mut self, operation: &Operation) -> Datum {
        match (*operation, self.0) {
            (Operation::Get, _) => {}
            (Operation::Put(value), _) => self.0 = value,
            (Operation::Add(more), Datum::Number(sum)) => self.0 = Datum::Number(sum + more),
            (Operation::Add(more), _) => self.0 = Datum::Number(more),
        }
        self.0
    }
}

/// Each call is a thread of its own, so that one with no answer holds up no other.
fn stateright_accepts(history: &[Observation]) -> bool {
    let mut moments = Vec::new();
    for (thread, call) in history.iter().enumerate() {
        moments.push((call.opened_in, None, thread));
        moments.extend(call.answer.map(|(step, result)| (step, Some(result), thread)));
    }
    moments.sort_by_key(|&(step, result, _)| (step, result.is_some()));
    let mut tester = LinearizabilityTester::new(Register::default());
    for (_, result, thread) in moments {
        match result {
            None => tester.on_invoke(thread, history[thread].operation),
            Some(result) => tester.on_return(thread, result),
        }
        .unwrap();
    }
    tester.is_consistent()
}

/// Calls that took effect in some order, with a few results then falsified or lost.
fn random_history(random: &mut Random) -> Vec<Observation> {
    let mut register = Register::default();
    let calls = 0..random.between(1, 7);
    let call = |index| {
        let number = i64::from(random.between(1, 3));
        let operations =
            [Operation::Get, Operation::Put(Datum::Number(number)), Operation::Add(number)];
        let operation = operations[random.below(3)];
        let true_result = register.invoke(&operation);
        let result = if random.one_in(6) { Datum::Number(number) } else { true_result };
        let moment = 10 + 3 * index;
        let answer = (!random.one_in(5)).then(|| (moment + random.between(0, 8), result));
        Observation { operation, opened_in: moment - random.between(0, 8), answer }
    };
    calls.map(call).collect()
}

#[test]
fn the_search_agrees_with_stateright_on_random_histories() {
    let mut verdicts = [0; 2];
    for seed in 1..=5000 {
        let history = random_history(&mut Random::new(seed, "history"));
        let verdict = is_linearizable(&history);
        assert_eq!(verdict, stateright_accepts(&history), "seed {seed}: {history:#?}");
        verdicts[usize::from(verdict)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count >= 500), "{verdicts:?}");
}

/// What the clients see, taken from the events and not from the observer.
#[derive(Default)]
struct Clients(Vec<(CallId, Observation)>);

impl Clients {
    fn watch(&mut self, world: &World) {
        let (event, step) = (world.event(), world.steps());
        if let Cause::Call(id, CallMoment::Opened) = event.cause {
            let operation = world.catalog().call(id).operation;
            self.0.push((id, Observation { operation, opened_in: step, answer: None }));
        }
        for fact in &event.facts {
            let Fact::CallEnded(id, state) = *fact else { continue };
            let place = self.0.iter().position(|(call, _)| *call == id).unwrap();
            match state {
                CallState::Ok(result) => self.0[place].1.answer = Some((step, result)),
                CallState::Unavailable => drop(self.0.remove(place)),
                CallState::Unknown | CallState::Pending => {}
            }
        }
    }
}

/// Few calls, all on one key: stateright's search has no memory and is slow on long histories.
fn faulty_run(seed: u64, broken: Option<Rule>) -> (World, Vec<Observation>) {
    let mode = Mode::VARIANTS[seed as usize % 2];
    let mut setup = Setup { seed, mode, latency: (1, 60), deadline: 250, ..Setup::default() };
    broken.into_iter().for_each(|rule| setup.rules.set(rule, false));
    let mut world = World::new(Rc::new(setup)).unwrap();
    let (mut faults, mut random) = (FaultGenerator::new(&world), Random::new(seed, "calls"));
    let mut clients = Clients::default();
    let mut apply = |world: &mut World, action| {
        world.apply_watching(&action, |world| clients.watch(world)).unwrap();
    };
    apply(&mut world, Action::Campaign(NodeId(1)));
    for client in 0..9 {
        let request = if random.one_in(3) { Request::Get } else { Request::Add(1 << client) };
        let at = NodeId(random.between(1, 3) as u16);
        let client = client.to_string().into();
        apply(&mut world, Action::Call { client, at, key: "k".into(), request });
        for _ in 0..6 {
            if let Some(fault) =
                faults.strike(&world).filter(|it| !matches!(it, Action::Call { .. }))
            {
                apply(&mut world, fault);
            }
            apply(&mut world, Action::Run(random.between(1, 40)));
        }
    }
    (world, clients.0.into_iter().map(|(_, call)| call).collect())
}

#[test]
fn the_observer_agrees_with_stateright_on_runs_with_and_without_broken_rules() {
    let rules = [Rule::ReadsThroughLog, Rule::UnknownOutcome, Rule::Deduplicate];
    for broken in rules.map(Some).into_iter().chain([None]) {
        let mut rejected = 0;
        for seed in 1..=300 {
            let (world, history) = faulty_run(seed, broken);
            let fired =
                world.observer().violations().iter().any(|it| it.check() == Check::Linearizable);
            assert_eq!(
                !fired,
                stateright_accepts(&history),
                "{broken:?}, seed {seed}: {history:#?}"
            );
            rejected += u32::from(fired);
        }
        assert_eq!(rejected > 0, broken.is_some(), "{broken:?}");
        assert!(rejected < 300, "{broken:?}");
    }
}
