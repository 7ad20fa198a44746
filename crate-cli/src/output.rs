//! Writing a file whole or not at all, and never over the command's input.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use stopsign_world::text::harmless;
use tempfile::NamedTempFile;

use crate::source::Source;

/// A path that is known not to lead to the input. Errors are whole messages, with the path.
pub struct OutputFile(PathBuf);

impl OutputFile {
    /// Refuses a path that leads to `input` or cannot take a file, before any work is spent on it.
    pub fn new(path: PathBuf, input: Option<&Source>) -> Result<Self, String> {
        if path == *"-" {
            return Err("-: This cannot go to standard output. Name a file.".into());
        }
        if input.is_some_and(|input| input.is_same_file_as(&path)) {
            let name = harmless(&path.to_string_lossy());
            return Err(format!(
                "{name}: This is the input, and would be lost. Name another file."
            ));
        }
        draft_for(&path).map_err(|cause| cannot_write(&path, &cause))?;
        Ok(Self(path))
    }

    pub fn save(&self, contents: impl AsRef<[u8]>) -> Result<(), String> {
        replace(&self.0, contents.as_ref()).map_err(|cause| cannot_write(&self.0, &cause))
    }
}

/// Where `path` leads, and a file beside that to be renamed once it is whole.
fn draft_for(path: &Path) -> io::Result<(PathBuf, NamedTempFile)> {
    // A symbolic link is written through, not replaced.
    let beyond_link = || path.read_link().map(|target| path.with_file_name("").join(target));
    let path = path.canonicalize().or_else(|_| beyond_link()).unwrap_or(path.into());
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // Renaming would replace a device or a pipe, not write to it.
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    // The default would let nobody but the owner read it.
    let create = |draft: &Path| std::fs::File::create_new(draft);
    let draft = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
    Ok((path, draft))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let (path, mut draft) = draft_for(path)?;
    if let Ok(earlier) = path.metadata() {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

pub fn cannot_write(path: &Path, cause: &io::Error) -> String {
    format!("{}: Cannot write this: {cause}. Check the path.", harmless(&path.to_string_lossy()))
}
