//! Builds the list of lessons from the files in `www/lessons/CHAPTER/NN-slug.scenario`, so that
//! adding a lesson takes no Rust.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// The name without the number that orders it.
fn slug(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.split_once('-')
        .filter(|(number, _)| number.parse::<u32>().is_ok())
        .map_or(&*stem, |(_, slug)| slug)
        .into()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../www/lessons");
    println!("cargo::rerun-if-changed={}", root.display());
    let mut list = String::new();
    for chapter in sorted_entries(&root)?.iter().filter(|path| path.is_dir()) {
        for file in sorted_entries(chapter)?
            .iter()
            .filter(|path| path.extension() == Some("scenario".as_ref()))
        {
            let (chapter, name) = (slug(chapter).replace('-', " "), slug(file));
            writeln!(
                list,
                "Listed {{ chapter: {chapter:?}, slug: {name:?}, text: include_str!({file:?}) }},"
            )?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("lessons.rs"), format!("&[{list}]"))?)
}
