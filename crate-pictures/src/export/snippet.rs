//! Markup for `<stopsign-player>`, safe to paste into HTML or Markdown whatever the scenario holds.
//!
//! An attribute with an empty value is written as its name alone. The names and `fallback_html` are
//! the caller's own markup, and are not escaped.

use base64::prelude::{BASE64_STANDARD, Engine};
use stopsign_scenario::history::History;
use stopsign_scenario::with_format_line;
use stopsign_world::time::Step;

use super::Options;
use super::stills::described_svg;

/// An `<img>` that holds the picture itself, to serve as a player's fallback.
pub fn image(history: &History, step: Step, options: &Options) -> String {
    let (svg, description) = described_svg(history, step, options);
    let data = BASE64_STANDARD.encode(svg);
    let text = attribute_value(&description);
    format!(r#"<img alt="{text}" src="data:image/svg+xml;base64,{data}">"#)
}

/// The scenario stands readably in a script child if it safely can, and otherwise in an attribute.
pub fn player(scenario: &str, attributes: &[(&str, &str)], fallback_html: &str) -> String {
    let scenario = &*with_format_line(scenario);
    if !suits_a_script(scenario) {
        return player_on_one_line(scenario, attributes, fallback_html);
    }
    let attributes = written(attributes);
    format!(
        "<stopsign-player{attributes}>\n<script type=\"text/plain\">{scenario}</script>{fallback_html}\n</stopsign-player>"
    )
}

/// With the scenario in an attribute, so that it needs no indenting inside a Markdown list or quote.
pub fn player_on_one_line(
    scenario: &str,
    attributes: &[(&str, &str)],
    fallback_html: &str,
) -> String {
    let (attributes, scenario) =
        (written(attributes), attribute_value(&with_format_line(scenario)));
    format!(
        r#"<stopsign-player{attributes} scenario="{scenario}">{fallback_html}</stopsign-player>"#
    )
}

/// For use between double quotes. It has no line break, and nothing that a template would expand.
fn attribute_value(text: &str) -> String {
    let mut value = String::new();
    for letter in text.chars() {
        match letter {
            '&' => value += "&amp;",
            '<' => value += "&lt;",
            '>' => value += "&gt;",
            '"' => value += "&quot;",
            '\0'..='\u{1f}' | '{' | '`' => value += &format!("&#{};", letter as u32),
            _ => value.push(letter),
        }
    }
    value
}

/// A script has no escapes. `<` can end it, Markdown ends it at a blank line or a fence, templates
/// expand braces, and HTML changes carriage returns.
fn suits_a_script(scenario: &str) -> bool {
    let is_risky = |letter: char| matches!(letter, '<' | '{' | '`' | '~') || letter.is_control();
    scenario.split_terminator('\n').all(|line| !line.trim().is_empty() && !line.contains(is_risky))
}

fn written(attributes: &[(&str, &str)]) -> String {
    let write = |&(name, value): &(&str, &str)| match value {
        "" => format!(" {name}"),
        _ => format!(r#" {name}="{}""#, attribute_value(value)),
    };
    attributes.iter().map(write).collect()
}
