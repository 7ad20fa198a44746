//! Proposing a command, and making a client call.

use stopsign_app::advice;
use stopsign_app::model::{Change, Model, Study};
use stopsign_pictures::picture::SlotsScene;
use stopsign_scenario::Statement;
use stopsign_world::action::Action;
use stopsign_world::catalog::Request;
use yew::prelude::*;

use super::fields::{self, choice, input, on_submit};
use crate::views::{Page, widgets};

/// A letter for the next slot; in a challenge, the value that its goals speak of.
fn suggestion(model: &Model) -> String {
    let lesson = model.session().branches()[0].history.scenario();
    let proposed = lesson.lines.iter().rev().find_map(|line| match &line.statement {
        Statement::Act(Action::Propose { value, .. }) => Some(value.to_string()),
        _ => None,
    });
    let letter = char::from(b'a' + (SlotsScene::last_slot(model.world()) % 26) as u8);
    proposed.filter(|_| model.study().is_some_and(Study::is_challenge)).unwrap_or(letter.into())
}

pub fn command(page: &Page) -> Html {
    let world = page.model.world();
    let letter = suggestion(&page.model);
    let default = letter.clone();
    let onsubmit = on_submit(page, move |fields| {
        Ok(Change::Act(Action::Propose {
            at: fields.id("at"),
            value: fields.text_or("value", &default).into(),
        })
        .into())
    });
    html! {
        <form {onsubmit}>
            { fields::machine(world, "At", "at", advice::proposer(world, page.model.selection())) }
            { input("Command", "value", "text", &letter) }
            { widgets::hint("It goes straight to that node’s core, with no client and no retry.") }
            <button class="primary">{"Propose"}</button>
        </form>
    }
}

#[function_component]
pub fn ClientCall(page: &Page) -> Html {
    let world = page.model.world();
    let operation = use_state(|| "add".to_owned());
    let client = advice::free_client(world);
    let default_client = client.clone();
    let onsubmit = on_submit(page, move |fields| {
        let value = fields.text_or("value", "1");
        let request = match fields.text("operation").as_str() {
            "get" => Request::Get,
            "put" => Request::Put(value.into()),
            _ => Request::Add(value.parse().map_err(|_| "Only a whole number can be added.")?),
        };
        let (client, key) = (
            fields.text_or("client", &default_client).into(),
            fields.text_or("key", "visits").into(),
        );
        Ok(Change::Act(Action::Call { client, at: fields.id("at"), key, request }).into())
    });
    let set_operation = operation.setter();
    let operations = ["add", "put", "get"].into_iter().map(|name| (name.into(), name.into()));
    html! {
        <form {onsubmit}>
            { input("Client", "client", "text", &client) }
            { fields::machine(world, "Gateway", "at", advice::gateway(world, page.model.selection())) }
            <div onchange={move |event: Event| set_operation.set(widgets::value_of(&event))}>{ choice("Operation", "operation", operations, &operation) }</div>
            { input("Key", "key", "text", "visits") }
            <div hidden={*operation == "get"}>{ input("Value", "value", "text", "1") }</div>
            <button class="primary">{"Call"}</button>
        </form>
    }
}
