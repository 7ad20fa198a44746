//! Opening and saving files.

use std::rc::Rc;

use gloo::file::{Blob, BlobContents, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use stopsign_app::code::work_of_file;
use stopsign_app::model::{Load, Message, Notify, open_trace};
use stopsign_app::work::Work;
use stopsign_scenario::{decode, decode_file, looks_like_trace};
use stopsign_world::text::harmless;
use wasm_bindgen::JsCast;
use web_sys::{File, FileList, HtmlAnchorElement};
use yew::Callback;

/// Larger than any scenario or trace that could be opened.
const MOST_BYTES: f64 = (64 << 20) as f64;

pub fn open_first(files: Option<FileList>, send: Callback<Message>) {
    let Some(file) = files.and_then(|files| files.get(0)) else { return };
    yew::platform::spawn_local(async move {
        send.emit(Notify::Notice(None).into());
        send.emit(read(&file).await.unwrap_or_else(|cause| {
            Notify::Notice(Some(harmless(&format!("{} cannot be opened: {cause}", file.name()))))
                .into()
        }));
    });
}

async fn read(file: &File) -> Result<Message, String> {
    if file.size() > MOST_BYTES {
        return Err("it is over 64 MB.".into());
    }
    let buffer = file.array_buffer().await.or(Err("the browser could not read it."))?;
    let bytes = js_sys::Uint8Array::new(&buffer).to_vec();
    if [".js", ".mjs"].iter().any(|ending| file.name().to_lowercase().ends_with(ending)) {
        let code =
            decode(&bytes).map_err(|problem| format!("{}; {}.", problem.message, problem.help))?;
        return Ok(Load::Work(Rc::new(work_of_file(code))).into());
    }
    if looks_like_trace(&bytes) {
        return open_trace(&bytes)
            .map(|trace| Load::Trace(trace).into())
            .map_err(|error| error.to_string());
    }
    let text =
        decode_file(&bytes).map_err(|problem| format!("{}; {}.", problem.message, problem.help))?;
    Ok(Load::Work(Rc::new(Work::of_scenario(text, 0))).into())
}

/// Offers a download, named after `title` and ending in `suffix`.
pub fn save(title: &str, suffix: &str, contents: impl BlobContents) {
    let words: Vec<_> = title
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(8)
        .collect();
    let name = if words.is_empty() { "stopsign".into() } else { words.join("-").to_lowercase() };
    // With no type, some browsers add an extension of their own.
    let url = ObjectUrl::from(Blob::new_with_options(contents, Some("application/octet-stream")));
    if let Ok(anchor) =
        document().create_element("a").map(JsCast::unchecked_into::<HtmlAnchorElement>)
    {
        anchor.set_href(&url);
        anchor.set_download(&(name + suffix));
        anchor.click();
    }
    // The address must outlive the start of the download.
    Timeout::new(60_000, move || drop(url)).forget();
}
