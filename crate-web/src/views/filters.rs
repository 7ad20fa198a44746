//! The sequence view under its filters.

use stopsign_app::model::Show;
use stopsign_core::NodeId;
use stopsign_pictures::picture::SequenceFilter;
use stopsign_world::envelope::Kind;
use stopsign_world::selection::Selection;
use yew::prelude::*;

use super::widgets::{select, value_of};
use super::{Page, Sequence};

pub fn filtered_sequence(page: &Page) -> Html {
    let (model, filter) = (&page.model, page.model.sequence_filter());
    let past_of = filter.past_of;
    let change = |edit: fn(&mut SequenceFilter, &str)| {
        let filter = filter.clone();
        page.send.reform(move |event: Event| {
            let mut filter = filter.clone();
            edit(&mut filter, &value_of(&event));
            Show::Filter(filter).into()
        })
    };
    let any = |label: &str| [(String::new(), label.to_owned())].into_iter();
    let nodes = any("All nodes").chain(
        model
            .cluster_scene()
            .nodes
            .into_iter()
            .map(|node| (node.id.0.to_string(), model.world().names().of(node.id))),
    );
    let kinds = any("All kinds")
        .chain(model.world().kinds().into_iter().map(|kind| (kind.to_string(), kind.to_string())));
    let target = match model.selection() {
        Some(Selection::Step(step)) => step,
        _ => model.step(),
    };
    let toggled = SequenceFilter { past_of: past_of.xor(Some(target)), ..filter.clone() };
    let toggle_past = page.on(Show::Filter(toggled).into());
    html! {
        <>
            // A select that the user has touched ignores `selected`, so other work gets new ones.
            <div class="filters" key={model.version().generation}>
                { select("Filter by node", nodes, filter.node.map(|id| id.0.to_string()), change(|filter, value| filter.node = value.parse().ok().map(NodeId))) }
                { select("Filter by kind", kinds, filter.kind.map(|kind| kind.to_string()), change(|filter, value| {
                    filter.kind = Kind::named(value).ok().filter(|_| !value.is_empty());
                })) }
                <input type="number" min="1" placeholder="Any slot" value={filter.slot.map(|slot| slot.to_string()).unwrap_or_default()} aria-label="Filter by slot"
                    oninput={change(|filter, value| filter.slot = value.parse().ok()).reform(Event::from)} />
                <label class="tick">
                    <input type="checkbox" checked={past_of.is_some()} onchange={toggle_past} />
                    {format!("Only the causal past of step {}", past_of.unwrap_or(target))}
                </label>
            </div>
            <Sequence ..page.clone() />
        </>
    }
}
