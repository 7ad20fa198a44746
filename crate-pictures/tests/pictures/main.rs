//! Pictures, their two back ends, Mermaid text and markup for the player.

mod animation;
mod cluster;
mod elections;
mod frames;
mod mermaid;
mod mounted;
mod options;
mod paint;
mod scenes;
mod sequence;
mod snippet;
mod svg;

use roxmltree::{Document, Node};
use stopsign_pictures::export::Options;
use stopsign_scenario::history::History;
use stopsign_world::time::Step;
use stopsign_world::world::World;

/// Leaves n1 leading n2 and n3.
const ELECTED: &str = "campaign 1\nsettle\n";
const TOUR: &str = include_str!("../../../www/stories/tour.scenario");
const LESSON: &str =
    include_str!("../../../www/lessons/2-stop-signs/04-one-voter-replaced.scenario");
const VIOLATION: &str = include_str!("../../../scenarios/checks/agreement.scenario");

#[track_caller]
fn record(text: &str) -> History {
    let history =
        History::of(text).unwrap_or_else(|problem| panic!("{}", problem.render(text, "scenario")));
    assert_eq!(history.failure(), None);
    history
}

/// From words such as `fit=16:9 loop`.
#[track_caller]
fn options(words: &str) -> Options {
    let mut options = Options::default();
    for word in words.split_whitespace() {
        let (name, value) = word.split_once('=').unwrap_or((word, ""));
        options.set(name, value).unwrap();
    }
    options
}

/// Commands `v1` to `v{count}`, each in the slot of its number.
fn long_run(count: usize) -> String {
    let commands: String = (1..=count).map(|slot| format!("propose 1 v{slot}\nsettle\n")).collect();
    format!("campaign 1\nsettle\n{commands}")
}

/// Leaves two `accept` envelopes in flight for each of `count` commands.
fn crowd(count: usize) -> String {
    let commands: String = (1..=count).map(|slot| format!("propose 1 v{slot}\n")).collect();
    format!("{ELECTED}{commands}")
}

fn has_class(element: Node<'_, '_>, class: &str) -> bool {
    element.attribute("class").is_some_and(|classes| classes.split(' ').any(|own| own == class))
}

/// What each `<text>` says. Fails unless `svg` is well-formed.
#[track_caller]
fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts
        .map(|text| {
            text.descendants().filter(|node| node.is_text()).flat_map(|node| node.text()).collect()
        })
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

/// Shows `visit` the world after every step.
fn each_step(history: &History, mut visit: impl FnMut(&World)) {
    let mut playhead = history.at(0);
    for step in 0..=history.steps() {
        history.seek(&mut playhead, step);
        visit(&playhead.world);
    }
}

fn steps_where(history: &History, test: impl Fn(&World) -> bool) -> Vec<Step> {
    let mut steps = Vec::new();
    each_step(history, |world| steps.extend(test(world).then_some(world.steps())));
    steps
}
