//! What `cargo package` needs of each crate that is published.

use std::fs;
use std::path::{Path, PathBuf};

/// Each one's folder and manifest.
fn published() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let folders = fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path());
    let crates = folders.filter_map(|folder| {
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).ok()?;
        (!manifest.contains("publish = false")).then_some((folder, manifest))
    });
    let crates = Vec::from_iter(crates);
    assert!(crates.iter().any(|(folder, _)| folder.ends_with("crate-cli")));
    crates
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn each_has_a_licence_and_a_readme() {
    for (folder, manifest) in published() {
        assert!(folder.join("LICENSE").exists(), "{folder:?}");
        assert!(folder.join("README.md").exists() || manifest.contains("\nreadme"), "{folder:?}");
    }
}

#[test]
fn none_includes_a_file_from_outside_itself() {
    for (folder, _) in published() {
        for source in sources(&folder.join("src")) {
            let text = fs::read_to_string(&source).unwrap();
            let uses =
                ["include_str!(\"", "include_bytes!(\""].map(|call| text.split(call).skip(1));
            for name in uses.into_iter().flatten().filter_map(|rest| rest.split('"').next()) {
                let included = source.with_file_name(name).canonicalize().unwrap();
                assert!(included.starts_with(folder.canonicalize().unwrap()), "{source:?}: {name}");
            }
        }
    }
}
