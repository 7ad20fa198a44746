//! The page's style sheets in the colours of one theme, for an export to write onto its shapes.

use super::Theme;

const PALETTE: &str = include_str!("../picture/palette.css");
const SHEETS: [&str; 4] = [
    include_str!("../picture/picture.css"),
    include_str!("../picture/slots.css"),
    include_str!("../picture/sequence.css"),
    include_str!("sheet.css"),
];

/// The class of the outermost element.
pub(super) fn class(theme: Theme) -> String {
    format!("stopsign-{theme}")
}

pub(super) fn rules(theme: Theme) -> String {
    let mut css = SHEETS.concat();
    for (name, value) in PALETTE.lines().filter_map(|line| variable(line, theme)) {
        css = css.replace(&format!("var({name})"), value);
    }
    css.replace("url(#hatch)", &format!("url(#{}hatch)", id_prefix(theme)))
}

/// For the ids in a picture, so that a light one does not lend its hatching to a dark one.
pub(super) fn id_prefix(theme: Theme) -> String {
    class(theme) + "-"
}

/// Reads `--name: var(--override, value);`, where a colour is `var(--light, …) var(--dark, …)`.
fn variable(line: &str, theme: Theme) -> Option<(&str, &str)> {
    let (name, rest) = line.trim().split_once(": var(")?;
    let (_, value) = rest.strip_suffix(");")?.split_once(", ")?;
    let Some(pair) = value.strip_prefix("var(--light, ") else { return Some((name, value)) };
    let (light, dark) = pair.strip_suffix(')')?.split_once(") var(--dark, ")?;
    Some((name, if theme == Theme::Light { light } else { dark }))
}
