//! The state of the checks.

use stopsign_app::model::Move;
use stopsign_words::narrate::describe_violation;
use stopsign_world::check::Check;
use stopsign_world::observer::Verdict;
use yew::prelude::*;

use crate::views::{Page, widgets};

pub fn checks(page: &Page) -> Html {
    let world = page.model.world();
    let check = |check: Check| match world.observer().verdict(check) {
        Verdict::Holds => html! {
            <li><span class="holds" role="img" aria-label="holds">{"✓"}</span><p><code>{check.to_string()}</code>{" "}{check.holds_when()}</p></li>
        },
        Verdict::NotApplicable => html! {
            <li><span role="img" aria-label="not checked">{"–"}</span><p><code>{check.to_string()}</code>{" "}{"Does not apply: it needs votes, which only the built-in core shows."}</p></li>
        },
        Verdict::Inconclusive(step) => html! {
            <li>
                <span class="alarm" role="img" aria-label="inconclusive">{"?"}</span>
                <p>
                    <code class="alarm">{check.to_string()}</code>{" "}{"Inconclusive: the calls on one key have too many orders to try."}
                    { page.button("link", &format!("step {step}"), Move::Seek(step).into()) }
                </p>
            </li>
        },
        Verdict::Violated(violation) => html! {
            <li>
                <span class="alarm" role="img" aria-label="violated">{"✗"}</span>
                <p>
                    <code class="alarm">{check.to_string()}</code>{" "}{widgets::sentence(&describe_violation(violation, world))}
                    { for violation.steps().into_iter().map(|step| page.button("link", &format!("step {step}"), Move::Seek(step).into())) }
                </p>
            </li>
        },
    };
    html! { <ul class="checks">{ for world.observer().checks().map(check) }</ul> }
}
