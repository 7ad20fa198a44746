//! Inputs, and reading them. The browser keeps what is typed; a form is read when it is sent.

use stopsign_app::model::{Message, Notify};
use stopsign_core::{NodeId, Quorums};
use stopsign_words::narrate::standing_label;
use stopsign_world::configuration::Mode;
use stopsign_world::names::Names;
use stopsign_world::world::World;
use web_sys::{Element, FormData, HtmlFormElement, HtmlInputElement};
use yew::prelude::*;

use crate::views::Page;
use crate::views::widgets::{options, value_of};

/// A form's fields, by name.
pub struct Fields(FormData);

impl Fields {
    /// Of the form that `event` happened in.
    pub fn of(event: &Event) -> Option<Self> {
        let form = event.target_unchecked_into::<HtmlInputElement>().closest("form").ok()??;
        FormData::new_with_form(&wasm_bindgen::JsCast::unchecked_into::<HtmlFormElement>(form))
            .ok()
            .map(Self)
    }

    pub fn text(&self, name: &str) -> String {
        self.0.get(name).as_string().unwrap_or_default().trim().into()
    }

    /// An empty field means its placeholder.
    pub fn text_or(&self, name: &str, placeholder: &str) -> String {
        Some(self.text(name)).filter(|text| !text.is_empty()).unwrap_or(placeholder.into())
    }

    pub fn is_ticked(&self, name: &str) -> bool {
        self.0.has(name)
    }

    /// `None` if the field is empty.
    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>, String> {
        let text = Some(self.text(name)).filter(|text| !text.is_empty());
        let refuse = |text| {
            format!("That cannot be done: {text} is too large, or not a whole number in digits.")
        };
        text.map(|text| text.parse().map_err(|_| refuse(text))).transpose()
    }

    pub fn id(&self, name: &str) -> NodeId {
        NodeId(self.text(name).parse().unwrap_or(0))
    }

    pub fn ids(&self, name: &str) -> Vec<NodeId> {
        self.0
            .get_all(name)
            .iter()
            .filter_map(|value| value.as_string()?.parse().ok())
            .map(NodeId)
            .collect()
    }

    pub fn mode(&self) -> Mode {
        if self.text("mode") == Mode::Rotating.to_string() { Mode::Rotating } else { Mode::Leader }
    }

    /// `None` for majorities. A size that is left out is the least that meets the other.
    pub fn quorums(&self, voters: usize) -> Result<Option<Quorums>, String> {
        let other = |size: u16| (voters as u16 + 1).saturating_sub(size).max(1);
        let (read, write) = (self.number("read")?, self.number("write")?);
        let sizes = read.or(write.map(other)).zip(write.or(read.map(other)));
        Ok(sizes.map(|(read, write)| Quorums { read, write }))
    }
}

/// A submit handler. `read` gives the message to send, or what is wrong.
pub fn on_submit(
    page: &Page,
    read: impl Fn(&Fields) -> Result<Message, String> + 'static,
) -> Callback<SubmitEvent> {
    let send = page.send.clone();
    Callback::from(move |event: SubmitEvent| {
        event.prevent_default();
        if let Some(fields) = Fields::of(&event) {
            send.emit(read(&fields).unwrap_or_else(|problem| Notify::Notice(Some(problem)).into()));
        }
    })
}

pub fn choice(
    label: &'static str,
    name: &'static str,
    choices: impl Iterator<Item = (String, String)>,
    chosen: &str,
) -> Html {
    html! { <label class="field"><span>{label}</span><select {name} aria-label={label}>{ options(choices, chosen) }</select></label> }
}

/// Opens the fold that `field` is in, if it is in one.
pub fn unfold(field: &Element) {
    if let Ok(Some(fold)) = field.closest("details") {
        _ = fold.set_attribute("open", "");
    }
}

/// A field that is empty until typed in; `placeholder` says what empty means.
pub fn input(
    label: &'static str,
    name: &'static str,
    kind: &'static str,
    placeholder: &str,
) -> Html {
    let min = (kind == "number").then_some("0");
    // The browser cannot say what is wrong with a field that is folded away.
    let oninvalid = |event: Event| unfold(&event.target_unchecked_into());
    html! {
        <label class="field"><span>{label}</span><input {name} type={kind} {min} {oninvalid} placeholder={placeholder.to_owned()} autocomplete="off" /></label>
    }
}

/// A choice of machine that starts at `suggested`.
pub fn machine(world: &World, label: &'static str, name: &'static str, suggested: NodeId) -> Html {
    let choices = world.machines().map(|machine| {
        (
            machine.id.0.to_string(),
            format!("{} · {}", world.names().of(machine.id), standing_label(machine)),
        )
    });
    html! { <Suggestion {label} {name} choices={choices.collect::<Vec<_>>()} suggested={suggested.0.to_string()} /> }
}

#[derive(PartialEq, Properties)]
struct SuggestionProps {
    label: &'static str,
    name: &'static str,
    choices: Vec<(String, String)>,
    suggested: String,
}

/// A choice that follows the run only until the user makes one.
#[function_component]
fn Suggestion(props: &SuggestionProps) -> Html {
    let own = use_state(|| None);
    let is_on_offer = |own: &&String| props.choices.iter().any(|(value, _)| value == *own);
    let chosen = own.as_ref().filter(is_on_offer).unwrap_or(&props.suggested);
    let set_own = own.setter();
    html! {
        <div oninput={move |event: InputEvent| set_own.set(Some(value_of(&event)))}>
            { choice(props.label, props.name, props.choices.iter().cloned(), chosen) }
        </div>
    }
}

pub fn mode(chosen: Mode) -> Html {
    let modes = [(Mode::Leader, "one leader"), (Mode::Rotating, "rotating ownership")];
    choice(
        "Mode",
        "mode",
        modes.into_iter().map(|(mode, label)| (mode.to_string(), label.into())),
        &chosen.to_string(),
    )
}

pub fn quorums() -> Html {
    html! { <>{ input("Read quorum", "read", "number", "majority") }{ input("Write quorum", "write", "number", "majority") }</> }
}

/// A row of machines to tick. Each is an id and a word on it.
pub fn ticks(
    names: &Names,
    legend: &'static str,
    name: &'static str,
    machines: impl Iterator<Item = (NodeId, &'static str)>,
    ticked: &[NodeId],
) -> Html {
    let tick = |(id, note): (NodeId, &str)| {
        html! {
            <label class="tick chip" key={id.0}>
                <input type="checkbox" {name} value={id.0.to_string()} checked={ticked.contains(&id)} />
                {names.of(id)}if !note.is_empty() { {" "}<span class="hint">{note.to_owned()}</span> }
            </label>
        }
    };
    html! { <fieldset><legend>{legend}</legend><div class="buttons">{ for machines.map(tick) }</div></fieldset> }
}
