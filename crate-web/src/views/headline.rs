//! The sentence for the step, under the narration or a notice.

use stopsign_app::model::{Load, Notify, Study};
use stopsign_words::lesson::Term;
use stopsign_world::text::harmless;
use yew::prelude::*;

use super::{Page, problem, widgets};
use crate::library::GLOSSARY;

/// Of the job in hand.
pub fn progress(page: &Page) -> Option<Html> {
    let share = page.model.job_progress()?;
    Some(html! {
        <p class="notice">
            <label>{"Running…"}<progress max="100" value={((share * 100.0) as u32).to_string()} /></label>
            { page.button("small", "Cancel", Load::CancelJob.into()) }
        </p>
    })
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

/// The page's, with what is wrong with the text above it.
pub fn headline_and_problem(page: &Page) -> Html {
    headline_under(page, problem::banner(page).unwrap_or_default())
}

pub fn headline(page: &Page) -> Html {
    headline_under(page, Html::default())
}

fn headline_under(page: &Page, banner: Html) -> Html {
    let model = &page.model;
    let narration = model.shown_history().narration(model.step());
    let beat = model
        .study()
        .filter(|study| model.is_on_lesson() || (study.is_challenge() && model.is_attempt()))
        .map(|study| study.current());
    let (taught, is_teaching) = (beat.map(|beat| &*beat.text), beat.is_some());
    let narration = narration.filter(|_| model.study().is_none());
    // Announcing every step of a fast run would drown a screen reader.
    let live = if model.playback().is_playing() && model.playback().speed() > 1.0 {
        "off"
    } else {
        "polite"
    };
    let aside = match (model.notice(), progress(page)) {
        (_, Some(progress)) => progress,
        (Some(notice), _) => html! {
            <p class="notice" role="alert"><span>{notice.to_string()}</span>{ page.button("small", "Dismiss", Notify::Dismiss.into()) }</p>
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
        <div class="headline" aria-live={live}>
            {banner}
            {aside}
            <p class="sentence">{ taught.map_or_else(|| widgets::sentence(&model.sentence()), with_terms) }</p>
        </div>
    }
}
