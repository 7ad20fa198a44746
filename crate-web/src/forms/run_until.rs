//! Running on to a moment, a slot or an envelope.

use stopsign_app::model::Change;
use stopsign_app::session::Goal;
use stopsign_scenario::history::Moment;
use strum::VariantArray;
use yew::prelude::*;

use super::fields::{input, on_submit};
use crate::views::Page;

pub fn run_until(page: &Page) -> Html {
    let moment = |&moment: &Moment| {
        page.button("small", &moment.to_string(), Change::RunUntil(Goal::Moment(moment)).into())
    };
    let choices = &page.model.world().observer().choices;
    let next_slot = page.model.world().observer().log.highest_slot() + 1;
    let open_slot =
        (next_slot..).find(|&slot| choices.chosen(slot).next().is_none()).unwrap_or(next_slot);
    let chosen = on_submit(page, move |fields| match fields.number("slot")?.unwrap_or(open_slot) {
        0 => Err("There is no slot 0. The first is slot 1.".into()),
        slot => Ok(Change::RunUntil(Goal::SlotChosen(slot)).into()),
    });
    let scenario = page.model.session().history().scenario().clone();
    let sent = on_submit(page, move |fields| {
        match scenario.parse_pattern(&fields.text_or("envelope", "accept")) {
            Ok(pattern) if pattern.name.is_none() => {
                Ok(Change::RunUntil(Goal::Envelope(pattern)).into())
            }
            Ok(_) => Err(
                "That is no kind of envelope. Describe one like this: accept from 1 to 2 slot 3."
                    .into(),
            ),
            Err(problem) => {
                Err(format!("That is no envelope: {}; {}", problem.message, problem.help))
            }
        }
    });
    html! {
        <>
            <h3>{"The next…"}</h3>
            <div class="buttons">{ for Moment::VARIANTS.iter().map(moment) }</div>
            <form class="inline" onsubmit={chosen}>{ input("Slot", "slot", "number", &open_slot.to_string()) }<button class="small">{"is chosen"}</button></form>
            <form class="inline" onsubmit={sent}>{ input("Envelope", "envelope", "text", "accept") }<button class="small">{"is sent"}</button></form>
        </>
    }
}
