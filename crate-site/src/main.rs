//! Trunk's one hook. It is in Rust so that `trunk serve` needs no shell and no Node.js.

mod bundled;
mod carried;
mod lessons;
mod opening;
mod style_sheet;

use std::env;
use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    let folder =
        |name| env::var_os(name).map(PathBuf::from).ok_or("this is a hook: run `trunk build`");
    let (source, site) = (folder("TRUNK_SOURCE_DIR")?, folder("TRUNK_STAGING_DIR")?);
    lessons::write_list(&site)?;
    let is_release = env::var("TRUNK_PROFILE").is_ok_and(|profile| profile == "release");
    carried::write_wasm(&site, is_release)?;
    bundled::add(&source, &site, is_release)?;
    style_sheet::write(&site)?;
    opening::fill_in(&site)
}
