//! Causal explanations, whose lines lead to their steps.

use stopsign_app::model::{Move, Show};
use stopsign_words::explain::{Explanation, Reason, explain};
use yew::prelude::*;

use crate::views::{Page, widgets};

pub fn why(page: &Page) -> Html {
    let (model, history) = (&page.model, page.model.session().history());
    // Visiting a line must not pull the explanation from under the reader.
    let asked_in = model.focus().asked_at().map(|step| history.at(step).world);
    let explanations =
        explain(history, asked_in.as_ref().unwrap_or(model.world()), model.selection());
    let reason = |Reason { sentence, step, lit }| {
        let is_visited = model.focus().asked_at().is_some() && step == Some(model.step());
        html! {
            <li class={is_visited.then_some("visited")}>
                {widgets::sentence(&sentence)}{" "}
                { step.map(|step| page.button("link", &format!("step {step}"), Move::Visit(step, lit.into()).into())) }
            </li>
        }
    };
    let explanation = |Explanation { question, reasons }| html! { <><h3>{question}</h3><ol>{ for reasons.into_iter().map(reason) }</ol></> };
    html! {
        <div class="why">
            if let Some(step) = model.focus().asked_at() {
                { page.button("small", &format!("Return to step {step}, where you asked"), Move::Seek(step).into()) }
            }
            if explanations.is_empty() { { widgets::hint("Pick a slot, a node, an envelope or a call to ask why.") } }
            <>{ for explanations.into_iter().map(explanation) }</>
            if model.selection().is_some() { { page.button("small", "Ask about this step instead", Show::Selection(None).into()) } }
        </div>
    }
}
