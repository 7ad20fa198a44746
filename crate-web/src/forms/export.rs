//! Saving pictures.

use std::io::Write;

use stopsign_app::exporting;
use stopsign_app::model::{Model, Notify};
use stopsign_pictures::export::{self, Animation, Gif, Options, Picture, Theme};
use strum::VariantArray;
use yew::prelude::*;

use super::fields::{self, Fields};
use crate::browser::{files, raster};
use crate::views::{Page, widgets};

/// The fields that are typed in: a label, the option's name, and what empty means.
const TYPED: [(&str, &str, &str); 5] = [
    ("Fit a box", "fit", "such as 16:9 or 1280x720"),
    ("From", "from", "such as 12 or sentence-2"),
    ("To", "to", "last"),
    ("Hide envelopes", "hide", "such as commit"),
    ("Pace", "speed", "1 times the usual"),
];

#[derive(Clone, Copy)]
enum Product {
    Picture,
    Animation,
    Gif,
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
    let is_busy = use_mut_ref(|| false);
    let usual = exporting::options(&page.model, None);
    let tick = |picture: &Picture| {
        html! {
            <label class="tick chip">
                <input type="checkbox" name={picture.to_string()} checked={is_ticked(&picture.to_string(), usual.pictures.contains(picture))} />{picture.to_string()}
            </label>
        }
    };
    let flag = |label: &'static str, name: &'static str, at_first| {
        html! { <div><label class="tick"><input type="checkbox" {name} checked={is_ticked(name, at_first)} />{label}</label></div> }
    };
    let button = |class: &'static str, label: &'static str, product| {
        let (page, is_busy) = (page.clone(), is_busy.clone());
        let onclick = move |event: MouseEvent| {
            let Some(fields) = Fields::of(&event).filter(|_| !is_busy.replace(true)) else {
                return;
            };
            let (page, is_busy) = (page.clone(), is_busy.clone());
            yew::platform::spawn_local(async move {
                let tell = |notice| page.send.emit(Notify::Notice(notice).into());
                let report =
                    |done: usize, count| tell(Some(format!("Drawing frame {done} of {count}…")));
                tell(save(&page.model, &fields, product, &report).await.err());
                is_busy.replace(false);
            });
        };
        html! { <button type="button" {class} {onclick}>{label}</button> }
    };
    let named = |name: String| (name.clone(), name);
    html! {
        <form onsubmit={|event: SubmitEvent| event.prevent_default()} oninput={move |event: InputEvent| set_edited.set(Fields::of(&event))}>
            <fieldset><legend>{"Views"}</legend><div class="buttons">{ for Picture::VARIANTS.iter().map(tick) }</div></fieldset>
            { fields::choice("Format", "format", ["SVG", "PNG"].into_iter().map(|format| named(format.into())), "SVG") }
            { fields::choice("Theme", "theme", Theme::VARIANTS.iter().map(|theme| named(theme.to_string())), "auto") }
            { fields::input("Width", "width", "number", &format!("{} pixels", usual.width)) }
            { flag("With the sentence above it", "caption", true) }
            <details>
                <summary>{"Shape, part and pace"}</summary>
                { for TYPED.map(|(label, name, placeholder)| fields::input(label, name, "text", placeholder)) }
                { flag("Views side by side", "side-by-side", false) }
                { flag("A caption for every step", "by-step", false) }
                { flag("Play in a loop", "loop", true) }
            </details>
            <div class="buttons">
                { button("primary", "Save this step", Product::Picture) }
                if page.model.trace().is_none() { { button("", "Save all as frames", Product::Frames) } }
                { button("", "Save as moving SVG", Product::Animation) }
                { button("", "Save as GIF", Product::Gif) }
                { button("", "Save as Mermaid", Product::Mermaid) }
            </div>
            { widgets::hint("A moving SVG plays as a plain image, as in a README, and a GIF on slides and in chat. Frames come in a zip file, one for each sentence of a lesson. Mermaid text is the sequence view, with its filters.") }
        </form>
    }
}

fn options(model: &Model, fields: &Fields) -> Result<Options, String> {
    let ticked = Picture::VARIANTS.iter().filter(|picture| fields.is_ticked(&picture.to_string()));
    let mut options = exporting::options(model, Some(ticked.copied().collect()));
    let typed = [("Theme", "theme", ""), ("Width", "width", "")].into_iter().chain(TYPED);
    for (label, name, _) in typed.filter(|(_, name, _)| !fields.text(name).is_empty()) {
        let refuse = |help| format!("{label} is not understood. {help}");
        options.set(name, &fields.text(name)).map_err(refuse)?;
    }
    options.caption = fields.is_ticked("caption");
    options.loops = Some(fields.is_ticked("loop"));
    options.by = fields.is_ticked("by-step").then_some(export::Stepping::Step);
    if fields.is_ticked("side-by-side") {
        options.layout = export::Layout::SideBySide;
    }
    options.check(model.shown_history())?;
    Ok(options)
}

/// `report` hears which frame of how many is being drawn. An error is a sentence for the user.
async fn save(
    model: &Model,
    fields: &Fields,
    product: Product,
    report: &dyn Fn(usize, usize),
) -> Result<(), String> {
    let (history, step, title) = (model.shown_history(), model.timeline_step(), model.title());
    let (options, format) = (options(model, fields)?, fields.text("format").to_lowercase());
    let animation = || Animation::of(history, &options).map_err(|error| error.to_string());
    match product {
        Product::Mermaid => {
            let options = Options { filter: model.sequence_filter(), ..options };
            files::save(
                &title,
                &format!("-{step}.mmd"),
                &*export::mermaid(history, step, &options),
            );
        }
        _ if options.pictures.is_empty() => return Err("Tick at least one view.".into()),
        Product::Picture => {
            let svg = export::svg(history, step, &exporting::for_still(model, options));
            files::save(&title, &format!("-{step}.{format}"), &encoded(svg, &format).await?[..]);
        }
        Product::Animation => files::save(&title, ".svg", &*animation()?.svg()),
        Product::Gif => {
            let animation = animation()?;
            let (mut gif, stills) = (Gif::of(&animation)?, animation.stills());
            let count = stills.len();
            for (number, (svg, millis)) in (1..).zip(stills) {
                report(number, count);
                gif.add(&raster::rgba(&svg).await?, millis);
            }
            files::save(&title, ".gif", &gif.finish()[..]);
        }
        Product::Frames => {
            let frames = export::frames(history, &options).map_err(|error| error.to_string())?;
            let (mut members, count) = (Vec::new(), frames.len());
            for (number, svg) in (1..).zip(frames) {
                report(number, count);
                members.push((format!("{number:03}.{format}"), encoded(svg, &format).await?));
            }
            let archive = zipped(&members).expect("writing to memory cannot fail");
            files::save(&title, "-frames.zip", &archive[..]);
        }
    }
    Ok(())
}

async fn encoded(svg: String, format: &str) -> Result<Vec<u8>, &'static str> {
    if format == "png" { raster::png(&svg).await } else { Ok(svg.into_bytes()) }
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
