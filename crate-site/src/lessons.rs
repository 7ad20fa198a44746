//! The module that gives a player each lesson's address. Bundlers follow only spelt-out addresses.

use std::path::Path;
use std::{fs, io};

pub fn write_list(site: &Path) -> io::Result<()> {
    let mut entries = String::new();
    for chapter in names_in(&site.join("lessons"))? {
        for file in names_in(&site.join("lessons").join(&chapter))? {
            let Some(name) = file.strip_suffix(".scenario") else { continue };
            let slug = name.split_once('-').map_or(name, |(_number, slug)| slug);
            let address = format!("./lessons/{chapter}/{file}");
            entries += &format!("  [{slug:?}, new URL({address:?}, import.meta.url)],\n");
        }
    }
    fs::write(site.join("lessons.js"), format!("export default new Map([\n{entries}]);\n"))
}

/// In order, and without the hidden files that file managers leave.
fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().display().to_string()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    Ok(names)
}
