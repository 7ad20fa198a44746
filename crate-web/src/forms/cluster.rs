//! Starting afresh, with a cluster of the user's choosing.

use std::rc::Rc;

use stopsign_app::advice;
use stopsign_app::model::{Code, Load, Message};
use stopsign_app::work::{SavedCode, Work};
use stopsign_core::NodeId;
use stopsign_scenario::parse;
use stopsign_world::configuration::Mode;
use stopsign_world::limits::{MAX_MACHINES, MAX_VOTERS};
use stopsign_world::setup::Setup;
use yew::prelude::*;

use super::fields::{self, Fields, choice, input, on_submit};
use crate::views::{Page, widgets};

fn read(fields: &Fields, title: &str, code: Option<SavedCode>) -> Result<Message, String> {
    let (voters, learners): (u16, u16) =
        (fields.number("voters")?.unwrap_or(3), fields.number("learners")?.unwrap_or(0));
    let setup = Setup {
        title: title.into(),
        voters: (1..=voters).map(NodeId).collect(),
        learners: (voters + 1..=voters + learners).map(NodeId).collect(),
        mode: fields.mode(),
        quorums: fields.quorums(voters.into())?,
        manual_handover: fields.text("handover") == "manual",
        latency: if fields.text("latency") == "uneven" {
            (5, 40)
        } else {
            Setup::default().latency
        },
        seed: fields.number("seed")?.unwrap_or(1),
        ..Setup::default()
    };
    let text = advice::new_cluster(&setup, fields.text("clients") == "steady");
    parse(&text).map_err(|problem| problem.help)?;
    Ok(Load::Play(Rc::new(Work { code, ..Work::of_scenario(&text, 0) })).into())
}

pub fn new_cluster(page: &Page) -> Html {
    let counts = |range: std::ops::RangeInclusive<usize>| {
        range.map(|count| (count.to_string(), count.to_string()))
    };
    let pairs = |pairs: [(&str, &str); 2]| {
        pairs.map(|(value, label)| (value.to_owned(), label.to_owned())).into_iter()
    };
    // While the user's code is in sight, the cluster is of that.
    let code = page
        .model
        .code()
        .filter(|code| code.node().is_some() && !code.is_hidden())
        .map(Code::saved);
    let has_core = code.is_none();
    let title = if has_core { Setup::default().title } else { page.model.title() };
    html! {
        <form onsubmit={on_submit(page, move |fields| read(fields, &title, code.clone()))}>
            if !has_core { { widgets::hint("It runs your code. For Stopsign’s own Paxos, hide Your code first.") } }
            { choice("Voters", "voters", counts(1..=MAX_VOTERS), "3") }
            if has_core { { fields::mode(Mode::Leader) } }
            { choice("Clients", "clients", pairs([("steady", "calling steadily"), ("none", "none")]), "steady") }
            { choice("Handover", "handover", pairs([("automatic", "automatic"), ("manual", "by hand")]), "automatic") }
            <details>
                <summary>{if has_core { "Learners, quorums, latency and seed" } else { "Learners, latency and seed" }}</summary>
                { choice("Learners", "learners", counts(0..=MAX_MACHINES - MAX_VOTERS), "0") }
                if has_core { { fields::quorums() } }
                { choice("Latency", "latency", pairs([("even", "10 ms"), ("uneven", "5 to 40 ms")]), "even") }
                { input("Seed", "seed", "number", "1") }
            </details>
            <button class="primary">{"Start"}</button>
        </form>
    }
}
