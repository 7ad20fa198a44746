//! A `prepare` that arrives twice is answered twice, and the candidate may get parts of both.

use stopsign_core::{Entry::*, *};

use crate::host::{Host, Value};
use crate::messages::*;

/// What happens to the acceptor between its two answers.
const CHANGES: [fn(&mut Host); 4] = [
    |acceptor| acceptor.learn_slots([2]),
    |acceptor| drop(acceptor.hear(1, accept(ballot(9, 1), 2, Command(2)))),
    |acceptor| {
        acceptor.learn_slots([1]);
        acceptor.trim(1, 1);
    },
    |acceptor| {
        acceptor.learn_slots([2]);
        acceptor.restart(0);
    },
];

/// Node 2 has voted in `voted`, and node 3 gets some of its answers. Returns each slot of those in
/// which node 3 can be brought to drive a no-op.
fn overwritten(voted: &[Slot], change: fn(&mut Host), build: impl Fn(u16) -> Host) -> Vec<Slot> {
    let mut acceptor = build(2);
    for &slot in voted {
        acceptor.hear(1, accept(ballot(1, 1), slot, Command(slot)));
    }
    let question = prepare(ballot(1, 3), 1, 2, Scope::Global);
    let mut answers = acceptor.hear(3, question.clone()).to(3);
    change(&mut acceptor);
    answers.extend(acceptor.hear(3, question).to(3));

    let (mut overwritten, mut elections) = (Vec::new(), 0);
    for subset in 0..1 << answers.len() {
        let arriving = answers.iter().enumerate().filter(|(index, _)| subset & 1 << index != 0);
        let arriving: Vec<Message<Value>> = arriving.map(|(_, answer)| answer.clone()).collect();
        for order in [arriving.clone(), arriving.into_iter().rev().collect()] {
            let mut candidate = build(3);
            candidate.campaign();
            candidate.answer_chunk(3, 0, 0);
            let sent = order.into_iter().flat_map(|answer| candidate.hear(2, answer).to(1));
            overwritten.extend(sent.filter_map(|message| match message {
                Message::Accept { slot, value: Noop, .. } if voted.contains(&slot) => Some(slot),
                _ => None,
            }));
            elections += usize::from(candidate.node.role() == Role::Leader);
        }
    }
    assert!(elections > 0);
    overwritten
}

#[test]
fn no_mix_of_two_answers_hides_a_vote() {
    for (index, change) in CHANGES.into_iter().enumerate() {
        for voted in [&[1][..], &[1, 2]] {
            let build = |id| Host::voter(id, Options::default());
            assert_eq!(overwritten(voted, change, build), [], "change {index}, {voted:?}");
        }
    }
}

#[cfg(feature = "breakable")]
#[test]
fn with_its_rule_off_a_mix_of_two_answers_hides_a_vote() {
    let rules = Rules::ALL.without(Rule::RepeatableAnswers);
    let build = |id| Host::new(Host::voter(id, Options::default()).settings.with_rules(rules));
    assert!(overwritten(&[1], CHANGES[0], build).contains(&1));
    assert!(overwritten(&[1], CHANGES[1], build).contains(&1));
}
