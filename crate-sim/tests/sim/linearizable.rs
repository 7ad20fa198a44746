//! The `linearizable` check, held against stateright's.

use std::rc::Rc;

use stateright::semantics::{ConsistencyTester, LinearizabilityTester, SequentialSpec};
use stopsign_core::NodeId;
use stopsign_world::action::Action;
use stopsign_world::catalog::{CallId, CallState, Datum, Operation, Request};
use stopsign_world::check::Check;
use stopsign_world::configuration::Mode;
use stopsign_world::event::{CallMoment, Cause, Fact};
use stopsign_world::faults::FaultGenerator;
use stopsign_world::observer::{Decision, Observation, decide};
use stopsign_world::random::Random;
use stopsign_world::rule::Rule;
use stopsign_world::setup::Setup;
use stopsign_world::world::World;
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
        Observation { operation, opened_in: moment - random.between(0, 8), answer, slot: None }
    };
    calls.map(call).collect()
}

#[test]
fn the_search_agrees_with_stateright_on_random_histories() {
    let mut verdicts = [0; 2];
    for seed in 1..=5000 {
        let history = random_history(&mut Random::new(seed, "history"));
        let verdict = stateright_accepts(&history);
        let expected = if verdict { Decision::Linearizable } else { Decision::Violated };
        assert_eq!(decide(&history), expected, "seed {seed}: {history:#?}");
        verdicts[usize::from(verdict)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count >= 500), "{verdicts:?}");
}

fn call(operation: Operation, opened_in: u32, answer: Option<(u32, i64)>) -> Observation {
    let answer = answer.map(|(step, result)| (step, Datum::Number(result)));
    Observation { operation, opened_in, answer, slot: None }
}

fn put(value: i64, opened_in: u32, answered_in: Option<u32>) -> Observation {
    call(Operation::Put(Datum::Number(value)), opened_in, answered_in.map(|step| (step, value)))
}

fn get(result: i64, step: u32) -> Observation {
    call(Operation::Get, step, Some((step, result)))
}

#[track_caller]
fn assert_decides(earlier: &[Observation], legal: &[Observation], illegal: &[Observation]) {
    assert_eq!(decide(&[earlier, legal].concat()), Decision::Linearizable);
    assert_eq!(decide(&[earlier, illegal].concat()), Decision::Violated);
}

#[test]
fn hundreds_of_writes_with_no_answer_are_decided() {
    let mut puts: Vec<_> = (100..400).map(|value| put(value, 1, None)).collect();
    puts.extend([put(1, 2, Some(3)), put(2, 4, Some(5))]);
    assert_decides(&puts, &[get(250, 6), get(120, 7)], &[get(250, 6), get(120, 7), get(250, 8)]);
    assert_decides(&puts, &[get(2, 6)], &[get(1, 6)]);

    let adds: Vec<_> = (1..=60).map(|half| call(Operation::Add(2 * half), 1, None)).collect();
    assert_decides(&adds, &[get(900, 2), get(1400, 3)], &[get(900, 2), get(1401, 3)]);
}

#[test]
fn dozens_of_overlapping_answered_writes_are_decided() {
    let puts: Vec<_> = (1..=40).map(|value| put(value, 1, Some(1 + value as u32))).collect();
    assert_decides(&puts, &[get(3, 50), get(3, 51)], &[get(3, 50), get(7, 51)]);
    assert_decides(&puts, &[get(1, 50)], &[get(99, 50)]);
}

#[test]
fn a_long_history_costs_no_more_than_its_length() {
    let round = |number: u32| {
        let (step, value) = (10 * number, i64::from(number));
        // The read comes before the write that it sees is answered, and after a rival that is.
        [put(value, step, Some(step + 4)), put(-value, step, Some(step + 1)), get(value, step + 2)]
    };
    let rounds: Vec<_> = (1..=20_000).flat_map(round).collect();
    assert_decides(&rounds, &[get(20_000, 300_000)], &[get(7, 300_000)]);
}

/// What the clients see, taken from the events and not from the observer.
#[derive(Default)]
struct Clients(Vec<(CallId, Observation)>);

impl Clients {
    fn watch(&mut self, world: &World) {
        let (event, step) = (world.event(), world.steps());
        if let Cause::Call(id, CallMoment::Opened) = event.cause {
            let operation = world.catalog().call(id).operation;
            self.0.push((id, Observation { operation, opened_in: step, answer: None, slot: None }));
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
                faults.strike(&world).filter(|action| !matches!(action, Action::Call { .. }))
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
            assert_eq!(world.observer().inconclusive().next(), None, "{broken:?}, seed {seed}");
            let fired = world
                .observer()
                .violations()
                .iter()
                .any(|violation| violation.check() == Check::Linearizable);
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
