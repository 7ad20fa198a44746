//! The sentence for the step, under the narration or a notice.

use stopsign_app::model::{Load, Place, Study};
use stopsign_words::lesson::{GLOSSARY, Term};
use stopsign_words::narrate::{describe_chaos, describe_log};
use stopsign_world::text::harmless;
use yew::prelude::*;

use super::{Page, outcome, problem, widgets};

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

/// The page's, with what is wrong with the text above it. A lesson's sentence stands alone there,
/// unless the reader can move from step to step.
pub fn headline_and_problem(page: &Page) -> Html {
    let (model, banner) = (&page.model, problem::banner(page).unwrap_or_default());
    // The log may stand under the code already.
    let has_log = model.needs_controls() && model.code().is_none_or(|code| code.is_hidden());
    headline_under(page, banner, model.needs_controls(), has_log)
}

pub fn headline(page: &Page) -> Html {
    headline_under(page, Html::default(), true, true)
}

fn headline_under(page: &Page, banner: Html, tells_of_steps: bool, has_log: bool) -> Html {
    let model = &page.model;
    let narration = model.narration();
    let beat = model
        .study()
        .filter(|study| model.is_on_lesson() || (study.is_challenge() && model.is_attempt()))
        .map(|study| &*study.current().text);
    let is_told = model.playback().is_touring() || model.goes_by_sentence();
    let taught = beat.or(narration.filter(|_| is_told));
    let narration = narration.filter(|_| model.study().is_none());
    // Announcing every step of a run that plays would drown a screen reader.
    let live = if model.playback().is_playing() && taught.is_none() { "off" } else { "polite" };
    let step_live =
        if model.is_attempt() && !model.playback().is_playing() { "polite" } else { "off" };
    let aside = match (
        progress(page).or_else(|| outcome::notice(page, Place::Headline)),
        model.chaos(),
    ) {
        (Some(news), _) => news,
        _ if !tells_of_steps => Html::default(),
        // The step's own sentence can give the answer away.
        _ if beat.is_some() && model.study().is_some_and(Study::awaits_answer) => {
            html! { <p class="narration"></p> }
        }
        _ if taught.is_some() => {
            html! { <p class="narration step" aria-live={step_live}>{widgets::sentence(&model.sentence())}</p> }
        }
        (_, Some(mix)) => {
            html! { <p class="narration chaos">{narration.map(with_terms)}{" "}<span>{describe_chaos(mix)}</span></p> }
        }
        _ => html! { <p class="narration">{narration.map(with_terms)}</p> },
    };
    let log = describe_log(model.shown()).filter(|_| has_log);
    html! {
        <div class={classes!("headline", log.is_some().then_some("with-log"))} aria-live={live}>
            {banner}
            {aside}
            <p class="sentence">{ taught.map_or_else(|| widgets::sentence(&model.sentence()), with_terms) }</p>
            if let Some(log) = log { <pre class="step-log" tabindex="0" role="group" aria-label="What the node logged" aria-live="off">{log}</pre> }
        </div>
    }
}
