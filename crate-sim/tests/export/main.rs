//! Exported pictures, Mermaid text and markup for the player.

mod frames;
mod mermaid;
mod snippet;
mod svg;

use roxmltree::Document;
use stopsign_world::history::History;

const TOUR: &str = include_str!("../../../www/stories/tour.scenario");
const VIOLATION: &str = include_str!("../../../scenarios/checks/agreement.scenario");

#[track_caller]
fn record(text: &str) -> History {
    let history = History::of(text).unwrap_or_else(|it| panic!("{}", it.render(text, "scenario")));
    assert_eq!(history.failure(), None);
    history
}

/// Commands `v1` to `v{count}`, each in the slot of its number.
fn long_run(count: usize) -> String {
    let commands: String = (1..=count).map(|it| format!("propose 1 v{it}\nsettle\n")).collect();
    format!("campaign 1\nsettle\n{commands}")
}

/// What each `<text>` says. Fails unless `svg` is well-formed.
#[track_caller]
fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts
        .map(|text| text.descendants().filter(|it| it.is_text()).flat_map(|it| it.text()).collect())
        .collect()
}

#[track_caller]
fn says(svg: &str, words: &str) -> bool {
    texts(svg).concat().contains(words)
}

fn size(svg: &str) -> [u32; 2] {
    let document = Document::parse(svg).unwrap();
    ["width", "height"]
        .map(|name| document.root_element().attribute(name).unwrap().parse().unwrap())
}
