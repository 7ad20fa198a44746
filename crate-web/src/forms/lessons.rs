//! The course.

use stopsign_app::model::Show;
use stopsign_app::storage::course_progress;
use yew::prelude::*;

use crate::browser::{address, storage};
use crate::library::{LESSONS, Listed, title_of};
use crate::views::Page;

#[function_component]
pub fn Lessons(page: &Page) -> Html {
    let known = use_memo((), |()| {
        (
            LESSONS.iter().map(|lesson| title_of(lesson.text)).collect::<Vec<_>>(),
            course_progress(&*storage::shared()),
        )
    });
    let (titles, progress) = &*known;
    let current = page.model.study().and_then(|study| study.slug());
    let row = |&(number, lesson): &(usize, &Listed)| {
        let state = match progress.get(lesson.slug) {
            Some(progress) if progress.is_done => html! { <span class="holds">{"✓ done"}</span> },
            Some(progress) if progress.beat > 0 => html! { <span class="hint">{"begun"}</span> },
            _ => Html::default(),
        };
        html! {
            <li>
                <a class="row" href={address::of_lesson(lesson.slug)} aria-current={(current == Some(lesson.slug)).then_some("page")}
                    onclick={page.on(Show::Form(None).into())}>
                    <span class="hint">{number + 1}</span>{" "}<span>{titles[number].clone()}</span>{" "}{state}
                </a>
            </li>
        }
    };
    let numbered: Vec<_> = LESSONS.iter().enumerate().collect();
    let chapter = |lessons: &[(usize, &Listed)]| {
        html! {
            <><h3 class="chapter">{lessons[0].1.chapter}</h3><ul class="rows">{ for lessons.iter().map(row) }</ul></>
        }
    };
    numbered.chunk_by(|one, other| one.1.chapter == other.1.chapter).map(chapter).collect()
}
