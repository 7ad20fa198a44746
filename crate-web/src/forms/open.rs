//! Stories, files, and work kept in this browser.

use std::rc::Rc;

use stopsign_app::model::Load;
use stopsign_app::work::Work;
use stopsign_world::text::{counted, harmless};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::browser::files;
use crate::browser::storage::{self, Stored};
use crate::library::{STORIES, title_of};
use crate::views::{Page, widgets};

#[function_component]
pub fn Open(page: &Page) -> Html {
    let shelf = use_state(storage::shelved);
    let story = |text: &str| {
        let title = title_of(text);
        html! { <li>{ page.button("row", &title, Load::Work(Rc::new(Work::of_scenario(text, 0))).into()) }</li> }
    };
    let kept = |stored: &Stored| {
        let title =
            if stored.title.is_empty() { "Untitled".into() } else { harmless(&stored.title) };
        let when = js_sys::Date::new(&(stored.saved_at as f64).into())
            .to_locale_string("default", &js_sys::Object::new());
        let branches = counted(stored.work.session.branches.len(), "run");
        let (key, shelf) = (stored.key.clone(), shelf.clone());
        let forget = move |_| {
            storage::forget(&key);
            shelf.set(storage::shelved());
        };
        html! {
            <li class="kept">
                <button type="button" class="row" onclick={page.on(Load::Work(Rc::new(stored.work.clone())).into())}>
                    <span>{title}</span>{" "}<span class="hint">{format!("{branches} · {}", String::from(when))}</span>
                </button>
                <button type="button" class="small" onclick={forget}>{"Forget"}</button>
            </li>
        }
    };
    let send = page.send.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        files::open_first(input.files(), send.clone());
        // Or picking the same file, once it is mended, would be no change.
        input.set_value("");
    };
    html! {
        <>
            <h3>{"Stories"}</h3>
            <ul class="rows">{ for STORIES.map(story) }</ul>
            <h3>{"A scenario or trace file"}</h3>
            <input type="file" aria-label="A scenario or trace file" {onchange} />
            { widgets::hint("Or drop it anywhere on the page.") }
            <h3>{"Your work in this browser"}</h3>
            if shelf.is_empty() { { widgets::hint("Whatever you change is kept here.") } }
            <ul class="rows" aria-label="Your work">{ for shelf.iter().map(kept) }</ul>
        </>
    }
}
