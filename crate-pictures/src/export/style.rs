//! The page's style sheets, made fit for a file of its own. Few SVG renderers know `var()`, and a
//! `<style>` in an inlined SVG applies to the whole page around it.
//!
//! This reads only the sheets below, which keep each rule and each variable on one line.

use super::Theme;

const PALETTE: &str = include_str!("../picture/palette.css");
/// Every picture carries all of them, or a later picture in a page would upset their order.
const SHEETS: [&str; 4] = [
    include_str!("../picture/picture.css"),
    include_str!("../picture/slots.css"),
    include_str!("../picture/sequence.css"),
    include_str!("sheet.css"),
];

/// The class of the outermost element.
pub(super) fn scope(theme: Theme) -> String {
    format!("stopsign-{theme}")
}

pub(super) fn rules(theme: Theme) -> String {
    let (mut css, scope) = (String::new(), scope(theme));
    let rules = SHEETS.into_iter().flat_map(str::lines).filter_map(|line| line.split_once(" {"));
    let is_for_pointers = |selectors: &str| selectors.contains([':', '[']);
    for (selectors, declarations) in rules.filter(|(selectors, _)| !is_for_pointers(selectors)) {
        let selectors = selectors.replace(", ", &format!(",.{scope} "));
        css += &format!(".{scope} {selectors}{{{declarations}");
    }
    for (name, value) in PALETTE.lines().filter_map(|line| variable(line, theme)) {
        css = css.replace(&format!("var({name})"), value);
    }
    css.replace("url(#hatch)", &format!("url(#{}hatch)", id_prefix(theme)))
}

/// For the ids in a picture, so that a light one does not lend its hatching to a dark one.
pub(super) fn id_prefix(theme: Theme) -> String {
    scope(theme) + "-"
}

/// Reads `--name: var(--override, value);`, where a colour is `var(--light, …) var(--dark, …)`.
fn variable(line: &str, theme: Theme) -> Option<(&str, &str)> {
    let (name, rest) = line.trim().split_once(": var(")?;
    let (_, value) = rest.strip_suffix(");")?.split_once(", ")?;
    let Some(pair) = value.strip_prefix("var(--light, ") else { return Some((name, value)) };
    let (light, dark) = pair.strip_suffix(')')?.split_once(") var(--dark, ")?;
    Some((name, if theme == Theme::Light { light } else { dark }))
}
