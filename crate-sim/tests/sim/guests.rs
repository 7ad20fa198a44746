//! The host over somebody else's node, with small nodes that run in this process.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::{Value, json};
use stopsign_scenario::history::History;
use stopsign_scenario::{Problem, Run, Statement, parse, parse_under, with_recording};
use stopsign_search::{NotShrunk, Search, shrink};
use stopsign_world::check::Check;
use stopsign_world::guest::{Guest, Program, Trouble};
use stopsign_world::limits::MAX_GUEST_TRIAL_STEPS;
use stopsign_world::observer::Verdict;
use stopsign_world::rule::Rules;
use stopsign_world::world::{ActionError, World};

/// Takes the instance's state, which begins as its `start`, and a request.
type Handler = dyn Fn(&mut Value, &Value) -> Value;
type Requests = Rc<RefCell<Vec<Value>>>;

struct Toy {
    handle: Box<Handler>,
    states: HashMap<u64, Value>,
    requests: Requests,
}

impl Program for Toy {
    fn ask(&mut self, requests: &[String], answers: &mut Vec<String>) -> Result<(), String> {
        for line in requests {
            let request: Value = serde_json::from_str(line).unwrap();
            let instance = request["instance"].as_u64().unwrap();
            let state = self.states.entry(instance).or_insert_with(|| request.clone());
            answers.push((self.handle)(state, &request).to_string());
            self.requests.borrow_mut().push(request);
        }
        Ok(())
    }

    fn take_log(&mut self) -> String {
        format!("request {}", self.requests.borrow().len())
    }

    fn restart(&mut self) -> Result<(), String> {
        self.states.clear();
        Ok(())
    }
}

fn toy(handle: impl Fn(&mut Value, &Value) -> Value + 'static) -> (Guest, Requests) {
    let requests = Requests::default();
    let toy = Toy { handle: Box::new(handle), states: HashMap::new(), requests: requests.clone() };
    (Guest::recording(toy), requests)
}

/// The lowest member numbers the values, and tells all. It never repeats itself.
fn sequencer(state: &mut Value, request: &Value) -> Value {
    let leader = state["members"][0].clone();
    match request["type"].as_str().unwrap() {
        "start" => json!({ "show": { "leader": leader } }),
        "propose" if state["node"] != leader => json!({ "refused": "not me" }),
        "propose" => {
            let slot = state["disk"]["used"].as_u64().unwrap_or(0) + 1;
            state["disk"]["used"] = slot.into();
            let body = json!({ "type": "Entry", "slot": slot, "value": request["value"] });
            let members = state["members"].as_array().unwrap().iter();
            let send = Vec::from_iter(members.map(|to| json!({ "to": to, "body": body })));
            json!({ "save": { "used": slot }, "send": send })
        }
        "message" => json!({ "decided": [request["body"]] }),
        _ => json!({}),
    }
}

/// The sequencer, but for requests of one type.
fn but_on(kind: &'static str, answer: impl Fn(&Value) -> Value + 'static) -> Guest {
    let handle = move |state: &mut Value, request: &Value| match request["type"] == kind {
        true => answer(state),
        false => sequencer(state, request),
    };
    toy(handle).0
}

fn play(guest: &Guest, text: &str) -> Result<World, Problem> {
    let mut run = Run::new(parse_under(guest.clone(), text)?)?;
    run.finish(|_| {}).map(|()| run.world().clone())
}

fn of_type(requests: &Requests, kind: &str) -> Vec<Value> {
    requests.borrow().iter().filter(|request| request["type"] == kind).cloned().collect()
}

#[test]
fn a_stop_sign_hands_over_to_new_instances_and_abandons_the_slots_above() {
    let (guest, requests) = toy(sequencer);
    let text = "handover manual\ncall ann at 2 put k v\nsettle\nexpect call ann ok v
        reconfigure 1 to 2 3 4\nhandover 1\nexpect refused Not_Member
        hold Entry to 3 as late\nduplicate late\nsettle
        handover 2\nhandover 3\nhandover 4 from 2
        deliver late\nexpect refused Configuration_Mismatch
        propose 2 y\ndeliver Entry to 4 slot 3\nexpect log 3 y\nexpect node 4 key k v";
    play(&guest, text).unwrap();
    let starts = of_type(&requests, "start");
    assert_eq!(starts.len(), 6);
    assert!(
        starts[3..]
            .iter()
            .all(|start| start["members"] == json!([2, 3, 4]) && start["disk"] == json!({}))
    );
    assert_eq!(of_type(&requests, "message").last().unwrap()["body"]["slot"], 1);

    let text = "handover manual\nreconfigure 1 to 1 2\npropose 1 x\nexpect refused Log_Sealed";
    play(&guest, text).unwrap();
    let reports_late =
        toy(|state, request| match (request["type"].as_str(), state["node"].as_u64()) {
            (Some("message"), Some(1)) => json!({}),
            _ => sequencer(state, request),
        });
    let text = "handover manual\nreconfigure 1 to 1 2\npropose 1 x\nsettle\nexpect abandoned 2\nexpect node 2 applied 1";
    play(&reports_late.0, text).unwrap();
}

#[test]
fn the_disk_comes_back_exact_and_sorted_and_each_life_has_its_own_seed() {
    let (guest, requests) = toy(|_, request| match request["type"].as_str().unwrap() {
        "campaign" => json!({ "save": { "big": { "n": u64::MAX }, "gone": 1, "wrapped": [null] } }),
        "tick" => json!({ "save": { "gone": null } }),
        _ => json!({}),
    });
    play(&guest, "campaign 1\ntick 1\ncrash 1\nrestart 1").unwrap();
    let starts = of_type(&requests, "start");
    assert_eq!(starts[3]["disk"], json!({ "big": { "n": u64::MAX }, "wrapped": [null] }));
    let mut seeds = Vec::from_iter(starts.iter().map(|start| start["seed"].as_u64().unwrap()));
    seeds.sort_unstable();
    seeds.dedup();
    assert!(seeds.len() == 4 && seeds[3] < 1 << 32, "{seeds:?}");
}

#[test]
fn nothing_in_an_answer_counts_if_its_save_is_lost_or_it_has_an_error() {
    let rash = |error: Option<&'static str>| {
        but_on("campaign", move |_| {
            let send = json!([{ "to": 2, "body": { "type": "news" } }]);
            let decided = json!([{ "slot": 1, "value": "never proposed" }]);
            json!({ "save": { "k": 1 }, "send": send, "decided": decided, "error": error })
        })
    };
    let is_saved =
        |world: World| !world.machines().next().unwrap().disk.guest.contents().is_empty();
    let quiet = "expect sent 0 news\nexpect chosen 1 nothing";
    let cases = [
        (None, "crash 1 before sync\ncampaign 1", false),
        (None, "crash 1 before send\ncampaign 1", true),
        (None, "disk 1 30ms\ncampaign 1\ncrash 1\nrun 1s", false),
        (Some("boom"), "campaign 1\nexpect violation no-error\nexpect node 1 down", false),
    ];
    for (error, text, lasts) in cases {
        assert_eq!(
            is_saved(play(&rash(error), &format!("{text}\n{quiet}")).unwrap()),
            lasts,
            "{text}"
        );
    }
    let problem = play(&rash(None), "campaign 1").unwrap_err();
    assert!(
        problem.message.contains("`one-log` is violated")
            && problem.message.contains("nobody has proposed")
    );
}

#[test]
fn a_planned_crash_falls_on_the_first_of_several_saves() {
    let (guest, _) = toy(|state, request| {
        let own = json!([{ "to": state["node"], "body": { "type": "note" } }, { "to": 2, "body": { "type": "news" } }]);
        match request["type"].as_str().unwrap() {
            "campaign" => json!({ "save": { "first": 1 }, "send": own }),
            "message" => json!({ "save": { "second": 1 } }),
            _ => json!({}),
        }
    });
    let keys = |text| {
        let world = play(&guest, text).unwrap();
        let disk = world.machines().next().unwrap().disk.guest.clone();
        disk.contents().into_keys().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(keys("campaign 1\nexpect sent 1 news\nexpect sent 0 note"), "first second");
    assert_eq!(keys("crash 1 before send\ncampaign 1\nexpect sent 0 news"), "first");
}

#[test]
fn one_log_compares_reports_that_are_not_applied_and_across_restarts() {
    let (forgetful, _) = toy(|state, request| {
        let mut answer = sequencer(state, request);
        answer["save"] = Value::Null;
        answer
    });
    let text = "propose 1 x\npropose 1 y\ndrop all\ncrash 1\nrestart 1\npropose 1 z\nexpect violation one-log";
    play(&forgetful, text).unwrap();
    let beyond_gap = but_on(
        "campaign",
        |state| json!({ "decided": [{ "slot": 5, "value": if state["node"] == 1 { json!("x") } else { Value::Null } }] }),
    );
    let world = play(
        &beyond_gap,
        "propose 1 x\ncampaign 1\nexpect safe\ncampaign 2\nexpect violation one-log",
    )
    .unwrap();
    assert!(matches!(world.observer().verdict(Check::Agreement), Verdict::NotApplicable));
}

#[test]
fn a_flood_is_a_finding_however_it_grows() {
    for receivers in [json!([1]), json!([1, 2]), json!([1, 2, 3, 2, 3])] {
        let (guest, _) = toy(move |state, request| {
            let is_echo = |to: &&Value| receivers[1].is_null() || **to != state["node"];
            let to = receivers.as_array().unwrap().iter().filter(is_echo);
            let send = Vec::from_iter(to.map(|to| json!({ "to": to, "body": { "type": "ping" } })));
            if request["type"] == "start" { json!({}) } else { json!({ "send": send }) }
        });
        play(&guest, "campaign 1\nsettle\nexpect violation no-flood").unwrap();
    }
}

#[test]
fn progress_needs_every_member_to_catch_up() {
    let (guest, _) = toy(sequencer);
    play(&guest, "propose 1 x\nexpect progress").unwrap();
    let problem = play(&guest, "propose 1 x\ndrop Entry to 3\nexpect progress").unwrap_err();
    assert!(problem.message.contains("n3 has not caught up"), "{}", problem.message);
    play(&guest, "propose 1 x\nisolate 3\nexpect progress").unwrap();
}

#[test]
fn progress_is_not_granted_where_the_node_gives_no_answer() {
    let (guest, _) = toy(sequencer);
    play(&guest, "crash 2\ncrash 1").unwrap();
    for text in [
        "crash 2\ncrash 1\nexpect progress",
        "crash 2\nchallenge c\ngoal node 1 down\ngoal progress\ncrash 1",
    ] {
        let problem = Run::new(parse(&with_recording(text, &guest)).unwrap())
            .and_then(|mut run| run.finish(|_| {}))
            .unwrap_err();
        assert_eq!(problem.message, Trouble::Unanswered.to_string(), "{text}");
    }
}

#[test]
fn a_trial_that_the_node_does_not_answer_is_no_verdict() {
    let (guest, _) = toy(sequencer);
    play(&guest, "crash 2").unwrap();
    let world = play(&guest.excerpt(), "crash 2").unwrap();
    assert_eq!(world.stall(), Err(ActionError::Guest(Trouble::Unanswered)));
    assert!(!world.makes_progress() && !world.is_stalled() && !world.stalls_for_good());
    let recorded = parse(&with_recording("crash 2", &guest)).unwrap();
    assert!(matches!(shrink(&recorded, |_| {}), Err(NotShrunk::Unusable(_))));
}

#[test]
fn a_trial_over_nodes_that_never_stop_talking_gives_up() {
    let (guest, requests) = toy(|state, request| {
        let ping =
            json!({ "to": if state["node"] == 1 { 2 } else { 1 }, "body": { "type": "ping" } });
        match request["type"].as_str().unwrap() {
            "campaign" => json!({ "send": vec![ping; 100] }),
            "message" => json!({ "send": [ping] }),
            _ => json!({}),
        }
    });
    for claim in ["expect stall", "expect progress"] {
        let problem = play(&guest, &format!("latency 1ms\ncampaign 1\n{claim}")).unwrap_err();
        assert_eq!(problem.message, ActionError::TrialTooLong(MAX_GUEST_TRIAL_STEPS).to_string());
    }
    assert!(requests.borrow().len() < MAX_GUEST_TRIAL_STEPS as usize + 1000);
}

#[test]
fn a_vote_that_stays_on_show_keeps_its_meaning_while_others_come_and_go() {
    let (guest, _) = toy(|state, request| {
        if request["type"] == "propose" {
            let slot = state["slots"].as_u64().unwrap_or(0) + 1;
            state["slots"] = slot.into();
            state["votes"][slot.to_string()] = json!({ "slot": slot, "value": request["value"] });
        } else if request["type"] == "campaign" {
            let votes = state["votes"].as_object_mut().unwrap();
            votes.remove(&votes.keys().next().unwrap().clone());
        }
        let votes =
            Vec::from_iter(state["votes"].as_object().into_iter().flat_map(|all| all.values()));
        json!({ "show": { "votes": votes } })
    });
    let held = |campaigns| {
        let text = "propose 1 x\nreconfigure 1 to 1 2\npropose 1 y\n".to_owned()
            + &"campaign 1\n".repeat(campaigns);
        let world = play(&guest, &text).unwrap();
        let node = world.machines().next().unwrap().node().unwrap();
        (
            Vec::from_iter(node.held_slots().iter().map(|held| held.slot)),
            node.stop_sign().map(|(slot, _)| slot),
        )
    };
    assert_eq!(
        [0, 1, 2].map(held),
        [(vec![1, 2, 3], Some(2)), (vec![2, 3], Some(2)), (vec![3], None)]
    );
}

#[test]
fn ordered_links_keep_their_order_in_chaos_and_in_the_search() {
    let picky = |links: &'static str| {
        let (guest, _) = toy(move |state, request| match request["type"].as_str().unwrap() {
            "start" => json!({ "links": links }),
            "tick" | "campaign" if state["node"] == 1 => {
                let count = state["disk"]["count"].as_u64().unwrap_or(0) + 1;
                state["disk"]["count"] = count.into();
                let send =
                    json!([{ "to": state["members"][1], "body": { "type": "count", "n": count } }]);
                json!({ "save": { "count": count }, "send": send })
            }
            "message" if request["body"]["n"].as_u64() <= state["seen"].as_u64() => {
                json!({ "error": "out of order" })
            }
            "message" => {
                state["seen"] = request["body"]["n"].clone();
                json!({})
            }
            _ => json!({}),
        });
        guest
    };
    let chaos = "latency 1ms..200ms\nchaos 5s without call";
    assert!(play(&picky("any"), chaos).is_err());
    play(&picky("ordered"), chaos).unwrap();
    let by_hand = "tick 1 2\ndeliver count number 2\ndeliver count\nexpect violation no-error";
    play(&picky("ordered"), by_hand).unwrap();

    // A node that never decides stalls, and that is all that the search may hold against it.
    for seed in 1..=3 {
        let mut search = Search::over_guest(picky("ordered"), Rules::default(), seed..=seed);
        let finding = (0..10_000).find_map(|_| search.work()).unwrap();
        assert!(finding.scenario.to_string().ends_with("expect stall\n"), "{}", finding.scenario);
    }
}

#[test]
fn what_means_nothing_to_a_guest_is_refused_with_that_reason() {
    let (guest, requests) = toy(sequencer);
    let senseless = [
        "mode rotating",
        "quorums read 3 write 1",
        "disable adopt-votes",
        "disable sync-votes",
        "disable step-down",
        "proposers 7",
        "timeout 1s..2s",
        "trim 1",
        "campaign 1 round 4",
        "reconfigure 1 to 1 2 mode rotating",
        "expect node 1 promised nothing",
        "challenge c\ngoal node 1 voted 1 x in 2.1",
    ];
    for text in senseless {
        assert!(
            play(&guest, text)
                .unwrap_err()
                .message
                .ends_with("means nothing to a node of your own"),
            "{text}"
        );
    }
    assert!(requests.borrow().is_empty());
    play(&guest, "disable deduplicate\nlearners 4\npropose 1 x\nsettle\nexpect node 4 applied 1")
        .unwrap();
}

#[test]
fn the_search_avoids_sizes_that_a_node_refuses() {
    let only = |size: usize| {
        but_on("start", move |state| match state["members"].as_array().unwrap().len() == size {
            true => json!({}),
            false => json!({ "refused": "wrong size" }),
        })
    };
    assert!(
        play(&only(5), "run 1s")
            .unwrap_err()
            .message
            .contains("cannot run with 3 members: wrong size")
    );
    let mut search = Search::over_guest(only(5), Rules::default(), 1..=1);
    let finding = (0..10_000).find_map(|_| search.work()).unwrap();
    assert_eq!(finding.scenario.setup.voters.len(), 5);
    let search = Search::over_guest(only(7), Rules::default(), 1..=1);
    assert!(matches!(search.trouble(), Some(Trouble::Unfit { .. })));
}

#[test]
fn going_back_asks_nothing_and_a_branch_repeats_only_what_it_must() {
    let (guest, requests) = toy(sequencer);
    let history = History::under(guest, "propose 1 x\nsettle\npropose 1 y\nsettle").unwrap();
    let asked = requests.borrow().len();
    (0..=history.steps()).rev().for_each(|step| _ = history.at(step));
    assert_eq!(requests.borrow().len(), asked);
    let mut branch = history.cut_at(3);
    branch.push(Statement::Act(branch.scenario().parse_action("campaign 2").unwrap())).unwrap();
    let kinds =
        Vec::from_iter(requests.borrow()[asked..].iter().map(|request| request["type"].clone()));
    assert_eq!(kinds, ["start", "campaign"]);
}

#[test]
fn a_recording_plays_without_the_program_and_says_where_it_ends() {
    let (guest, _) = toy(sequencer);
    let text =
        "clients at 2 every 100ms\nrun 1s\nreconfigure 1 to 2 3 4\nrun 1s\nexpect progress\n";
    let live = play(&guest, text).unwrap();
    let recorded = with_recording(text, &guest);
    for variant in
        [recorded.clone(), recorded.replace('\n', "\r\n"), recorded.replace('\n', "  \n\n")]
    {
        assert_eq!(History::of(&variant).unwrap().passed().unwrap().end().digest(), live.digest());
    }
    let mut history = History::of(&recorded).unwrap();
    assert_eq!(history.text(), recorded);
    assert!(history.at(1).world.event().exchanges().all(|exchange| &*exchange.log == "request 1"));
    let unrecorded = Statement::Act(history.scenario().parse_action("campaign 2").unwrap());
    assert_eq!(history.push(unrecorded), Err(ActionError::Guest(Trouble::Unanswered)));
    assert!(shrink(history.scenario(), |_| {}).is_err());

    let excerpt = guest.excerpt();
    play(&excerpt, "run 50ms").unwrap();
    assert_eq!(excerpt.recording_from(0).unwrap().lines().count(), 6);
    // With no answers for the trial, neither claim may pass.
    for claim in ["expect stall", "expect progress"] {
        let problem =
            History::of(&with_recording(&format!("run 50ms\n{claim}"), &excerpt)).unwrap_err();
        assert!(problem.message.contains("does not go this way"), "{}", problem.message);
    }
    assert!(
        parse(&recorded[..recorded.len() - 9])
            .unwrap_err()
            .message
            .starts_with("the recording is damaged")
    );
    assert_eq!(
        parse(&(recorded + "settle")).unwrap_err().message,
        "a statement comes after the recording"
    );
}

#[test]
fn any_type_of_envelope_can_be_selected_and_reads_back() {
    for name in ["AppendEntries", "accept", "all", "to", "two words", "pre-vote", "status", "a#b"] {
        let guest =
            but_on("campaign", move |_| json!({ "send": [{ "to": 2, "body": { "type": name } }] }));
        let world = play(&guest, "campaign 1").unwrap();
        let action = world.network().action_on(world.network().moving()[0].id, None).unwrap();
        let scenario = parse_under(guest, &action.to_string()).unwrap();
        assert_eq!(scenario.actions().next(), Some(&action), "{name}");
    }
}

#[test]
fn a_node_that_loses_a_proposal_and_ignores_its_repeats_does_not_stall() {
    let (guest, _) = toy(|state, request| {
        let ticks = state["ticks"].as_u64().unwrap_or(0) + u64::from(request["type"] == "tick");
        state["ticks"] = ticks.into();
        let is_lost = request["value"].as_str().is_some_and(|value| {
            !std::mem::replace(&mut state["seen"][value], true.into()).is_null() || ticks < 40
        });
        if is_lost { json!({}) } else { sequencer(state, request) }
    });
    play(&guest, "expect progress").unwrap();
}
