//! Trunk's one hook. It is in Rust so that `trunk serve` needs no shell and no Node.js.

mod bundled;
mod carried;
mod lessons;
mod opening;
mod scripts;
mod style_sheet;

use std::env;
use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    let folder =
        |name| env::var_os(name).map(PathBuf::from).ok_or("this is a hook: run `trunk build`");
    let (source, site) = (folder("TRUNK_SOURCE_DIR")?, folder("TRUNK_STAGING_DIR")?);
    lessons::write_list(&site)?;
    carried::write_wasm(&site)?;
    scripts::drop_comments(&site)?;
    bundled::copy(&source, &site)?;
    style_sheet::write(&site)?;
    opening::fill_in(&site)
}
