//! The inspector: what this step wrote, sent and released, and before beside after.

use stopsign_words::inspect::{Change, changes as changes_between};
use stopsign_words::narrate::FactGroup;
use strum::VariantArray;
use yew::prelude::*;

use crate::views::{Page, widgets};

const MOST_LINES: usize = 40;

pub fn facts(page: &Page) -> Html {
    let facts = page.model.facts();
    let group = |&group: &FactGroup| {
        let lines: Vec<_> =
            facts.iter().filter(|(of, _)| *of == group).map(|(_, line)| line.clone()).collect();
        let is_always_shown =
            matches!(group, FactGroup::Writes | FactGroup::Messages | FactGroup::Released);
        let more = lines.len().saturating_sub(MOST_LINES);
        (is_always_shown || !lines.is_empty()).then(|| html! {
            <div role="group" aria-label={group.to_string()}>
                <h3>{group.to_string()}</h3>
                <ul>
                    if lines.is_empty() { <li class="hint">{"none"}</li> }
                    { for lines.into_iter().take(MOST_LINES).map(|line| html! { <li>{line}</li> }) }
                    if more > 0 { <li class="hint">{format!("and {more} more")}</li> }
                </ul>
            </div>
        })
    };
    html! { <div class="facts">{ for FactGroup::VARIANTS.iter().filter_map(group) }</div> }
}

pub fn changes(page: &Page) -> Html {
    let model = &page.model;
    if model.step() == 0 {
        return widgets::hint(
            "Press Step, and this shows what each step writes, sends and releases. Pick a node, a slot or an envelope to ask about it or act on it.",
        );
    }
    // The step before costs a replay, which fast playing has no time for and nobody could read.
    let is_racing = model.playback().is_playing() && model.playback().speed() > 4.0;
    let before = (!is_racing).then(|| model.session().history().at(model.step() - 1));
    let changes =
        before.map(|before| changes_between(&before.world, model.world())).unwrap_or_default();
    let row = |Change { what, before, after }| html! { <tr><th scope="row">{what}</th><td class="was">{before}</td><td>{after}</td></tr> };
    html! {
        <>
            { facts(page) }
            if !changes.is_empty() {
                <table aria-label="Before and after">
                    <thead><tr><td></td><th scope="col">{"Before"}</th><th scope="col">{"After"}</th></tr></thead>
                    <tbody>{ for changes.into_iter().map(row) }</tbody>
                </table>
            }
        </>
    }
}
