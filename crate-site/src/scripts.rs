//! Every reader of a page with a player downloads its scripts, and a third of them is comments.

use std::path::Path;
use std::{fs, io};

/// All that `stopsign.js` loads before the wasm.
const PLAYER: [&str; 10] = [
    "baked.js",
    "builds.js",
    "chrome.js",
    "download.js",
    "player.js",
    "scenario-error.js",
    "screen.js",
    "stopsign.js",
    "surroundings.js",
    "tree.js",
];

/// Drops indents and lines of comment. An error's line number still fits the source.
pub fn drop_comments(site: &Path) -> io::Result<()> {
    for path in PLAYER.map(|name| site.join(name)) {
        let script = fs::read_to_string(&path)?;
        let lines =
            script.lines().map(str::trim).map(|line| if is_comment(line) { "" } else { line });
        fs::write(&path, lines.flat_map(|line| [line, "\n"]).collect::<String>())?;
    }
    Ok(())
}

fn is_comment(line: &str) -> bool {
    let is_whole =
        line.starts_with("/*") && line.find("*/").is_none_or(|end| end + 2 == line.len());
    is_whole || line.starts_with("//") || line.starts_with("* ") || line == "*/"
}
