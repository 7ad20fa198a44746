use serde_json::{Value, json};
use stopsign_node::{Answer, Node, NodeId, Show, Start, serve_on};

struct Counter(u64);

impl Node for Counter {
    type Message = Value;
    const ORDERED_LINKS: bool = true;

    fn start(start: Start, _: &mut Answer<Value>) -> Result<Self, String> {
        match start.members.len() {
            1 => Err("too few".into()),
            _ => Ok(Self(start.disk.get("count").unwrap_or(0))),
        }
    }

    fn propose(&mut self, value: String, answer: &mut Answer<Value>) {
        assert!(value != "poison", "cannot take that");
        self.0 += 1;
        answer.save("count", self.0);
        answer.decide(self.0, Some(value));
    }

    fn message(&mut self, from: NodeId, message: Value, answer: &mut Answer<Value>) {
        answer.send(from, message);
    }

    fn show(&self) -> Show {
        Show { ballot: self.0.to_string(), ..Show::default() }
    }
}

#[test]
fn each_request_gets_its_answer() {
    let start = |instance, members: &[u64]| json!({"instance": instance, "type": "start", "node": 1, "members": members, "seed": 7, "disk": {"count": 4}});
    let show = |ballot| json!({"ballot": ballot, "leader": null, "votes": []});
    let body = json!({"type": "echo", "big": u64::MAX});
    let exchanges = [
        (start(1, &[1, 2]), json!({"links": "ordered", "show": show("4")})),
        (start(2, &[1]), json!({"refused": "too few"})),
        (json!({"instance": 1, "type": "tick", "new": 1}), json!({})),
        (json!({"instance": 1, "type": "sing"}), json!({})),
        (
            json!({"instance": 1, "type": "propose", "value": "x"}),
            json!({"save": {"count": 5}, "decided": [{"slot": 5, "value": "x"}], "show": show("5")}),
        ),
        (
            json!({"instance": 1, "type": "message", "from": 2, "body": body}),
            json!({"send": [{"to": 2, "body": body}]}),
        ),
        (
            json!({"instance": 1, "type": "propose", "value": "poison"}),
            json!({"error": "wire.rs:18: cannot take that"}),
        ),
        (json!({"instance": 1, "type": "stop"}), json!({})),
    ];
    let input: String = exchanges.iter().map(|(request, _)| format!("{request}\n")).collect();
    let mut output = Vec::new();
    serve_on::<Counter>(input.as_bytes(), &mut output).unwrap();

    let output = String::from_utf8(output).unwrap();
    let answers: Vec<Value> = output.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(answers, exchanges.map(|(_, answer)| answer));
}
