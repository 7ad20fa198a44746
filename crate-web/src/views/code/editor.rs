//! CodeMirror, in an element that Yew leaves alone. It owns the text from then on.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::prelude::{Closure, JsCast};
use web_sys::Element;
use yew::prelude::*;

use crate::browser::tools::{self, CodeEditor};

#[derive(Clone, PartialEq)]
pub(super) enum Editor {
    Loading,
    Ready(CodeEditor),
    Missing,
}

/// Only the first call's arguments count.
#[hook]
pub(super) fn use_editor(
    parent: NodeRef,
    text: Rc<str>,
    on_edit: Callback<String>,
    on_run: Callback<()>,
) -> Editor {
    let state = use_state(|| Editor::Loading);
    let set_state = state.setter();
    use_effect_with((), move |()| {
        let parent: Element = parent.cast().expect("the pane draws the editor's box");
        let on_edit = Closure::<dyn Fn(String)>::new(move |text| on_edit.emit(text));
        let on_run = Closure::<dyn Fn()>::new(move || on_run.emit(()));
        let opened = Rc::new(Cell::new(None::<CodeEditor>));
        let slot = Rc::downgrade(&opened);
        yew::platform::spawn_local(async move {
            let (on_edit, on_run) = (on_edit.into_js_value(), on_run.into_js_value());
            let editor = tools::get().open_editor(&parent, &text, &on_edit, &on_run).await;
            match (editor.map(JsCast::unchecked_into::<CodeEditor>), slot.upgrade()) {
                (Ok(editor), Some(slot)) => {
                    slot.set(Some(editor.clone()));
                    set_state.set(Editor::Ready(editor));
                }
                (Ok(editor), None) => editor.destroy(),
                (Err(_), _) => set_state.set(Editor::Missing),
            }
        });
        move || opened.take().iter().for_each(CodeEditor::destroy)
    });
    (*state).clone()
}
