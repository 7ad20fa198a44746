//! The pane beside the pictures.

use std::rc::Rc;

use stopsign_app::code::Fault;
use stopsign_app::model::{Coding, Form, Load, Model, Move};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::editor::{Editor, use_editor};
use super::hunt::use_hunt;
use crate::browser::files;
use crate::views::{Page, widgets};

/// For the page as a whole.
pub fn classes(model: &Model) -> Classes {
    let is_shown = model.code().is_some_and(|code| !code.is_hidden());
    let has_no_run = is_shown && model.world().guest().is_none() && model.draft().is_none();
    classes!(is_shown.then_some("with-code"), has_no_run.then_some("awaits-code"))
}

/// With the way to stop the code, which can be at work before its pane is there.
pub fn pane(page: &Page) -> Html {
    let model = &page.model;
    // Other work needs a new pane, since the editor keeps its own text.
    let panes = model
        .code()
        .map(|_| html! { <CodePane key={model.version().generation} ..page.clone() /> });
    html! {
        <>
            { panes.into_iter().collect::<Html>() }
            if model.errand().is_some() {
                <p class="notice waiting">{"Your code is running…"}{ page.button("danger", "Stop", Load::CancelJob.into()) }</p>
            }
        </>
    }
}

#[function_component]
fn CodePane(page: &Page) -> Html {
    let (model, hunt) = (&page.model, use_hunt());
    let code = model.code().expect("the frame draws it only for code");
    let run = {
        let hunt = hunt.clone();
        page.send.reform(move |()| {
            hunt.stop();
            Coding::Run.into()
        })
    };
    let (parent, on_edit) = (use_node_ref(), page.send.reform(|text| Coding::Type(text).into()));
    let editor = use_editor(parent.clone(), code.text().clone(), on_edit.clone(), run.clone());

    let fault = model.code_fault();
    // An exception's line is one of the code that ran, which may since have been edited.
    let is_placed = code.is_running() || fault.as_ref().is_some_and(|fault| fault.step.is_none());
    let node = code.node().cloned();
    use_effect_with((editor.clone(), fault.clone(), node), move |(editor, fault, _)| {
        if let Editor::Ready(editor) = editor {
            editor.mark_fault(fault.as_ref().and_then(|fault| fault.line).filter(|_| is_placed));
        }
    });
    // Code that could not be run cannot have a finding shown over it.
    use_effect_with(fault.as_ref().is_some_and(|fault| fault.step.is_none()), {
        let hunt = hunt.clone();
        move |&has_failed| {
            if has_failed {
                hunt.stop();
            }
        }
    });

    let find = {
        let (hunt, send, code) = (hunt.clone(), page.send.clone(), code.clone());
        let title = model.title();
        move |_| {
            if !code.is_running() {
                send.emit(Coding::Run.into());
            }
            hunt.start(code.text(), title.clone(), send.clone());
        }
    };
    let stop = {
        let (hunt, send, is_waiting) = (hunt.clone(), page.send.clone(), model.errand().is_some());
        move |_| {
            hunt.stop();
            if is_waiting {
                send.emit(Load::CancelJob.into());
            }
        }
    };
    let text = code.text().clone();
    let log: String = model.world().event().exchanges().map(|exchange| &*exchange.log).collect();
    let is_agreed = code.node().is_some();
    html! {
        <section class="card code" aria-label="Your code" hidden={code.is_hidden()}>
            <div class="card-head">
                <div class="buttons">
                    <button type="button" class={classes!("small", (!code.is_running()).then_some("primary"))} title="Ctrl Enter, or Cmd Enter" onclick={run.reform(|_| ())}>
                        {if is_agreed { "Run" } else { "Run this code" }}
                    </button>
                    <button type="button" class={classes!("small", code.is_running().then_some("primary"))} disabled={!is_agreed || hunt.is_busy()} onclick={find}>{"Find a bug"}</button>
                    if hunt.is_busy() { <button type="button" class="small danger" onclick={stop}>{"Stop"}</button> }
                </div>
                <div class="buttons">
                    <button type="button" class="small bare" onclick={move |_| files::save("my node", ".js", &*text)}>{"Download"}</button>
                    { page.form_toggle("small bare", "Start over", Form::Code) }
                </div>
            </div>
            if !is_agreed && fault.is_none() {
                <p class="notice">{"This code has not been run. Read it, and press Run this code if you agree. It cannot reach the network or your stored work."}</p>
            }
            <div class="code-editor" ref={parent} hidden={editor == Editor::Missing} />
            if editor == Editor::Missing { { text_box(code.text(), &on_edit) } }
            if !log.is_empty() {
                <pre class="code-log" tabindex="0" role="group" aria-label="Log"><span class="hint">{format!("Logged at step {}\n", model.step())}</span>{log}</pre>
            }
            <div class="code-news" role="status">
                { hunt.view() }
                if let Some(fault) = &fault { { fault_view(page, fault, &editor) } }
                if is_agreed && !code.is_running() {
                    { widgets::hint("The pictures show the code as it last ran. Run plays every branch again over your edits.") }
                }
            </div>
        </section>
    }
}

/// For a site that was built without the editor, or a download that failed.
fn text_box(text: &Rc<str>, on_edit: &Callback<String>) -> Html {
    let oninput = on_edit
        .reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    html! {
        <>
            <textarea class="code-editor" aria-label="Your node’s code" spellcheck="false" value={text.clone()} {oninput} />
            { widgets::hint("The editor could not be downloaded, so this is a plain text box.") }
        </>
    }
}

fn fault_view(page: &Page, fault: &Fault, editor: &Editor) -> Html {
    let editor = editor.clone();
    let go_to_line = move |_| {
        if let Editor::Ready(editor) = &editor {
            editor.go_to_fault();
        }
    };
    html! {
        <p class="callout fault">
            if let Some(line) = fault.line {
                <button type="button" class="link" onclick={go_to_line}>{format!("Line {line}")}</button>{" "}
            }
            if let Some(step) = fault.step {
                { page.button("link", &format!("Step {step}"), Move::Seek(step).into()) }
            }
            <span class="help">{fault.message.clone()}</span>
        </p>
    }
}
