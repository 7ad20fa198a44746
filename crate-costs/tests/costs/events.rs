use serde_json::{Value, json};
use stopsign_costs::Replay;
use stopsign_scenario::history::History;
use stopsign_world::time::Step;

use crate::{led, stats};

fn events(history: &History) -> Vec<Value> {
    Replay::new(history).event_lines(Step::MAX).lines().map(|line| line.parse().unwrap()).collect()
}

fn facts<'a>(events: &'a [Value], kind: &'a str) -> impl Iterator<Item = &'a Value> {
    let all = events.iter().flat_map(|event| event["facts"].as_array().unwrap());
    all.filter(move |fact| fact["type"] == kind)
}

#[test]
fn the_end_of_a_call_names_it_and_its_wait() {
    let events = events(&led("call ann at 2 add k 7\nrun 100ms"));
    let operation = json!({ "type": "add", "amount": "7" });
    let ended = json!({
        "type": "call_ended",
        "call": { "client": "ann", "number": 1, "key": "k", "operation": operation },
        "outcome": { "type": "ok", "result": "7" },
        "took": 40,
    });
    assert_eq!(Vec::from_iter(facts(&events, "call_ended")), [&ended]);
}

#[test]
fn the_figures_can_be_counted_from_the_events() {
    let history = History::of("nodes 1 2 3 4 5\nchaos 20s").unwrap();
    let (events, stats) = (events(&history), json!(stats(&history)));
    assert!(
        events.iter().map(|event| event["step"].clone()).eq((1..=history.steps()).map(Value::from))
    );
    assert_eq!(stats["elections"], facts(&events, "elected").count());
    let answers = facts(&events, "call_ended").filter(|fact| fact["outcome"]["type"] == "ok");
    let mut waits = Vec::from_iter(answers.map(|fact| fact["took"].as_u64().unwrap()));
    waits.sort_unstable();
    assert_eq!(stats["answeredWait"]["median"], waits[(waits.len() - 1) / 2]);
    for (kind, count) in stats["envelopes"].as_object().unwrap() {
        let sent =
            facts(&events, "sent").filter(|fact| fact["envelope"]["message"]["type"] == **kind);
        assert_eq!(*count, sent.count(), "{kind}");
    }
}

#[test]
fn text_that_a_terminal_would_act_on_is_escaped_and_kept() {
    let value = "é\u{202e}\u{9b}";
    let history = led(&format!("propose 1 \"{value}\""));
    assert!(!Replay::new(&history).event_lines(Step::MAX).contains(['\u{202e}', '\u{9b}']));
    assert_eq!(facts(&events(&history), "proposed").next().unwrap()["entry"]["value"], value);
}
