//! What holds for every explanation, whatever the run.

use stopsign_scenario::history::History;
use stopsign_words::explain::explain;
use stopsign_world::rule::Rule;
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;
use stopsign_world::world::World;
use strum::VariantArray;

use crate::record;

/// Some of every kind, around where the action is.
fn selections(world: &World) -> Vec<Selection> {
    let (step, observer) = (world.steps(), world.observer());
    let applied = observer.log.highest_slot();
    let slots = [applied.max(1), applied + 1, observer.choices.highest_slot().max(1)];
    let mut all = vec![Selection::Step(step), Selection::Step(step / 2)];
    all.extend(slots.map(|slot| Selection::Slot(slot, None)));
    for (machine, slot) in world.machines().zip(slots.into_iter().cycle()) {
        all.extend([Selection::Node(machine.id), Selection::Slot(slot, Some(machine.id))]);
    }
    all.extend(world.catalog().calls().rev().take(4).map(|(id, _)| Selection::Call(id)));
    all.extend(
        world.network().envelopes().take(2).map(|envelope| Selection::Envelope(envelope.id)),
    );
    all
}

fn check(history: &History, step: Step) {
    let (world, cut) = (history.at(step).world, history.cut_at(step));
    for selection in selections(&world) {
        let explanations = explain(history, &world, Some(selection));
        let context = format!("{selection} at step {step} of\n{}", history.scenario());
        assert!(!explanations.is_empty(), "{context}");
        assert_eq!(explanations, explain(&cut, &world, Some(selection)), "{context}");
        for explanation in &explanations {
            assert!((1..=6).contains(&explanation.reasons.len()), "{context}");
            for reason in &explanation.reasons {
                assert!(
                    reason.step.iter().chain(&reason.lit).all(|&cited| cited <= step),
                    "{context}"
                );
            }
        }
    }
}

fn sweep(text: &str, samples: Step) {
    let history = record(text);
    let spaced = (0..=samples).map(|index| history.steps() * index / samples);
    let violations = history.end().observer().violations().iter().map(|violation| violation.step);
    spaced.chain(violations).for_each(|step| check(&history, step));
}

#[test]
fn every_selection_is_explained_from_the_past_alone() {
    for seed in 1..=2 {
        for setup in ["mode leader", "mode rotating", "nodes 1 2 3 4 5\nlearners 6"] {
            sweep(&format!("{setup}\nseed {seed}\nlatency 1ms..40ms\nchaos 4s"), 11);
        }
    }
}

#[test]
fn so_it_is_with_pauses_slow_disks_and_lossy_links() {
    for mode in ["leader", "rotating"] {
        let trouble =
            "disk 1 40ms\ndisk 2 15ms\nloss 10%\nlatency 50ms to 3\nclients at 2 3 every 200ms";
        sweep(&format!("mode {mode}\n{trouble}\nchaos 4s with pause crash reconfigure"), 30);
    }
}

#[test]
fn so_it_is_with_proposers() {
    let turns = "campaign 4\nchaos 1s\ncampaign 5\nchaos 1s\ncampaign 4 round 30\nchaos 1s";
    (1..=2).for_each(|seed| sweep(&format!("proposers 4 5\nseed {seed}\n{turns}"), 20));
}

#[test]
fn so_it_is_with_any_rule_switched_off() {
    for (seed, rule) in Rule::VARIANTS.iter().enumerate() {
        let mode = if seed % 3 == 0 { "rotating" } else { "leader" };
        sweep(&format!("mode {mode}\nseed {seed}\ndisable {rule}\nchaos 4s"), 3);
    }
}

#[test]
fn what_does_not_exist_yet_has_no_explanation() {
    let history = record("campaign 1\nsettle\ncall ann at 2 get k\nreconfigure 1 to 4\nsettle");
    let world = history.at(1).world;
    for text in ["node-4", "slot-1-4", "call-0", "envelope-5", "step-2"] {
        assert_eq!(explain(&history, &world, text.parse().ok()), [], "{text}");
        assert_ne!(explain(&history, history.end(), text.parse().ok()), [], "{text}");
    }
}
