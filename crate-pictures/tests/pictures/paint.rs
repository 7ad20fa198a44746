//! An export has its paint on its shapes, for programs that read no CSS.

use roxmltree::{Document, Node};
use stopsign_pictures::export::{Options, Picture, Theme, frames, svg};
use strum::VariantArray;

use crate::{ELECTED, LESSON, TOUR, VIOLATION, crowd, has_class, record};

/// What an export may use: all of it is in SVG 1.1, or only describes.
const ATTRIBUTES: &str = "aria-label class cx cy d data-pick fill fill-opacity font-family font-size \
    font-weight height id opacity patternTransform patternUnits r role rx space stroke \
    stroke-dasharray stroke-linecap stroke-linejoin stroke-opacity stroke-width text-anchor \
    text-decoration text-rendering transform viewBox width x y";

fn all_views(theme: Theme) -> Options {
    Options { pictures: Picture::VARIANTS.into(), theme, ..Options::default() }
}

fn inherited<'a>(element: Node<'a, '_>, name: &str) -> Option<&'a str> {
    element.ancestors().find_map(|ancestor| ancestor.attribute(name))
}

#[track_caller]
fn assert_painted(picture: &str) {
    let document = Document::parse(picture).unwrap();
    let hatch = document.descendants().find_map(|node| node.attribute("id")).unwrap();
    for element in document.descendants().filter(Node::is_element) {
        for attribute in element.attributes() {
            assert!(ATTRIBUTES.split(' ').any(|name| name == attribute.name()), "{element:?}");
        }
        let [fill, stroke] = ["fill", "stroke"].map(|name| inherited(element, name));
        for paint in fill.into_iter().chain(stroke) {
            let is_plain = paint.starts_with('#') || paint == "none";
            assert!(is_plain || paint == format!("url(#{hatch})"), "{element:?}");
        }
        match element.tag_name().name() {
            "svg" | "g" | "title" | "pattern" => {}
            "path" => assert!(fill.or(stroke).is_some(), "{element:?}"),
            "rect" | "circle" | "text" | "tspan" => assert!(fill.is_some(), "{element:?}"),
            other => panic!("{other}"),
        }
    }
}

#[test]
fn no_shape_depends_on_a_style_sheet() {
    for (text, theme) in [(TOUR, Theme::Light), (LESSON, Theme::Light), (VIOLATION, Theme::Dark)] {
        let history = record(text);
        frames(&history, &all_views(theme)).unwrap().for_each(|frame| assert_painted(&frame));
        assert_painted(&svg(&history, history.steps(), &all_views(theme)));
    }
}

#[test]
fn the_strongest_rule_wins_and_a_shape_has_the_colour_of_its_configuration() {
    let history = record(ELECTED);
    let picture = svg(&history, history.steps(), &all_views(Theme::Light));
    let document = Document::parse(&picture).unwrap();
    let fills_of_names = |owner| {
        let owners = document.descendants().filter(|node| has_class(*node, owner));
        let names =
            owners.flat_map(|node| node.descendants()).filter(|node| has_class(*node, "id"));
        names.map(|name| name.attribute("fill").unwrap()).collect::<Vec<_>>()
    };
    // The leader's name is white on its filled shape.
    assert_eq!(fills_of_names("node"), ["#fff", "#2b5fc7", "#2b5fc7"]);
    assert_eq!(fills_of_names("head"), ["#fff", "#2b5fc7", "#2b5fc7"]);
}

#[test]
fn no_arrow_starts_above_its_view_where_only_clipping_would_hide_it() {
    let history = record(&(crowd(30) + "settle"));
    let picture = svg(&history, history.steps(), &all_views(Theme::Light));
    let document = Document::parse(&picture).unwrap();
    let shafts = document.descendants().filter(|node| has_class(*node, "shaft"));
    let height_of_start = |shaft: Node<'_, '_>| {
        shaft.attribute("d").unwrap().split([' ', 'Q']).nth(1).unwrap().parse::<i32>().unwrap()
    };
    assert_eq!(shafts.map(height_of_start).min(), Some(0));
}
