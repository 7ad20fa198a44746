//! What `npm run bundle` makes: the code editor, and the types of the node helper.

use std::path::Path;
use std::{fs, io};

pub fn copy(source: &Path, site: &Path) -> io::Result<()> {
    let bundled = source.join("www/bundled");
    if !bundled.exists() {
        eprintln!(
            "note: Your code gets a plain text box. For the editor, run `npm ci` and `npm run bundle`."
        );
        return Ok(());
    }
    for file in fs::read_dir(bundled)? {
        let file = file?;
        fs::copy(file.path(), site.join(file.file_name()))?;
    }
    Ok(())
}
