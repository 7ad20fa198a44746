//! The pseudocode, the slot grid and the sequence over somebody else's node.

use std::collections::HashMap;

use serde_json::{Value, json};
use stopsign_pictures::picture::{
    ClusterScene, NodeLook, RowSymbol, SequenceFilter, SequenceScene, SlotsLayout, SlotsScene,
    draw_slots, sequence_steps,
};
use stopsign_scenario::history::History;
use stopsign_words::algorithm::{Line, Listing, Part};
use stopsign_world::guest::{Guest, Program};
use stopsign_world::names::Names;

/// The first member leads for ever, and one follower's copy decides a slot. A campaign is n2's, for n3's favour.
#[derive(Default)]
struct Ship(HashMap<u64, (Vec<Value>, u64)>);

impl Ship {
    fn answer(&mut self, request: &Value) -> Value {
        let (followers, slot) = self.0.entry(request["instance"].as_u64().unwrap()).or_default();
        let body = &request["body"];
        let decided = json!([{ "slot": body["slot"], "value": body["value"] }]);
        match request["type"].as_str().unwrap() {
            "start" => {
                let members = request["members"].as_array().unwrap();
                let leads = members[0] == request["node"];
                (*followers, *slot) = (if leads { members[1..].to_vec() } else { vec![] }, 0);
                json!({ "show": { "role": if leads { "captain" } else { "sailor" }, "leader": members[0] } })
            }
            "propose" if followers.is_empty() => json!({ "refused": "ask the captain" }),
            "propose" => {
                *slot += 1;
                let order = json!({ "type": "order", "ballot": [7, 1], "slot": slot, "value": request["value"] });
                let send =
                    Vec::from_iter(followers.iter().map(|to| json!({ "to": to, "body": order })));
                let show =
                    json!({ "role": "captain", "leader": request["node"], "votes": [order] });
                json!({ "save": { "last": slot }, "send": send, "show": show })
            }
            "campaign" => {
                json!({ "show": { "leader": 2 }, "send": [{ "to": 3, "body": { "type": "bribe" } }] })
            }
            "message" if body["type"] == "bribe" => json!({ "show": { "leader": 2 } }),
            "message" if body["type"] == "order" => {
                let aye = json!({ "type": "aye", "slot": body["slot"], "value": body["value"] });
                json!({ "decided": decided, "send": [{ "to": request["from"], "body": aye }] })
            }
            "message" if body["value"] == "mutiny" => json!({ "error": "overboard" }),
            "message" => json!({ "decided": decided }),
            _ => json!({}),
        }
    }
}

impl Program for Ship {
    fn ask(&mut self, requests: &[String], answers: &mut Vec<String>) -> Result<(), String> {
        let requests = requests.iter().map(|line| serde_json::from_str(line).unwrap());
        answers.extend(requests.map(|request: Value| self.answer(&request).to_string()));
        Ok(())
    }

    fn take_log(&mut self) -> String {
        String::new()
    }

    fn restart(&mut self) -> Result<(), String> {
        self.0.clear();
        Ok(())
    }
}

fn record(text: &str) -> History {
    History::under(Guest::new(Ship::default()), text).unwrap()
}

fn lit(listing: &Listing) -> Vec<(Line, &str)> {
    listing.lines().filter_map(|shown| Some((shown.line, shown.lit_with.as_deref()?))).collect()
}

#[test]
fn every_step_lights_a_line_of_the_hosts_and_only_its_rules_are_offered() {
    let runs = [
        "propose 1 mutiny\nsettle\ncampaign 2\npropose 2 x",
        "disk 2 20ms\nclients at 2 every 90ms\nchaos 8s",
    ];
    let mut seen = Vec::new();
    for history in runs.map(record) {
        let mut playhead = history.at(0);
        for step in 0..=history.steps() {
            history.seek(&mut playhead, step);
            let listing = Listing::of(&playhead.world, true);
            assert!(!lit(&listing).is_empty(), "{:?}", playhead.world.event());
            seen.extend(lit(&listing).into_iter().map(|(line, _)| line));
            let of_the_core =
                [Part::Proposer, Part::Acceptor, Part::Learner, Part::Owners, Part::Elections];
            assert!(listing.sections.iter().all(|section| !of_the_core.contains(&section.part)));
            let offered = listing.lines().filter_map(|shown| shown.rule).chain(listing.rule);
            assert!(offered.into_iter().all(|rule| rule.is_for_any_node()));
            assert!(listing.lines().all(|shown| !shown.is_struck));
        }
    }
    for line in [
        Line::TakeDecisions,
        Line::StopGuest,
        Line::HandOver,
        Line::CheckConfiguration,
        Line::SealDecided,
    ] {
        assert!(seen.contains(&line), "{line:?}");
    }
}

#[test]
fn the_lines_say_what_the_node_was_given_and_what_it_answered() {
    let proposed = Listing::of(record("propose 1 x").end(), false);
    let wanted = [
        (Line::AskGuest, "propose x"),
        (Line::SaveForGuest, "1 key"),
        (Line::SendForGuest, "to n2 and n3"),
    ];
    assert_eq!(lit(&proposed), wanted);
    let delivered = Listing::of(record("propose 1 x\ndeliver order to 2").end(), false);
    let wanted = [
        (Line::AskGuest, "order 7.1 · slot 1 · x from n1"),
        (Line::SendForGuest, "to n1"),
        (Line::TakeDecisions, "slot 1"),
    ];
    assert_eq!(lit(&delivered), wanted);
}

#[test]
fn the_grid_and_the_sequence_have_its_own_words_and_no_ballot_of_ours() {
    let history = record("propose 1 x\ndeliver order to 2\npropose 1 y");
    let grid = SlotsScene::of(history.end(), 1..=3, None);
    assert_eq!(
        Vec::from_iter(grid.rows.iter().map(|row| &*row.note)),
        ["", "captain", "sailor", "sailor"]
    );
    assert_eq!(
        (
            grid.rows[1].cells[1].as_ref().map(|cell| &*cell.label),
            SlotsScene::last_slot(history.end())
        ),
        (Some("y"), 2)
    );
    assert!(
        !draw_slots(&grid, SlotsLayout::new(400.0, &Names::default()), 200.0)
            .to_svg()
            .contains("0.0<")
    );
    assert!(
        grid.rows.iter().flat_map(|row| &row.cells).flatten().all(|cell| cell.ballot.is_none())
    );

    let steps = sequence_steps(&history, &SequenceFilter::default());
    let sequence = SequenceScene::of(&history, history.end(), &steps, 0..steps.len(), &[]);
    let [.., start, proposal, order, _] = &sequence.rows[..] else { panic!() };
    assert_eq!((start.label.to_string(), proposal.symbol), ("start".into(), RowSymbol::DiskWrite));
    assert_eq!(
        (order.label.to_string(), &*order.note),
        ("order 7.1 · slot 1 · x".into(), "applies 1")
    );
    assert_eq!((order.label.mark.is_some(), &*sequence.lanes[0].note), (true, "captain"));
}

#[test]
fn of_two_leaders_the_one_that_most_do_not_follow_looks_outbid() {
    let looks = |text| {
        let nodes = ClusterScene::of(record(text).end(), None, false).nodes;
        [nodes[0].look, nodes[1].look]
    };
    assert_eq!(looks("campaign 2"), [NodeLook::Leader, NodeLook::Outbid]);
    assert_eq!(looks("campaign 2\ndeliver bribe"), [NodeLook::Outbid, NodeLook::Leader]);
    assert_eq!(looks("campaign 2\ncrash 3"), [NodeLook::Leader, NodeLook::Leader]);
}
