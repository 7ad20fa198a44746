//! The envelopes in flight, and what can be done to each.

use stopsign_app::model::{Change, Show, shown_envelopes};
use stopsign_pictures::picture::Hue;
use stopsign_words::inspect::envelope_fields;
use stopsign_words::narrate::stamped_label;
use stopsign_world::action::Intervention;
use stopsign_world::envelope::{Envelope, EnvelopeId, Hold};
use stopsign_world::selection::Selection;
use stopsign_world::time::{Millis, Span, Step};
use stopsign_world::world::World;
use yew::prelude::*;

use crate::views::widgets::{select, value_of};
use crate::views::{Page, widgets};

const MOST_ROWS: usize = 30;
const DELAYS: [Millis; 5] = [20, 100, 500, 2000, 10_000];

#[derive(Default)]
struct OpenRow {
    index: usize,
    step: Step,
    revision: u32,
}

#[function_component]
pub fn Envelopes(page: &Page) -> Html {
    let (model, network) = (&page.model, page.model.world().network());
    let last = use_mut_ref(OpenRow::default);
    let picked = match model.selection() {
        Some(Selection::Envelope(id)) => network.find(id),
        _ => None,
    };
    let picked_id = picked.map(|envelope| envelope.id);
    let shown = shown_envelopes(model);
    let count = shown.clone().count();
    let mut rows: Vec<_> = shown.take(MOST_ROWS).collect();
    rows.extend(picked.filter(|picked| rows.iter().all(|row| row.id != picked.id)));
    // After an action the open row stays where it is, so that the same button is under the pointer.
    let mut last = last.borrow_mut();
    let stays = model.version().edits != last.revision || model.step() == last.step;
    let usual = if stays { last.index.min(rows.len().saturating_sub(1)) } else { 0 };
    let open = rows.iter().position(|row| Some(row.id) == picked_id).unwrap_or(usual);
    *last = OpenRow { index: open, step: model.step(), revision: model.version().edits };
    html! {
        <section class="in-flight" aria-label="In flight">
            <div class="list-head">
                <h3>{format!("In flight · {count}")}</h3>
                <label class="tick"><input type="checkbox" checked={model.layout().shows_quiet()} onchange={page.on(Show::ToggleQuiet.into())} />{"Show heartbeats"}</label>
            </div>
            if count == 0 { { widgets::hint("Envelopes wait here for you to deliver, drop, delay or hold them.") } }
            <ul class="rows">{ for rows.iter().enumerate().map(|(index, envelope)| row(page, index, envelope, open == index)) }</ul>
            if count > rows.len() { { widgets::hint(&format!("and {} more", count - rows.len())) } }
        </section>
    }
}

/// `in 6ms`, or why not.
pub fn arrival(envelope: &Envelope, world: &World) -> String {
    match envelope.hold {
        Some(Hold::UntilHandover) => "held for the handover".into(),
        Some(Hold::UntilReleased) => "held".into(),
        None if envelope.arrives_at <= world.now() => "due".into(),
        None => format!("in {}", Span(envelope.arrives_at - world.now())),
    }
}

fn row(page: &Page, index: usize, envelope: &Envelope, is_open: bool) -> Html {
    let (world, id) = (page.model.world(), envelope.id);
    // Reusing a row is quicker, but while playing, a click must not land on the next envelope.
    let key = if page.model.playback().is_playing() {
        format!("envelope {}", id.0)
    } else {
        index.to_string()
    };
    html! {
        <li {key} class={is_open.then_some("open")}>
            <button type="button" class="row" aria-expanded={is_open.to_string()} onclick={page.on(Show::Selection(Some(Selection::Envelope(id))).into())}>
                <strong>{world.names().put_in(format!("{} → {}", envelope.from, envelope.to))}</strong>{" "}
                <code class={Hue::of_id(envelope.configuration, world).class()}>{stamped_label(envelope, world)}</code>{" "}
                <span class="hint">{arrival(envelope, world)}</span>
            </button>
            if is_open { <Opened page={page.clone()} {id} /> }
        </li>
    }
}

#[derive(PartialEq, Properties)]
pub struct OpenedProps {
    pub page: Page,
    pub id: EnvelopeId,
}

/// An envelope's fields and actions, in its card or its row.
#[function_component]
pub fn Opened(OpenedProps { page, id }: &OpenedProps) -> Html {
    let (world, delay) = (page.model.world(), use_state(|| DELAYS[1]));
    let Some(envelope) = world.network().find(*id) else { return Html::default() };
    let act =
        |label, intervention| page.button("small", label, Change::ActOn(*id, intervention).into());
    let hold = |until_handover| Some(Intervention::Hold { name: None, until_handover });
    let set_delay = delay.setter();
    let set_delay = Callback::from(move |event: Event| {
        set_delay.set(value_of(&event).parse().unwrap_or(DELAYS[1]))
    });
    let delays = DELAYS.iter().map(|&time| (time.to_string(), format!("by {}", Span(time))));
    let mut fields = envelope_fields(&envelope.payload, world);
    if envelope.configuration > 0 {
        fields.push(("sent in".into(), format!("C{}", envelope.configuration)));
    }
    html! {
        <>
            { widgets::fields(fields) }
            <div class="buttons">
                { act("Deliver", None) }
                { act("Drop", Some(Intervention::Drop)) }
                { act("Duplicate", Some(Intervention::Duplicate)) }
                if envelope.hold.is_some() {
                    { act("Release", Some(Intervention::Release)) }
                } else {
                    { act("Hold", hold(false)) }
                    <span class="joined">{ act("Delay", Some(Intervention::Delay(*delay))) }{ select("Length of the delay", delays, Some(delay.to_string()), set_delay) }</span>
                    { act("Hold past handover", hold(true)) }
                }
            </div>
        </>
    }
}
