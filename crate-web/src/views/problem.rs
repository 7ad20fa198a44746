//! Why the text on show fails or does not run. The editor says so itself; this is for the other views.

use stopsign_app::model::{Change, Model, Show};
use stopsign_app::viewpoint::View;
use yew::prelude::*;

use super::Page;
use super::widgets::with_names;

/// A few words for what is wrong, if anything is.
fn verdict(model: &Model) -> Option<&'static str> {
    match model.draft().and_then(|draft| draft.problem()).filter(|_| model.trace().is_none()) {
        Some(_) => Some("The text does not run"),
        None => model.failure().map(|_| "This run fails"),
    }
}

/// Takes the place of the checks' badge, unless that is red already.
pub(super) fn badge(page: &Page) -> Option<Html> {
    let verdict =
        verdict(&page.model).filter(|_| page.model.world().observer().violations().is_empty())?;
    Some(page.button("bare alarm", &format!("✗ {verdict}"), Show::View(View::Scenario).into()))
}

pub(super) fn banner(page: &Page) -> Option<Html> {
    let model = &page.model;
    let is_editor_open = model.layout().view() == View::Scenario && model.compared().is_none();
    let verdict = verdict(model).filter(|_| !is_editor_open)?;
    let in_draft =
        model.draft().and_then(|draft| Some((draft.problem()?, draft.text().to_string())));
    let (problem, text) =
        in_draft.or_else(|| Some((model.failure()?, model.session().history().text())))?;
    let (line, _) = problem.line_and_column(&text);
    Some(html! {
        <p class="callout failure" role="alert">
            <span><strong>{format!("{verdict}. Line {line}: ")}</strong>{with_names(problem.message.trim_end_matches('.'))}{"."}</span>
            { format_button(page) }
            { page.button("small", "Show the line", Show::View(View::Scenario).into()) }
        </p>
    })
}

/// Offered for a text that fails only for want of the line.
pub(super) fn format_button(page: &Page) -> Option<Html> {
    let button = || page.button("small primary", "Add “format 1”", Change::DeclareFormat1.into());
    page.model.passes_as_format_1().then(button)
}
