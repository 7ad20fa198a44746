//! A text to be copied, with its button.

use gloo::utils::window;
use stopsign_app::model::Notify;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::views::Page;

pub fn copyable(page: &Page, label: &'static str, text: String) -> Html {
    let (copied, send, name) = (text.clone(), page.send.clone(), label.to_lowercase());
    let button = format!("Copy the {name}");
    let copy = move |_| {
        let written = window().navigator().clipboard().write_text(&copied);
        let (send, name) = (send.clone(), name.clone());
        yew::platform::spawn_local(async move {
            send.emit(
                Notify::Notice(Some(match written.await {
                    Ok(_) => format!("The {name} is copied."),
                    Err(_) => format!(
                        "The browser would not copy it. Select the {name} and copy it yourself."
                    ),
                }))
                .into(),
            );
        });
    };
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    let select_lines =
        |event: FocusEvent| event.target_unchecked_into::<web_sys::HtmlTextAreaElement>().select();
    html! {
        <div class="copyable">
            // An input would lose the line breaks.
            if text.contains('\n') {
                <textarea readonly=true rows="3" wrap="off" aria-label={label} value={text} onfocus={select_lines} />
            } else {
                <input readonly=true aria-label={label} value={text} {onfocus} />
            }
            // Browsers offer the clipboard only to pages served securely.
            if window().is_secure_context() { <button type="button" class={(label == "Link").then_some("primary")} onclick={copy}>{button}</button> }
        </div>
    }
}
