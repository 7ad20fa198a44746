//! Forms. One at a time docks at the side, in place of the tabs.

mod branches;
mod cluster;
mod code;
mod conditions;
mod copyable;
mod drafts;
mod export;
pub mod fields;
mod help;
mod homework;
mod lessons;
mod network;
mod open;
mod proposals;
mod rules;
mod run_until;
mod share;
mod stop_sign;

use stopsign_app::model::{Form, Show};
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::browser::focus;
use crate::views::Page;
pub use drafts::{Drafts, use_drafts};

pub fn docked(page: &Page, form: Form, drafts: &Drafts) -> Html {
    let own = page.clone();
    let (title, contents) = match form {
        Form::Propose => ("Propose a command", proposals::command(page)),
        Form::Call => ("Make a client call", html! { <proposals::ClientCall ..own /> }),
        Form::StopSign => ("Propose a stop sign", html! { <stop_sign::StopSign ..own /> }),
        Form::Network => ("The network", html! { <network::Network ..own /> }),
        Form::NewCluster => ("Start a new cluster", cluster::new_cluster(page)),
        Form::Code => ("Your code", code::starters(page)),
        Form::Lessons => ("Lessons", html! { <lessons::Lessons ..own /> }),
        Form::Open => ("Open", html! { <open::Open ..own /> }),
        Form::HandIn => ("Hand in", html! { <homework::HandInForm ..own /> }),
        Form::Rules if page.model.is_homework() => ("Rules that are off", rules::those_off(page)),
        Form::Rules if page.model.world().guest().is_some() => {
            ("Break a rule", crate::views::widgets::hint(rules::NOT_FOR_GUESTS))
        }
        Form::Rules => ("Break a rule", html! { <rules::BreakRules ..own /> }),
        Form::Share => ("Share this very step", share::share(page)),
        Form::Export => ("Export a picture", html! { <export::Export ..page.clone() /> }),
        Form::RunUntil => ("Run until", run_until::run_until(page)),
        Form::Branches => ("Branches", branches::branches(page)),
        Form::Help => ("Help and keys", help::help()),
    };
    html! { <Dock key={title} {title} {form} drafts={drafts.clone()} close={page.close_button("Close", Show::Form(None).into())}>{contents}</Dock> }
}

#[derive(PartialEq, Properties)]
struct DockProps {
    title: &'static str,
    form: Form,
    drafts: Drafts,
    close: Html,
    children: Html,
}

/// Takes the focus when it opens, which also brings it into sight on a phone, and gives it back.
#[function_component]
fn Dock(props: &DockProps) -> Html {
    let body = use_node_ref();
    let (drafts, form) = (props.drafts.clone(), props.form);
    use_effect_with(body.clone(), move |body| {
        body.cast().inspect(|body| drafts.restore(form, body));
        let root = body.get().map(|body| body.get_root_node());
        let opener = root.as_ref().and_then(focus::holder_in);
        body.cast::<HtmlElement>().map(|body| body.focus());
        move || {
            let focused = root.as_ref().and_then(focus::holder_in);
            let is_elsewhere = focused.is_some_and(|focused| {
                !focused.matches("body, main, .player, .details *").unwrap_or(true)
            });
            if let Some(opener) = opener.filter(|_| !is_elsewhere) {
                focus::give_without_scrolling(&opener);
            }
        }
    });
    let drafts = props.drafts.clone();
    let oninput = move |event: InputEvent| drafts.note(form, &event.target_unchecked_into());
    html! {
        <>
            <div class="card-head">
                <h2>{props.title}</h2>
                {props.close.clone()}
            </div>
            <div class="card-body" ref={body} {oninput} tabindex="0" role="group" aria-label={props.title}>{props.children.clone()}</div>
        </>
    }
}
