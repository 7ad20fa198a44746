//! The lesson's card: where the student is, the answers to a question, and a challenge's goals.

use stopsign_app::model::{LessonMove, Message, Study};
use stopsign_words::lesson::{Answer, BeatKind, Challenge};
use stopsign_world::text::harmless;
use yew::prelude::*;

use super::{Page, widgets};
use crate::browser::{address, measure::prefers_stillness};
use crate::library::{LESSONS, index_of_lesson, title_of};

/// The link to the lesson after this one.
pub fn next_in_course(page: &Page) -> Option<Html> {
    let study = page.model.study()?;
    let next = LESSONS.get(index_of_lesson(study.slug()?)? + 1)?;
    Some(html! {
        <a class={classes!("button", study.is_done().then_some("primary"))} href={address::of_lesson(next.slug)} title={title_of(next.text)}>{"Next lesson"}</a>
    })
}

pub fn lesson(page: &Page, next_lesson: Option<Html>) -> Option<Html> {
    let (model, study) = (&page.model, page.model.study()?);
    let go = |step| Message::Lesson(step);
    let (beats, is_unanswered) = (study.beats().len(), study.awaits_answer());
    let onward = match next_lesson {
        _ if !model.is_on_lesson() && !model.is_attempt() => {
            page.button("primary", "Return to the lesson", go(LessonMove::GoTo(study.beat())))
        }
        _ if is_unanswered || !study.is_last_beat() => html! {
            <button type="button" class={if is_unanswered { "" } else { "primary" }}
                onclick={page.send.reform(move |_| go(LessonMove::Next { instantly: prefers_stillness() }))}>
                { if is_unanswered { "Reveal" } else { "Next" } }
            </button>
        },
        Some(next) => next,
        // Still a button, which keeps the focus that Next had.
        None => html! { <button type="button" aria-disabled="true">{"The end"}</button> },
    };
    Some(html! {
        <section class="card lesson" aria-label="Lesson">
            <div class="card-head">
                <button type="button" aria-disabled={(study.beat() == 0).then_some("true")} onclick={page.on(go(LessonMove::Previous))}>{"Previous"}</button>
                <label class="place">{format!("{} of {beats}", study.beat() + 1)}<progress max={beats.to_string()} value={(study.beat() + 1).to_string()} /></label>
                {onward}
            </div>
            { match &study.current().kind {
                BeatKind::Say => Html::default(),
                BeatKind::Ask(answers) => question(page, study, answers),
                BeatKind::Challenge(_) if !model.is_on_lesson() && !model.is_attempt() => html! {
                    <div class="card-body" aria-live="polite">
                        <h2>{"Not your attempt"}</h2>
                        { widgets::hint("Only your own actions from the start of the challenge count. This run comes from the solution, from a search or from an earlier step.") }
                        <div class="buttons">
                            { page.button("small", "Start again", go(LessonMove::GoTo(study.beat()))) }
                            { page.button("small", "Show a solution", go(LessonMove::ShowSolution)) }
                        </div>
                    </div>
                },
                BeatKind::Challenge(challenge) => goals(page, study, challenge),
            } }
        </section>
    })
}

fn question(page: &Page, study: &Study, answers: &[Answer]) -> Html {
    let answer = |(index, answer): (usize, &Answer)| {
        let (is_picked, verdict) = (
            study.bookmark().answer == Some(index),
            if answer.is_right { "Right. " } else { "No. " },
        );
        html! {
            <li class={is_picked.then_some(if answer.is_right { "right" } else { "wrong" })}>
                { page.toggle("answer", &harmless(&answer.text), is_picked, Message::Lesson(LessonMove::Answer(index))) }
                if is_picked { <p><strong>{verdict}</strong>{harmless(&answer.explanation)}</p> }
            </li>
        }
    };
    html! {
        <div class="card-body" aria-live="polite">
            <h2>{"Predict first"}</h2>
            <ul class="answers">{ for answers.iter().enumerate().map(answer) }</ul>
        </div>
    }
}

fn goals(page: &Page, study: &Study, challenge: &Challenge) -> Html {
    let goals = page.model.goals().unwrap_or_default();
    let heading = match (page.model.is_on_lesson(), page.model.is_solved()) {
        (true, _) => "One solution",
        (false, true) => "Solved!",
        (false, false) => "Your challenge",
    };
    let goal = |(text, is_met): (String, bool)| {
        let (class, sign, label) =
            if is_met { ("holds", "✓", "met") } else { ("hint", "○", "not met") };
        html! { <li><span {class} role="img" aria-label={label}>{sign}</span>{" "}{harmless(&text)}</li> }
    };
    let button = |label, step| page.button("small", label, Message::Lesson(step));
    html! {
        <div class="card-body" aria-live="polite">
            <h2>{heading}</h2>
            <ul aria-label="Goals">{ for goals.into_iter().map(goal) }</ul>
            { study.bookmark().hint.and_then(|hint| challenge.hints.get(hint)).map(|hint| widgets::hint(&harmless(hint))) }
            <div class="buttons">
                if !challenge.hints.is_empty() { { button("Hint", LessonMove::Hint) } }
                { button("Start again", LessonMove::GoTo(study.beat())) }
                { button("Show a solution", LessonMove::ShowSolution) }
            </div>
        </div>
    }
}
