//! Small pieces that several views use.

use std::rc::Rc;

use stopsign_app::model::{Message, Move};
use stopsign_pictures::shape::Shape;
use stopsign_scenario::Problem;
use stopsign_words::narrate::{Sentence, Style};
use stopsign_world::event::Cause;
use stopsign_world::time::Step;
use stopsign_world::world::World;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Page;
use super::picture::Picture;

pub fn sentence(sentence: &Sentence) -> Html {
    let piece = |(style, text): (Style, &str)| {
        let text = text.to_owned();
        match style {
            Style::Plain => html! { {text} },
            Style::Strong => html! { <strong>{text}</strong> },
            Style::Code => html! { <code>{text}</code> },
            Style::Alarm => html! { <code class="alarm">{text}</code> },
        }
    };
    sentence.pieces().map(piece).collect()
}

/// `None` until there is a size to draw for.
pub fn picture(page: &Page, shape: Option<Rc<Shape>>) -> Html {
    html! { if let Some(shape) = shape { <Picture {shape} send={page.send.clone()} /> } }
}

/// Text in which backticks mark names.
pub fn with_names(text: &str) -> Html {
    let piece = |(index, piece): (usize, &str)| {
        if index % 2 == 1 {
            html! { <code>{piece.to_owned()}</code> }
        } else {
            html! { {piece.to_owned()} }
        }
    };
    text.split('`').enumerate().map(piece).collect()
}

/// What is wrong in `text`, and where.
pub fn problem(problem: &Problem, text: &str) -> Html {
    trouble(Some(problem.line_and_column(text)), &problem.message, &problem.help)
}

/// What is wrong, at a line and column if it has a place.
pub fn trouble(place: Option<(usize, usize)>, message: &str, help: &str) -> Html {
    html! {
        <p class="callout" role="alert">
            if let Some((line, column)) = place { <strong>{format!("Line {line}, column {column}: ")}</strong> }
            {with_names(message.trim_end_matches('.'))}{"."}
            <span class="help">{with_names(help)}</span>
        </p>
    }
}

/// A quiet mark for a run that lacks rules because its text is older than they are.
pub fn older_format(world: &World) -> Option<Html> {
    let title = stopsign_words::narrate::describe_format(world.setup().rules)?;
    Some(html! { <span class="hint format" {title}>{"Format 1"}</span> })
}

/// This step's refusal, with what to do about it.
pub fn refusal(world: &World) -> Html {
    let event = world.event();
    let Some(refusal) = event.any_refusal() else { return Html::default() };
    let is_removal = matches!(event.cause, Cause::Handover { .. }) && event.loaded().is_some();
    let advice = match is_removal {
        true => "The stop sign does not name this machine. Keep it running until it is safe to switch off.".into(),
        false => refusal.to_string(),
    };
    html! { <p class="callout"><code class="alarm">{refusal.name().to_string()}</code><span class="help">{advice}</span></p> }
}

pub fn seek_to_slider(event: InputEvent) -> Message {
    Move::Seek(event.target_unchecked_into::<HtmlInputElement>().value_as_number() as Step).into()
}

/// Compares by identity, and keeps the thing alive so that its address stays its own.
pub struct Same<T>(pub Rc<T>);

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// Names, each with its value under it.
pub fn fields<Name: ToString>(fields: Vec<(Name, String)>) -> Html {
    let field = |(name, value): (Name, String)| html! { <div><dt>{name.to_string()}</dt><dd>{value}</dd></div> };
    html! { <dl class="fields">{ for fields.into_iter().map(field) }</dl> }
}

/// The mark in front of a goal.
pub fn tick(is_met: bool) -> Html {
    let (class, sign, label) =
        if is_met { ("holds", "✓", "met") } else { ("hint", "○", "not met") };
    html! { <span {class} role="img" aria-label={label}>{sign}</span> }
}

pub fn hint(text: &str) -> Html {
    html! { <p class="hint">{text.to_owned()}</p> }
}

/// The value of the input or select that `event` came from.
pub fn value_of(event: &Event) -> String {
    let value =
        event.target().and_then(|target| js_sys::Reflect::get(&target, &"value".into()).ok());
    value.and_then(|value| value.as_string()).unwrap_or_default()
}

pub fn options(choices: impl Iterator<Item = (String, String)>, chosen: &str) -> Html {
    choices.map(|(value, label)| html! { <option key={value.clone()} selected={value == chosen} value={value.clone()}>{label}</option> }).collect()
}

/// Outside a form, with no visible label. Each choice is a value and its text.
pub fn select(
    label: &'static str,
    choices: impl Iterator<Item = (String, String)>,
    chosen: Option<String>,
    onchange: Callback<Event>,
) -> Html {
    html! { <select aria-label={label} {onchange}>{ options(choices, &chosen.unwrap_or_default()) }</select> }
}
