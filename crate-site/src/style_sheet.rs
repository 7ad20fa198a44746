//! The page's one style sheet. It is a file, so that the first picture has it before any wasm.

#[path = "../../crate-web/src/browser/common_styles.rs"]
mod common_styles;

use std::path::Path;
use std::{fs, io};

const PAGE: &str = concat!(
    include_str!("../../www/styles/editor.css"),
    include_str!("../../www/styles/header.css"),
    include_str!("../../www/styles/page.css"),
    include_str!("../../www/styles/narrow.css"),
    include_str!("../../www/styles/code.css"),
    include_str!("../../www/styles/opening.css"),
);

pub fn write(site: &Path) -> io::Result<()> {
    fs::write(site.join("page.css"), [common_styles::COMMON, PAGE].concat())
}
