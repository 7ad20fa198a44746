//! The page's first picture: the opening story at its start, filled into `index.html` and
//! `opening.js`, which shows it until the wasm has come.

mod sketches;

use std::error::Error;
use std::fs;
use std::path::Path;

use html_escape::{encode_double_quoted_attribute, encode_text};
use stopsign_scenario::history::History;
use stopsign_words::lesson::GLOSSARY;
use stopsign_words::narrate::{Sentence, Style, describe_step};
use stopsign_world::time::clock;

const STORY: &str = include_str!("../../../www/stories/tour.scenario");

pub fn fill_in(site: &Path) -> Result<(), Box<dyn Error>> {
    let history = History::of(STORY).map_err(|problem| problem.render(STORY, "tour.scenario"))?;
    let world = history.at(0).world;
    let blanks = [
        ("title", encode_text(&world.setup().title).into()),
        ("checks", world.observer().applicable_checks().count().to_string()),
        ("narration", with_terms(history.narration(0).unwrap_or_default())),
        ("sentence", styled(&describe_step(&world, false))),
        ("machines", history.end().machines().len().to_string()),
        ("steps", history.steps().to_string()),
        ("clock", clock(world.now())),
    ];
    for (name, markup) in blanks {
        replace(&site.join("index.html"), &format!("{{{{{name}}}}}"), &markup)?;
    }
    replace(&site.join("opening.js"), r#"JSON.parse("{{sketches}}")"#, &sketches::of(&world)?)
}

fn replace(file: &Path, blank: &str, filling: &str) -> Result<(), Box<dyn Error>> {
    let text = fs::read_to_string(file)?;
    if !text.contains(blank) {
        return Err(format!("{} has no {blank}", file.display()).into());
    }
    Ok(fs::write(file, text.replace(blank, filling))?)
}

fn with_terms(text: &str) -> String {
    let pieces = GLOSSARY.annotate(text).into_iter().map(|(words, term)| match term {
        Some(term) => format!(
            r#"<span class="term" tabindex="0" role="term" aria-description="{}">{}</span>"#,
            encode_double_quoted_attribute(term.definition),
            encode_text(words)
        ),
        None => encode_text(words).into(),
    });
    pieces.collect()
}

fn styled(sentence: &Sentence) -> String {
    let pieces = sentence.pieces().map(|(style, words)| match (style, encode_text(words)) {
        (Style::Plain, words) => words.into(),
        (Style::Strong, words) => format!("<strong>{words}</strong>"),
        (Style::Code | Style::Alarm, words) => format!("<code>{words}</code>"),
    });
    pieces.collect()
}
