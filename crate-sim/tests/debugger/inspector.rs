use stopsign_core::NodeId;
use stopsign_words::inspect::{changes, journal, memory_and_disk};

use crate::{ELECTED, record, replay};

fn last_changes(text: &str) -> Vec<String> {
    let history = record(text);
    let found = changes(&history.at(history.steps() - 1).world, history.end());
    found
        .iter()
        .map(|change| format!("{}: {} → {}", change.what, change.before, change.after))
        .collect()
}

fn lost_by(text: &str, id: u16) -> Vec<String> {
    let holdings = memory_and_disk(record(text).end(), NodeId(id));
    holdings.into_iter().filter(|held| held.lost_in_crash).map(|held| held.what).collect()
}

#[test]
fn a_campaign_changes_role_ballot_and_promise() {
    let expected = [
        "role: follower → candidate",
        "ballot: – → 1.1",
        "promise: – → 1.1",
        "journal: 0 records → 1 record",
        "in flight: 0 envelopes → 2 envelopes",
    ];
    let mut found = last_changes("campaign 1");
    found.retain(|line| !line.starts_with("takes for leader"));
    assert_eq!(found, expected);
}

#[test]
fn applying_a_call_changes_its_slot_its_key_and_the_call() {
    let found = last_changes(&format!(
        "{ELECTED}call ann at 1 put k 7\ndeliver accept to 2\ndeliver accepted"
    ));
    for line in [
        "applied slot: 0 → 1",
        "slot 1: vote 1.1: ann: put k 7 → chosen: ann: put k 7",
        "key k: – → 7",
        "ann: put k 7: offered to n1 → 7",
    ] {
        assert!(found.iter().any(|other| other == line), "{line} is not in {found:#?}");
    }
}

#[test]
fn cuts_and_interventions_are_changes_of_the_network() {
    assert_eq!(last_changes("isolate 2\nheal"), ["isolate 2: in force → –"]);
    let held = last_changes("campaign 1\nhold prepare to 2");
    assert_eq!(held, ["prepare 1.1 (n1 → n2): due in 10 ms → held"]);
}

#[test]
fn a_crash_loses_the_lead_but_a_vote_only_if_it_is_not_synced() {
    let voted = format!("{ELECTED}propose 1 x\ndeliver accept to 2");
    assert_eq!(lost_by(&voted, 1), ["role", "ballot", "takes for leader"]);
    assert_eq!(lost_by(&voted, 2), ["takes for leader"]);
    assert_eq!(lost_by(&format!("disable sync-votes\n{voted}"), 2), ["takes for leader", "slot 1"]);
    assert_eq!(journal(record(&voted).end(), NodeId(2)), ["promise 1.1", "vote 1.1 for slot 1: x"]);
}

#[test]
fn with_all_rules_on_a_crash_loses_no_promise_vote_or_key() {
    for mode in ["leader", "rotating"] {
        replay(&record(&format!("mode {mode}\nseed 2\nchaos 4s")), |world| {
            let Some(id) = world.event().machine else { return };
            let holdings = memory_and_disk(world, id);
            assert!(holdings.len() < 40 && journal(world, id).len() <= 61);
            for lost in holdings.iter().filter(|held| held.lost_in_crash) {
                let volatile =
                    ["role", "ballot", "takes for leader", "open calls", "request", "timeout"];
                assert!(volatile.contains(&&*lost.what), "{lost:?} at step {}", world.steps());
            }
        });
    }
}

#[test]
fn a_key_cannot_reorder_the_text_around_it() {
    let history =
        record(&format!("{ELECTED}call ann at 1 put \"a\u{202e}\" \"b\u{202e}\"\nsettle"));
    let holdings = memory_and_disk(history.end(), NodeId(1));
    let key = holdings.last().unwrap();
    assert_eq!((&*key.what, &*key.memory), ("key a\u{fffd}", "b\u{fffd}"));
}
