//! The page's style sheets: in the colours of one theme for an export to write onto its shapes, or
//! as they are for an animation that follows its reader.

use std::sync::LazyLock;

use simplecss::StyleSheet;
use stopsign_world::text::harmless;

use super::options::Theme;
use crate::picture::STYLE_SHEETS;
use crate::shape::Shape;

const PALETTE: &str = STYLE_SHEETS[0];
const SHEETS: [&str; 4] =
    [STYLE_SHEETS[1], STYLE_SHEETS[2], STYLE_SHEETS[3], include_str!("sheet.css")];
const ANIMATION: &str = include_str!("animation.css");

/// The class of the outermost element.
pub(super) fn class(theme: Theme) -> String {
    format!("stopsign-{}", if theme == Theme::Dark { theme } else { Theme::Light })
}

/// A whole document, with its paint in attributes.
pub(super) fn painted(mut picture: Shape, theme: Theme) -> String {
    picture.hoist_patterns();
    // No escape lets XML hold a control character.
    harmless(&picture.to_painted_svg(parsed(theme), &id_prefix(theme))) + "\n"
}

/// Parsing takes longer than painting a picture, and a GIF has hundreds.
fn parsed(theme: Theme) -> &'static StyleSheet<'static> {
    static LIGHT: LazyLock<StyleSheet<'_>> = LazyLock::new(|| parse(Theme::Light));
    static DARK: LazyLock<StyleSheet<'_>> = LazyLock::new(|| parse(Theme::Dark));
    fn parse(theme: Theme) -> StyleSheet<'static> {
        StyleSheet::parse(own_hatch(&resolved(theme), theme).leak())
    }
    if theme == Theme::Dark { &DARK } else { &LIGHT }
}

/// They are all inside `@media`, which programs that know little CSS skip.
pub(super) fn animation_rules(theme: Theme) -> String {
    let rules = match theme {
        Theme::Auto => PALETTE.to_owned() + &SHEETS.concat(),
        _ => resolved(theme),
    };
    format!("@media screen, print {{ {} }}", on_one_line(&(own_hatch(&rules, theme) + ANIMATION)))
}

/// Leaves out comments, each of which has a line to itself.
fn on_one_line(css: &str) -> String {
    css.lines().map(str::trim).filter(|line| !line.starts_with("/*")).collect()
}

fn resolved(theme: Theme) -> String {
    let mut css = SHEETS.concat();
    for (name, value) in PALETTE.lines().filter_map(|line| variable(line, theme)) {
        css = css.replace(&format!("var({name})"), value);
    }
    css
}

fn own_hatch(css: &str, theme: Theme) -> String {
    css.replace("url(#hatch)", &format!("url(#{}hatch)", id_prefix(theme)))
}

/// For the ids in a picture, so that a light one does not lend its hatching to a dark one.
fn id_prefix(theme: Theme) -> String {
    class(theme) + "-"
}

/// Reads `--name: var(--override, value);`, where a colour is `var(--light, …) var(--dark, …)`.
fn variable(line: &str, theme: Theme) -> Option<(&str, &str)> {
    let (name, rest) = line.trim().split_once(": var(")?;
    let (_, value) = rest.strip_suffix(");")?.split_once(", ")?;
    let Some(pair) = value.strip_prefix("var(--light, ") else { return Some((name, value)) };
    let (light, dark) = pair.strip_suffix(')')?.split_once(") var(--dark, ")?;
    Some((name, if theme == Theme::Dark { dark } else { light }))
}
