//! The answer to an action, in the card or the form that it came from.

use stopsign_app::model::{Notify, Place};
use yew::prelude::*;

use super::{Page, widgets};

pub(super) fn notice(page: &Page, place: Place) -> Option<Html> {
    let text = page.model.notice_in(place)?.to_owned();
    Some(html! {
        <p class="notice" role="alert"><span>{text}</span>{ page.button("small", "Dismiss", Notify::Dismiss.into()) }</p>
    })
}

/// Empty, unless the user is looking at `place` and there is something to tell.
pub fn outcome(page: &Page, place: Place) -> Html {
    let model = &page.model;
    let answer = match notice(page, place) {
        Some(notice) => notice,
        None if !model.has_just_acted() || model.answer_place() != place => return Html::default(),
        None if model.world().event().any_refusal().is_some() => {
            html! { <div role="alert">{ widgets::refusal(model.world()) }</div> }
        }
        None => html! { <p>{ widgets::sentence(&model.sentence()) }</p> },
    };
    html! { <div class="outcome">{answer}</div> }
}
