//! Giving homework out, and handing it in.

use stopsign_app::link;
use stopsign_app::model::{HandIn, students_copy};
use stopsign_app::work::Work;
use stopsign_world::text::counted;
use yew::prelude::*;

use super::copyable::copyable;
use crate::browser::{address, files};
use crate::views::Page;
use crate::views::widgets::{self, with_names};

/// Part of Share.
#[function_component]
pub fn StudentsCopy(page: &Page) -> Html {
    // It takes a run of the lesson, which must not be made again at every step.
    let copy = use_memo(page.model.version(), |_| students_copy(&page.model));
    let Some(copy) = &*copy else { return Html::default() };
    html! {
        <>
            <h3>{"Set it as homework"}</h3>
            { match copy {
                Ok(text) => html! {
                    <>
                        { widgets::hint("The link above holds the solution. The students’ copy has none, marks no answers and offers no search. Keep your own file to grade with.") }
                        { link_and_file(page, "Students’ link", "Save the students’ copy", "-homework.scenario", text) }
                    </>
                },
                Err(cause) => html! { <p class="callout">{"There is no students’ copy yet: "}{with_names(cause)}{"."}</p> },
            } }
        </>
    }
}

#[function_component]
pub fn HandInForm(page: &Page) -> Html {
    let state = (page.model.version(), page.model.session().current_branch());
    let hand_in = use_memo(state, |_| HandIn::of(&page.model));
    let Some(HandIn { text, verdict, answered, questions }) = &*hand_in else {
        return widgets::hint("No homework is open.");
    };
    let item =
        |is_done, text: &str| html! { <li>{ widgets::tick(is_done) }{" "}{with_names(text)}</li> };
    html! {
        <>
            <ul class="goals" aria-label="What you hand in">
                { verdict.as_ref().map(|verdict| match verdict {
                    Ok(()) => item(true, "Your attempt solves the challenge."),
                    Err(reason) => item(false, &format!("The challenge is not solved; {reason}.")),
                }) }
                if *questions > 0 {
                    { item(answered == questions, &format!("You have answered {answered} of {}.", counted(*questions, "question"))) }
                }
            </ul>
            if page.model.draft().is_some() {
                <p class="callout">{"The text in the editor does not run, and is left out."}</p>
            }
            { widgets::hint("Nothing is sent from here. Give your lecturer the link or the file; each holds your attempt and your answers.") }
            { link_and_file(page, "Link", "Save as a file", "-hand-in.scenario", text) }
        </>
    }
}

fn link_and_file(
    page: &Page,
    label: &'static str,
    button: &str,
    suffix: &'static str,
    text: &str,
) -> Html {
    let link = address::of_fragment(&link::to_fragment(&Work::of_scenario(text, 0)));
    let (title, text) = (page.model.title(), text.to_owned());
    html! {
        <>
            { copyable(page, label, link) }
            <button type="button" onclick={move |_| files::save(&title, suffix, &*text)}>{button.to_owned()}</button>
        </>
    }
}
