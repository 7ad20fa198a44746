//! Markup for `<stopsign-player>`, safe to paste into HTML or Markdown whatever the scenario holds.
//!
//! An attribute with an empty value is written as its name alone. The names and `fallback_html` are
//! the caller's own markup, and are not escaped.

use base64::prelude::{BASE64_STANDARD, Engine};
use stopsign_scenario::history::History;
use stopsign_world::time::Step;

use super::Options;
use super::stills::described_svg;

/// An `<img>` that holds the picture itself, to serve as a player's fallback.
pub fn image(history: &History, step: Step, options: &Options) -> String {
    let (svg, description) = described_svg(history, step, options);
    let data = BASE64_STANDARD.encode(svg);
    let text = attribute_value(&description);
    format!(r#"<img alt="{text}" src="data:image/svg+xml;base64,{data}" />"#)
}

/// On one line and with no script in it, so that it survives a Markdown list, MDX, and a site that
/// runs every script of a page that it swaps in.
pub fn player(attributes: &[(&str, &str)], fallback_html: &str) -> String {
    format!("<stopsign-player{}>{fallback_html}</stopsign-player>", written(attributes))
}

/// For use between double quotes. It has no line break, and nothing that Markdown or a template would act on.
fn attribute_value(text: &str) -> String {
    let mut value = String::new();
    for letter in text.chars() {
        match letter {
            '&' => value += "&amp;",
            '<' => value += "&lt;",
            '>' => value += "&gt;",
            '"' => value += "&quot;",
            '\0'..='\u{1f}' | '{' | '`' | '\\' | '[' | '$' | '|' => {
                value += &format!("&#{};", letter as u32)
            }
            _ => value.push(letter),
        }
    }
    value
}

fn written(attributes: &[(&str, &str)]) -> String {
    let write = |&(name, value): &(&str, &str)| match value {
        "" => format!(" {name}"),
        _ => format!(r#" {name}="{}""#, attribute_value(value)),
    };
    attributes.iter().map(write).collect()
}
