//! The top of the page: the main menu, and the sentence for the step.

use stopsign_sim::lesson::Term;
use stopsign_sim::observer::Check;
use stopsign_sim::text::{harmless, listed};
use strum::VariantArray;
use yew::prelude::*;

use super::{Page, widgets};
use crate::library::{GLOSSARY, place_of_lesson};
use crate::model::{Form, Message, Panel, Study};

pub fn header(page: &Page) -> Html {
    let model = &page.model;
    let form = |label, form| {
        page.toggle("", label, model.form == Some(form), Message::ShowForm(Some(form)))
    };
    let number = model.study().and_then(|study| place_of_lesson(study.slug.as_deref()?));
    let title =
        number.map(|place| format!("Lesson {} · ", place + 1)).unwrap_or_default() + &model.title();
    html! {
        <header>
            <h1><span class="logo"></span>{"Stopsign"}</h1>
            <nav aria-label="Scenarios">
                { form("Lessons", Form::Lessons) }
                { form("Open", Form::Open) }
                { form("New cluster", Form::NewCluster) }
                if model.trace.is_none() { { form("Break a rule", Form::Rules) } }
            </nav>
            <p class="title">{title}</p>
            if model.trace.is_none() {
                { rules_off(page) }
                { checks(page) }
                { form("Share", Form::Share) }
            } else {
                { page.button("", "Close the trace", Message::CloseTrace) }
            }
            { page.toggle("present", "Present", model.is_presenting, Message::TogglePresenting) }
            <button type="button" aria-label="Help and keys" onclick={page.on(Message::ShowForm(Some(Form::Help)))}>{"?"}</button>
        </header>
    }
}

fn rules_off(page: &Page) -> Html {
    let off: Vec<_> = page.model.world().setup().rules.disabled().collect();
    let label = match off.len() {
        0 => return Html::default(),
        1 => format!("Rule off: {}", off[0]),
        count => format!("{count} rules off"),
    };
    page.button("rule-off", &label, Message::ShowForm(Some(Form::Rules)))
}

fn checks(page: &Page) -> Html {
    let (class, label) = match page.model.world().observer().violations() {
        [] => ("bare holds", format!("✓ All {} checks hold", Check::VARIANTS.len())),
        [first, _, _, rest @ ..] => {
            ("bare alarm", format!("✗ {} and {} more violated", first.check(), rest.len() + 2))
        }
        few => ("bare alarm", format!("✗ {} violated", listed(few.iter().map(|it| it.check())))),
    };
    page.button(class, &label, Message::ShowPanel(Panel::Checks))
}

/// Text whose terms explain themselves on hover or focus.
fn with_terms(text: &str) -> Html {
    let piece = |(words, term): (&str, Option<&Term>)| match term {
        Some(term) => {
            html! { <span class="term" tabindex="0" role="term" aria-description={term.definition}>{words.to_owned()}</span> }
        }
        None => html! { {words.to_owned()} },
    };
    GLOSSARY.annotate(&harmless(text)).into_iter().map(piece).collect()
}

pub fn headline(page: &Page) -> Html {
    let model = &page.model;
    let narration =
        model.session.history().narration(model.step()).filter(|_| model.trace.is_none());
    let beat = model
        .study()
        .filter(|study| model.is_on_lesson() || study.is_challenge())
        .map(|study| study.current());
    let (taught, is_teaching) = (beat.map(|beat| &*beat.text), beat.is_some());
    let narration = narration.filter(|_| model.study().is_none());
    // Announcing every step of a fast run would drown a screen reader.
    let live = if model.playing.is_some() && model.speed > 1.0 { "off" } else { "polite" };
    let aside = match (
        model.notice.as_deref().or(model.warning),
        model.job_progress().filter(|_| !model.is_job_an_edit_not_begun()),
    ) {
        (_, Some(progress)) => html! {
            <p class="notice">
                <label>{"Running…"}<progress max="100" value={((progress * 100.0) as u32).to_string()} /></label>
                { page.button("small", "Cancel", Message::CancelJob) }
            </p>
        },
        (Some(notice), _) => html! {
            <p class="notice" role="alert"><span>{notice.to_string()}</span>{ page.button("small", "Dismiss", Message::Dismiss) }</p>
        },
        // The step's own sentence can give the answer away.
        _ if is_teaching && model.study().is_some_and(Study::awaits_answer) => {
            html! { <p class="narration"></p> }
        }
        _ if is_teaching => {
            html! { <p class="narration" aria-live="off">{widgets::sentence(&model.sentence())}</p> }
        }
        _ => html! { <p class="narration">{narration.map(with_terms)}</p> },
    };
    html! {
        <section class="headline" aria-label="This step" aria-live={live}>
            {aside}
            <p class="sentence">{ taught.map_or_else(|| widgets::sentence(&model.sentence()), with_terms) }</p>
        </section>
    }
}
