//! Naming, switching, comparing and deleting branches.

use stopsign_app::model::Branching;
use stopsign_app::session::Branch;
use yew::prelude::*;

use crate::views::{Page, widgets};

pub fn branches(page: &Page) -> Html {
    let session = page.model.session();
    let row = |(index, branch): (usize, &Branch)| {
        let is_current = index == session.current_branch();
        let relation = match page.model.parting_from(index) {
            _ if is_current => "on show".into(),
            Some(step) => format!("parts after step {step}"),
            None => "another set-up".into(),
        };
        let rename = page
            .send
            .reform(move |event: Event| Branching::Rename(index, widgets::value_of(&event)).into());
        html! {
            <li key={format!("{index} {}", branch.name)} class={is_current.then_some("picked")}>
                <BranchName name={AttrValue::Rc(branch.name.clone())} {rename} />
                <div class="buttons">
                    if !is_current {
                        { page.button("small", "Switch", Branching::Switch(index).into()) }
                        { page.button("small", "Compare", Branching::Compare(Some(index)).into()) }
                    }
                    if session.branches().len() > 1 { { page.button("small", "Delete", Branching::Delete(index).into()) } }
                    <span class="hint">{relation}</span>
                </div>
            </li>
        }
    };
    html! {
        <>
            { widgets::hint("Acting in the past starts a branch, and the old future stays here.") }
            <ul class="rows">{ for session.branches().iter().enumerate().map(row) }</ul>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct NameProps {
    name: AttrValue,
    rename: Callback<Event>,
}

/// Keeps what is being typed while the page goes on playing.
#[function_component]
fn BranchName(props: &NameProps) -> Html {
    let typed = use_state(|| props.name.clone());
    let set_typed = typed.setter();
    let oninput = move |event: InputEvent| set_typed.set(widgets::value_of(&event).into());
    html! { <input class="wide" aria-label="Branch name" value={(*typed).clone()} {oninput} onchange={props.rename.clone()} /> }
}
