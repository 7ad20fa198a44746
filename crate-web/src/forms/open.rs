//! Stories, files, and work kept in this browser.

use std::rc::Rc;

use stopsign_app::model::{Load, Notify};
use stopsign_app::storage::{Row, Shelf, StorageFull};
use stopsign_app::work::Work;
use stopsign_world::text::{counted, harmless};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::browser::{files, measure::prefers_stillness, storage};
use crate::library::{STORIES, title_of};
use crate::views::{Page, widgets};

const NO_ROOM: &str =
    "This browser’s storage has no room to bring it back. Forget something else first.";

#[function_component]
pub fn Open(page: &Page) -> Html {
    let shelf = use_state(|| Shelf::list(storage::shared()));
    let story = |text: &str| {
        let title = title_of(text);
        let open = if prefers_stillness() { Load::Work } else { Load::Play };
        html! { <li>{ page.button("row", &title, open(Rc::new(Work::of_scenario(text, 0))).into()) }</li> }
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
            if shelf.rows().is_empty() { { widgets::hint("Whatever you change is kept here.") } }
            <ul class="rows" aria-label="Your work">{ for shelf.rows().iter().enumerate().map(|(index, row)| kept(page, &shelf, index, row)) }</ul>
        </>
    }
}

fn kept(page: &Page, shelf: &UseStateHandle<Shelf>, index: usize, row: &Row) -> Html {
    let record = row.record.clone();
    let title = if record.title.is_empty() { "Untitled".into() } else { harmless(&record.title) };
    let change = |change: fn(&mut Shelf, usize) -> Result<(), StorageFull>| {
        let (shelf, send) = (shelf.clone(), page.send.clone());
        move |_| {
            let mut changed = Shelf::clone(&shelf);
            if change(&mut changed, index).is_err() {
                send.emit(Notify::Notice(Some(NO_ROOM.into())).into());
            }
            shelf.set(changed);
        }
    };
    let (first, forget) = if row.is_forgotten {
        let label = html! { <><s>{title}</s>{" "}<span class="hint">{"Forgotten. Bring it back"}</span></> };
        (
            html! { <button type="button" class="row" onclick={change(Shelf::bring_back)}>{label}</button> },
            None,
        )
    } else {
        let when = js_sys::Date::new(&(record.saved_at as f64).into())
            .to_locale_string("default", &js_sys::Object::new());
        let about = format!(
            "{} · {}",
            counted(record.work.session.branches.len(), "run"),
            String::from(when)
        );
        let label = html! { <><span>{title}</span>{" "}<span class="hint">{about}</span></> };
        let open = page.send.reform(move |_| Load::Work(Rc::new(record.work.clone())).into());
        let forget = change(|shelf, index| {
            shelf.forget(index);
            Ok(())
        });
        (html! { <button type="button" class="row" onclick={open}>{label}</button> }, Some(forget))
    };
    // Forget stays where it is, so that a second click on it does nothing.
    html! {
        <li class="kept">
            {first}
            <button type="button" class="small" aria-disabled={row.is_forgotten.then_some("true")} onclick={forget}>{"Forget"}</button>
        </li>
    }
}
