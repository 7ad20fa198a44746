//! Lines in and lines out, and the instances that one process holds.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::node::{Answer, Node, NodeId, Show, Start};

#[derive(Deserialize)]
struct Request {
    instance: u64,
    #[serde(flatten)]
    call: Call,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Call {
    Start(Start),
    Tick,
    Campaign,
    Propose {
        value: String,
    },
    Message {
        from: NodeId,
        body: Value,
    },
    Stop,
    #[serde(other)]
    Unknown,
}

struct Life<N> {
    node: N,
    shown: Show,
}

thread_local! {
    static LAST_PANIC: Cell<String> = const { Cell::new(String::new()) };
}

/// Answers requests until standard input ends.
pub fn serve<N: Node>() -> io::Result<()> {
    serve_on::<N>(io::stdin().lock(), io::stdout().lock())
}

/// As [`serve`], on other streams.
pub fn serve_on<N: Node>(input: impl Read, output: impl Write) -> io::Result<()> {
    note_panics();
    let (mut input, mut output) = (BufReader::new(input), BufWriter::new(output));
    let mut lives = HashMap::new();
    let mut line = String::new();
    while input.read_line(&mut line)? > 0 {
        let request = serde_json::from_str(&line)?;
        match panic::catch_unwind(AssertUnwindSafe(|| handle::<N>(&mut lives, request))) {
            Ok(answer) => serde_json::to_writer(&mut output, &answer)?,
            Err(_) => serde_json::to_writer(&mut output, &json!({ "error": LAST_PANIC.take() }))?,
        }
        output.write_all(b"\n")?;
        // The search sends many requests at once, and one write for all their answers is cheaper.
        if !input.buffer().contains(&b'\n') {
            output.flush()?;
        }
        line.clear();
    }
    Ok(())
}

/// Only a hook is told where a panic happened.
fn note_panics() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let place = info.location().and_then(|place| {
            Some(format!("{}:{}: ", Path::new(place.file()).file_name()?.display(), place.line()))
        });
        LAST_PANIC.set(place.unwrap_or_default() + info.payload_as_str().unwrap_or("panic"));
        print(info);
    }));
}

fn handle<N: Node>(lives: &mut HashMap<u64, Life<N>>, request: Request) -> Answer<N::Message> {
    let Request { instance, call } = request;
    let mut answer = Answer::new();
    match (call, lives.get_mut(&instance).map(|life| &mut life.node)) {
        (Call::Start(start), _) => match N::start(start, &mut answer) {
            Ok(node) => {
                answer.links = N::ORDERED_LINKS.then_some("ordered");
                lives.insert(instance, Life { node, shown: Show::default() });
            }
            Err(reason) => answer.refuse(reason),
        },
        (Call::Stop, _) => drop(lives.remove(&instance)),
        (Call::Unknown, _) | (_, None) => {}
        (Call::Tick, Some(node)) => node.tick(&mut answer),
        (Call::Campaign, Some(node)) => node.campaign(&mut answer),
        (Call::Propose { value }, Some(node)) => node.propose(value, &mut answer),
        (Call::Message { from, body }, Some(node)) => {
            let message =
                serde_json::from_value(body).expect("a message reads back as it was sent");
            node.message(from, message, &mut answer);
        }
    }
    if let Some(life) = lives.get_mut(&instance) {
        let show = life.node.show();
        if show != life.shown {
            life.shown = show.clone();
            answer.show = Some(show);
        }
    }
    answer
}
