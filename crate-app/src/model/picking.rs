//! Going through what the cluster's picture shows, for a reader with no pointer.

use stopsign_world::envelope::Envelope;
use stopsign_world::selection::Selection;

use super::state::Model;

/// Heartbeats and the like are left out, unless they are wanted or held. What is selected never is.
pub fn shown_envelopes(model: &Model) -> impl Iterator<Item = &Envelope> + Clone {
    model.world().network().envelopes().filter(|envelope| {
        let (layout, kind) = (model.layout(), envelope.kind());
        let is_of_note = layout.shows_quiet() || !kind.is_quiet() || envelope.hold.is_some();
        is_of_note && !layout.hidden().contains(&kind)
            || model.selection() == Some(Selection::Envelope(envelope.id))
    })
}

/// What comes after the selection, or before it: nodes, envelopes, open calls, then links.
pub fn next_to_pick(model: &Model, backwards: bool) -> Option<Selection> {
    let ids = || model.world().machines().map(|machine| machine.id);
    let calls = model.world().machines().flat_map(|machine| machine.open_calls());
    let links = ids().flat_map(|one| {
        ids().filter(move |&other| one < other).map(move |other| Selection::Link(one, other))
    });
    let mut things: Vec<_> = ids()
        .map(Selection::Node)
        .chain(shown_envelopes(model).map(|envelope| Selection::Envelope(envelope.id)))
        .chain(calls.map(|call| Selection::Call(call.id)))
        .chain(links)
        .collect();
    if backwards {
        things.reverse();
    }
    let at = things.iter().position(|&thing| Some(thing) == model.selection());
    at.and_then(|at| things.get(at + 1)).or(things.first()).copied()
}
