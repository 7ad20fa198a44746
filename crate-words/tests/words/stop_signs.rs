//! Metadata, abandoned values and old traffic.

use stopsign_core::NodeId;
use stopsign_words::inspect::{journal, memory_and_disk};
use stopsign_words::narrate::{describe_event, is_abandoned};
use stopsign_world::catalog::Entry;

use crate::{ELECTED, assert_says, each_step, explained, record, told};

const ABOVE: &str = "mode rotating\nreconfigure 1 to 1 2 3\npropose 2 y\n";

#[test]
fn metadata_shows_in_the_sentence_in_why_and_in_the_inspector() {
    let proposed = format!("{ELECTED}reconfigure 1 to 2 3 metadata \"rack 7\u{202e}\"\n");
    let entered = format!("{proposed}settle");
    assert_says(&told(&proposed), &["configuration 2, with the metadata rack 7\u{fffd}."], &[]);
    for (scenario, id) in [(&proposed, 1), (&entered, 1), (&entered, 2)] {
        let why = explained(scenario, &format!("node-{id}"));
        assert_says(&why, &["Its metadata is rack 7\u{fffd}."], &[]);
        let holdings = memory_and_disk(record(scenario).end(), NodeId(id));
        let shown = holdings.iter().any(|row| row.memory.contains("“rack 7\u{fffd}”"));
        assert!(shown, "{holdings:#?}");
    }
    let records = journal(record(&proposed).end(), NodeId(1));
    assert_eq!(records.last().unwrap(), "vote 1.1 for slot 1: stop→C2 “rack 7\u{fffd}”");
    assert_says(&told(&format!("{ELECTED}reconfigure 1 to 2 3")), &[], &["metadata"]);
}

#[test]
fn applying_the_stop_sign_names_what_it_abandons() {
    let told = told(&format!("{ABOVE}propose 3 z\nsettle"));
    let sealed = "Configuration 1 is sealed. Above the stop sign in slot 1, y in slot 2 and z in slot 3 are abandoned.";
    assert_says(&told, &[sealed], &[]);
}

#[test]
fn a_straggler_proposes_into_an_abandoned_slot() {
    let told = told("mode rotating\nisolate 3\nreconfigure 1 to 1 2\nsettle\npropose 3 z");
    let last = told.lines().last().unwrap();
    assert!(last.ends_with("Above the stop sign in slot 1, z in slot 3 is abandoned."), "{last}");
}

#[test]
fn every_abandoned_value_is_told_of() {
    let mut found = 0;
    for seed in 1..=6 {
        let history = record(&format!("mode rotating\nseed {seed}\nlatency 1ms..40ms\nchaos 10s"));
        let mut sentences = Vec::new();
        each_step(&history, |world| sentences.push(describe_event(world).to_string()));
        sentences.retain(|sentence| sentence.contains(" abandoned."));
        let (end, choices) = (history.end(), &history.end().observer().choices);
        for slot in 1..=choices.highest_slot() {
            let mut values = choices.tallies(slot).filter(|tally| tally.entry != Entry::Noop);
            if values.any(|tally| is_abandoned(end, slot, tally)) {
                found += 1;
                let names = |sentence: &String| {
                    sentence.contains(&format!("in slot {slot}")) || sentence.contains(" more are")
                };
                assert!(sentences.iter().any(names), "seed {seed}, slot {slot}: {sentences:#?}");
            }
        }
    }
    assert!(found > 0);
}

#[test]
fn a_removed_machine_refuses_old_traffic_as_a_removed_one() {
    let scenario = format!(
        "{ELECTED}reconfigure 1 to 2 3 4\ndeliver all accept\ndeliver accepted from 2\ndeliver accepted from 3"
    );
    let sentence = "reaches n1, which is removed and knows that this configuration is over.";
    assert_says(&told(&scenario), &[sentence], &["has moved on"]);
    let wanted = ["C2 does not name n1", "Old traffic is never relabelled"];
    assert_says(&explained(&scenario, ""), &wanted, &["Ballots start afresh"]);
}

#[test]
fn the_advice_on_a_mismatch_forbids_relabelling() {
    let advice = stopsign_core::Error::ConfigurationMismatch.to_string();
    assert_says(&advice, &["Old traffic is never relabelled."], &[]);
    let late = "propose 1 x\nhold accept to 2 as old\nreconfigure 1 to 2 3\nsettle\ndeliver old";
    let why = explained(&format!("{ELECTED}{late}"), "");
    assert_says(&why, &["Ballots start afresh", "Old traffic is never relabelled"], &[]);
}
