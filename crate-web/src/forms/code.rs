//! Where to begin with a node of one's own.

use std::rc::Rc;

use stopsign_app::code::Starter;
use stopsign_app::model::{Form, Load, Show};
use yew::prelude::*;

use crate::views::{Page, widgets};

const STARTERS: [Starter; 3] = [
    Starter {
        name: "A skeleton to fill in",
        about: "Each node decides alone. Find out why that is wrong, and mend it.",
        title: "Your node",
        code: include_str!("../../../nodes/javascript/skeleton.js"),
    },
    Starter {
        name: "A Multi-Paxos to break",
        about: "It works. Take out a line, and see whether that mattered.",
        title: "Your Paxos",
        code: include_str!("../../../nodes/javascript/paxos.js"),
    },
    Starter {
        name: "A Raft to break",
        about: "It works too, and stop signs change its members.",
        title: "Your Raft",
        code: include_str!("../../../nodes/javascript/raft.js"),
    },
];

pub fn starters(page: &Page) -> Html {
    let starter = |starter: &'static Starter| {
        let open = page.send.reform(|_| Load::Work(Rc::new(starter.work())).into());
        html! {
            <li>
                <button type="button" class="row starter" onclick={open}>
                    <strong>{starter.name}</strong>{" "}<span class="hint">{starter.about}</span>
                </button>
            </li>
        }
    };
    html! {
        <>
            <p>{"Write a replicated log in JavaScript. Stopsign gives it a disk, a network, clients and stop signs, draws it, and looks for its bugs."}</p>
            <ul class="rows">{ for STARTERS.iter().map(starter) }</ul>
            <p class="hint">
                {"Code that you have edited is kept under"}
                { page.button("link", "Open", Show::Form(Some(Form::Open)).into()) }
                {", which also takes a .js file."}
            </p>
            { widgets::hint("For Python, Rust or any other language, the command line has --node.") }
        </>
    }
}
