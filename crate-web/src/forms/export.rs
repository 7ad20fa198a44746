//! Saving pictures.

use std::io::Write;

use stopsign_app::model::{Model, Notify};
use stopsign_app::viewpoint::View;
use stopsign_pictures::export::{self, Options, Picture, Theme};
use strum::VariantArray;
use yew::prelude::*;

use super::fields::{self, Fields};
use crate::browser::{files, raster};
use crate::views::{Page, widgets};

#[derive(Clone, Copy)]
enum Product {
    Picture,
    Frames,
    Mermaid,
}

#[function_component]
pub fn Export(page: &Page) -> Html {
    // Yew ticks each box afresh whenever it draws, so it must know what the user has ticked.
    let edited = use_state(|| None::<Fields>);
    let is_ticked =
        |name: &str, at_first| edited.as_ref().map_or(at_first, |fields| fields.is_ticked(name));
    let set_edited = edited.setter();
    let is_sequence = page.model.layout().view() == View::Sequence;
    let tick = |&picture: &Picture| {
        html! {
            <label class="tick chip">
                <input type="checkbox" name={picture.to_string()} checked={is_ticked(&picture.to_string(), is_sequence == (picture == Picture::Sequence))} />{picture.to_string()}
            </label>
        }
    };
    let button = |class: &'static str, label: &'static str, product| {
        let page = page.clone();
        let onclick = move |event: MouseEvent| {
            let (page, Some(fields)) = (page.clone(), Fields::of(&event)) else { return };
            if matches!(product, Product::Frames) {
                page.send.emit(Notify::Notice(Some("Drawing the frames…".into())).into());
            }
            yew::platform::spawn_local(async move {
                page.send
                    .emit(Notify::Notice(save(&page.model, &fields, product).await.err()).into());
            });
        };
        html! { <button type="button" {class} {onclick}>{label}</button> }
    };
    let named = |name: String| (name.clone(), name);
    html! {
        <form onsubmit={|event: SubmitEvent| event.prevent_default()} oninput={move |event: InputEvent| set_edited.set(Fields::of(&event))}>
            <fieldset><legend>{"Views"}</legend><div class="buttons">{ for Picture::VARIANTS.iter().map(tick) }</div></fieldset>
            { fields::choice("Format", "format", ["SVG", "PNG"].into_iter().map(|format| named(format.into())), "SVG") }
            { fields::choice("Theme", "theme", Theme::VARIANTS.iter().map(|theme| named(theme.to_string())), "light") }
            { fields::input("Width", "width", "number", &format!("{} pixels", Options::default().width)) }
            <label class="tick"><input type="checkbox" name="caption" checked={is_ticked("caption", true)} />{"With the sentence above it"}</label>
            <div class="buttons">
                { button("primary", "Save this step", Product::Picture) }
                if page.model.trace().is_none() { { button("", "Save all as frames", Product::Frames) } }
                { button("", "Save as Mermaid", Product::Mermaid) }
            </div>
            { widgets::hint("Frames come numbered in a zip file, one for each sentence of a lesson. Mermaid text is the sequence view, with its filters.") }
        </form>
    }
}

/// An error is a sentence for the user.
async fn save(model: &Model, fields: &Fields, product: Product) -> Result<(), String> {
    let mut options = Options {
        pictures: Picture::VARIANTS
            .iter()
            .copied()
            .filter(|picture| fields.is_ticked(&picture.to_string()))
            .collect(),
        theme: fields.text("theme").parse().unwrap_or(Theme::Light),
        caption: fields.is_ticked("caption"),
        selection: model.selection(),
        filter: model.sequence_filter(),
        ..Options::default()
    };
    if !fields.text("width").is_empty() {
        options.set("width", &fields.text("width"))?;
    }
    let (history, step, title) = (model.shown_history(), model.step(), model.title());
    let format = fields.text("format").to_lowercase();
    match product {
        Product::Mermaid => {
            let text = export::mermaid(history, step, &options);
            files::save(&title, &format!("-{step}.mmd"), text.as_str());
        }
        _ if options.pictures.is_empty() => return Err("Tick at least one view.".into()),
        Product::Picture => {
            let svg = export::svg(history, step, &options);
            let bytes = encoded(svg, &format).await?;
            files::save(&title, &format!("-{step}.{format}"), &bytes[..]);
        }
        Product::Frames => {
            let frames = export::frames(history, &options).map_err(|error| error.to_string())?;
            let mut members = Vec::new();
            for (number, svg) in (1..).zip(frames) {
                members.push((format!("{number:03}.{format}"), encoded(svg, &format).await?));
            }
            let archive = zipped(&members).expect("writing to memory cannot fail");
            files::save(&title, "-frames.zip", &archive[..]);
        }
    }
    Ok(())
}

async fn encoded(svg: String, format: &str) -> Result<Vec<u8>, String> {
    match format {
        "png" => raster::png(&svg)
            .await
            .or(Err("The browser could not make a PNG of this size. Try SVG.".into())),
        _ => Ok(svg.into_bytes()),
    }
}

fn zipped(members: &[(String, Vec<u8>)]) -> Result<Vec<u8>, rawzip::Error> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, bytes) in members {
        let (mut entry, config) = archive.new_file(name).start()?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(bytes)?;
        let (_, descriptor) = writer.finish()?;
        entry.finish(descriptor)?;
    }
    archive.finish()
}
