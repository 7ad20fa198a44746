//! The top of the page: the main menu and the state of the checks.

use stopsign_app::model::{Coding, Form, Load, Move, Show, TraceVerdict};
use stopsign_app::viewpoint::Panel;
use stopsign_world::text::{counted, listed};
use stopsign_world::time::Step;
use yew::prelude::*;

use super::{Page, problem, widgets};
use crate::library::index_of_lesson;

/// In a lesson's layout it has only the ways out, and a verdict that is bad news.
#[function_component]
pub fn Header(page: &Page) -> Html {
    let (model, layout) = (&page.model, page.model.layout());
    // On a narrow screen the entries are behind one button.
    let is_menu_open = use_state(|| false);
    let set_menu = |is_open| {
        let menu = is_menu_open.setter();
        move |_| menu.set(is_open)
    };
    let entry = |label, form| page.form_toggle("bare", label, form);
    let number = model.study().and_then(|study| index_of_lesson(study.slug()?));
    let title =
        number.map(|index| format!("Lesson {} · ", index + 1)).unwrap_or_default() + &model.title();
    let explore = if layout.is_exploring() { "Lesson view" } else { "Explore freely" };
    let has_more = !model.world().setup().rules.all_on()
        || widgets::older_format(model.world()).is_some()
        || model.trace().is_some()
        || model.study().is_some();
    let class = classes!(
        is_menu_open.then_some("menu-open"),
        (has_more && !model.is_guided()).then_some("packed")
    );
    html! {
        <header {class}>
            <h1><span class="logo"></span><span class="name">{"Stopsign"}</span></h1>
            <button type="button" class="menu" aria-expanded={is_menu_open.to_string()} onclick={set_menu(!*is_menu_open)}>{"Menu"}</button>
            <nav aria-label="Scenarios" onclick={set_menu(false)}>
                { entry("Lessons", Form::Lessons) }
                if !model.is_guided() {
                    { entry("Open", Form::Open) }
                    { entry("New cluster", Form::NewCluster) }
                    if model.trace().is_none() && model.world().guest().is_none() && !model.is_homework() { { entry("Break a rule", Form::Rules) } }
                    if let Some(code) = model.code() {
                        { page.toggle("bare", "Your code", !code.is_hidden(), Coding::ToggleHidden.into()) }
                    } else if !model.is_homework() {
                        { entry("Your code", Form::Code) }
                    }
                }
            </nav>
            <p class="title" title={title.clone()}>{title.clone()}</p>
            <div class="badges">
                if let Some(trace) = model.trace() {
                    { trace_verdict(page, trace.verdict()) }
                } else {
                    { widgets::older_format(model.world()).unwrap_or_default() }
                    { rules_off(page) }
                    { problem::badge(page).unwrap_or_else(|| checks(page)) }
                }
            </div>
            <div class="tools" onclick={set_menu(false)}>
                if model.study().is_some() { { page.button("explore", explore, Show::ToggleExploring.into()) } }
                if model.trace().is_some() {
                    { page.form_toggle("", "Export a picture", Form::Export) }
                    { page.button("", "Close the trace", Load::CloseTrace.into()) }
                } else {
                    if model.is_homework() { { page.form_toggle("primary", "Hand in", Form::HandIn) } }
                    { page.form_toggle("", "Share", Form::Share) }
                }
                { page.toggle("present", "Present", layout.is_presenting(), Show::TogglePresenting.into()) }
                <button type="button" aria-label="Help and keys" onclick={page.on(Show::Form(Some(Form::Help)).into())}>{"?"}</button>
            </div>
        </header>
    }
}

fn trace_verdict(page: &Page, verdict: TraceVerdict) -> Html {
    let (class, label) = match verdict {
        TraceVerdict::Empty => ("bare alarm", "✗ The trace has no calls".into()),
        TraceVerdict::Matches { calls } => {
            ("bare holds", format!("✓ The trace matches: {}", counted(calls as usize, "call")))
        }
        TraceVerdict::Differs { step } => {
            ("bare alarm", format!("✗ The trace differs at step {step}"))
        }
    };
    page.button(class, &label, Move::Seek(Step::MAX).into())
}

fn rules_off(page: &Page) -> Html {
    let off: Vec<_> = page.model.world().setup().rules.disabled().collect();
    let label = match off.len() {
        0 => return Html::default(),
        1 => format!("Rule off: {}", off[0]),
        count => format!("{count} rules off"),
    };
    page.button("rule-off", &label, Show::Form(Some(Form::Rules)).into())
}

fn checks(page: &Page) -> Html {
    let observer = page.model.world().observer();
    let undecided = listed(observer.inconclusive().map(|(check, _)| check));
    let (class, label) = match observer.violations() {
        [] if !undecided.is_empty() => ("bare alarm", format!("? {undecided} inconclusive")),
        [] if page.model.is_guided() => return Html::default(),
        [] => ("bare holds", format!("✓ All {} checks hold", observer.applicable_checks().count())),
        [first, _, _, rest @ ..] => {
            ("bare alarm", format!("✗ {} and {} more violated", first.check(), rest.len() + 2))
        }
        few => (
            "bare alarm",
            format!("✗ {} violated", listed(few.iter().map(|violation| violation.check()))),
        ),
    };
    page.button(class, &label, Show::Panel(Panel::Checks).into())
}
