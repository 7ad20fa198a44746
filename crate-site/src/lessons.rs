//! The modules that give a player each lesson: its address, or in a bundle its text.

use std::path::Path;
use std::{fs, io};

pub fn write_list(site: &Path) -> io::Result<()> {
    let (mut paths, mut texts) = (String::new(), String::new());
    for chapter in names_in(&site.join("lessons"))? {
        for file in names_in(&site.join("lessons").join(&chapter))? {
            let Some(name) = file.strip_suffix(".scenario") else { continue };
            let slug = name.split_once('-').map_or(name, |(_number, slug)| slug);
            let path = format!("lessons/{chapter}/{file}");
            // JavaScript reads Rust's escapes.
            texts += &format!("  [{slug:?}, {:?}],\n", fs::read_to_string(site.join(&path))?);
            paths += &format!("  [{slug:?}, {path:?}],\n");
        }
    }
    let module = |entries| format!("export default new Map([\n{entries}]);\n");
    fs::write(site.join("lessons.js"), module(paths))?;
    fs::write(site.join("carried-lessons.js"), module(texts))
}

/// In order, and without the hidden files that file managers leave.
fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().display().to_string()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    Ok(names)
}
