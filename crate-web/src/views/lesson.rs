//! Where the student is in a lesson, and what the beat asks: answers to pick from, or goals.

use stopsign_app::model::{LessonMove, Message, Model, Study};
use stopsign_words::lesson::{Answer, BeatKind, Challenge};
use stopsign_world::text::harmless;
use yew::prelude::*;

use super::{Page, widgets};
use crate::browser::{address, measure::prefers_stillness};
use crate::library::{LESSONS, index_of_lesson, title_of};

const MOST_DOTS: usize = 20;

/// The link to the lesson after this one.
pub fn next_in_course(page: &Page) -> Option<Html> {
    let study = page.model.study()?;
    let next = LESSONS.get(index_of_lesson(study.slug()?)? + 1)?;
    Some(html! {
        <a class={classes!("button", study.is_done().then_some("primary"))} href={address::of_lesson(next.slug)} title={title_of(next.text)}>{"Next lesson"}</a>
    })
}

pub fn navigation(page: &Page, next_lesson: Option<Html>) -> Option<Html> {
    let (model, study) = (&page.model, page.model.study()?);
    let go = |step| Message::Lesson(step);
    let (beats, is_unanswered) = (study.beats().len(), study.can_reveal());
    let onward = match next_lesson {
        _ if !model.is_on_lesson() && !model.is_attempt() => {
            page.button("primary", "Return to the lesson", go(LessonMove::GoTo(study.beat())))
        }
        _ if is_unanswered || !study.is_last_beat() => html! {
            <button type="button" class={if is_unanswered { "forward" } else { "primary forward" }} data-repeats=""
                onclick={page.send.reform(move |_| go(LessonMove::Next { instantly: prefers_stillness() }))}>
                { if is_unanswered { "Reveal" } else { "Next" } }
            </button>
        },
        Some(next) => next,
        // Still a button, which keeps the focus that Next had.
        None => html! { <button type="button" aria-disabled="true">{"The end"}</button> },
    };
    // For the pointer. The keys go from sentence to sentence already.
    let dot = |beat: usize| {
        let class = classes!(
            (beat < study.beat()).then_some("past"),
            (beat == study.beat()).then_some("here")
        );
        html! { <button type="button" {class} tabindex="-1" aria-label={format!("Sentence {}", beat + 1)} onclick={page.on(go(LessonMove::GoTo(beat)))}></button> }
    };
    Some(html! {
        <section class="lesson" aria-label="Lesson">
            <button type="button" class="back" data-repeats="" aria-disabled={(study.beat() == 0).then_some("true")} onclick={page.on(go(LessonMove::Previous))}>{"Previous"}</button>
            <div class="place">
                <div class="dots">{ for (0..beats).filter(|_| beats <= MOST_DOTS).map(dot) }</div>
                <span>{format!("{} of {beats}", study.beat() + 1)}</span>
            </div>
            {onward}
        </section>
    })
}

pub fn has_task(model: &Model) -> bool {
    model.study().is_some_and(|study| !matches!(study.current().kind, BeatKind::Say))
}

/// What the beat asks of the student, if anything.
pub fn task(page: &Page) -> Option<Html> {
    let (model, study) = (&page.model, page.model.study()?);
    let button = |label, step| page.button("small", label, Message::Lesson(step));
    let contents = match &study.current().kind {
        BeatKind::Say => return None,
        BeatKind::Ask(answers) => question(page, study, answers),
        BeatKind::Challenge(challenge) if !model.is_on_lesson() && !model.is_attempt() => html! {
            <>
                <h2>{"Not your attempt"}</h2>
                { widgets::hint("Only your own actions from the start of the challenge count. This run comes from the solution, from a search or from an earlier step.") }
                <div class="buttons">
                    { button("Start again", LessonMove::GoTo(study.beat())) }
                    if challenge.has_solution { { button("Show a solution", LessonMove::ShowSolution) } }
                </div>
            </>
        },
        BeatKind::Challenge(challenge) => goals(page, study, challenge),
    };
    Some(html! {
        <section class="card task" aria-label="Task"><div class="card-body" aria-live="polite">{contents}</div></section>
    })
}

fn question(page: &Page, study: &Study, answers: &[Answer]) -> Html {
    let is_marked = !study.is_unmarked_question();
    let answer = |(index, answer): (usize, &Answer)| {
        let is_picked = study.bookmark().answer == Some(index);
        let (class, verdict) =
            if answer.is_right { ("right", "Right. ") } else { ("wrong", "No. ") };
        html! {
            <li class={(is_picked && is_marked).then_some(class)}>
                { page.toggle("answer", &harmless(&answer.text), is_picked, Message::Lesson(LessonMove::Answer(index))) }
                if is_picked && is_marked { <p><strong>{verdict}</strong>{harmless(&answer.explanation)}</p> }
            </li>
        }
    };
    html! {
        <>
            <h2>{ if is_marked { "Predict first" } else { "Your answer" } }</h2>
            <ul class="answers">{ for answers.iter().enumerate().map(answer) }</ul>
            if !is_marked { { widgets::hint("It is kept for Hand in, and you can change it until then.") } }
        </>
    }
}

fn goals(page: &Page, study: &Study, challenge: &Challenge) -> Html {
    let goals = page.model.goals().unwrap_or_default();
    let heading =
        match (page.model.is_on_lesson() && challenge.has_solution, page.model.is_solved()) {
            (true, _) => "One solution",
            (false, true) => "Solved!",
            (false, false) => "Your challenge",
        };
    let goal = |(text, is_met): (String, bool)| {
        html! { <li>{ widgets::tick(is_met) }{" "}{harmless(&text)}</li> }
    };
    let button = |label, step| page.button("small", label, Message::Lesson(step));
    html! {
        <>
            <h2 class={page.model.is_solved().then_some("holds")}>{heading}</h2>
            <ul class="goals" aria-label="Goals">{ for goals.into_iter().map(goal) }</ul>
            { study.bookmark().hint.and_then(|hint| challenge.hints.get(hint)).map(|hint| html! { <p class="clue">{harmless(hint)}</p> }).unwrap_or_default() }
            <div class="buttons">
                if !challenge.hints.is_empty() { { button("Hint", LessonMove::Hint) } }
                { button("Start again", LessonMove::GoTo(study.beat())) }
                if challenge.has_solution { { button("Show a solution", LessonMove::ShowSolution) } }
            </div>
        </>
    }
}
