//! Opening and saving files.

use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{FileList, HtmlAnchorElement};
use yew::Callback;

use crate::model::Message;

/// Larger than any scenario or trace that could be opened.
const MOST_BYTES: u64 = 64 << 20;

pub fn open_first(files: Option<FileList>, send: Callback<Message>) {
    let Some(file) = files.and_then(|files| files.get(0)) else { return };
    yew::platform::spawn_local(async move {
        let name = file.name();
        let refusal =
            |cause: &str| Message::Notify(Some(format!("{name} cannot be opened: {cause}.")));
        send.emit(match file.size() as u64 {
            ..=MOST_BYTES => match file.array_buffer().await {
                Ok(bytes) => Message::OpenFile {
                    name: name.clone(),
                    bytes: js_sys::Uint8Array::new(&bytes).to_vec().into(),
                },
                Err(_) => refusal("the browser could not read it"),
            },
            _ => refusal("it is over 64 MB"),
        });
    });
}

/// Offers scenario text as a download, named after its title.
pub fn save_scenario(title: &str, text: &str) {
    let words: Vec<_> = title
        .split(|it: char| !it.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(8)
        .collect();
    let name = if words.is_empty() { "stopsign".into() } else { words.join("-").to_lowercase() };
    let url = ObjectUrl::from(Blob::new(text));
    if let Ok(anchor) =
        document().create_element("a").map(JsCast::unchecked_into::<HtmlAnchorElement>)
    {
        anchor.set_href(&url);
        anchor.set_download(&format!("{name}.scenario"));
        anchor.click();
    }
    // The address must outlive the start of the download.
    Timeout::new(60_000, move || drop(url)).forget();
}
