//! What takes Node.js: the code editor and the node helper's types, which `npm run bundle` has made,
//! and in a release the player as one file.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;

pub fn add(source: &Path, site: &Path, is_release: bool) -> Result<(), Box<dyn Error>> {
    let bundled = source.join("www/bundled");
    if !bundled.exists() {
        eprintln!(
            "note: Your code gets a plain text box, and the player's scripts are not bundled. \
             To mend both, run `npm ci` and `npm run bundle`."
        );
        return Ok(());
    }
    for file in fs::read_dir(bundled)? {
        let file = file?;
        fs::copy(file.path(), site.join(file.file_name()))?;
    }
    if is_release {
        let script = source.join("www/bundling/player.js");
        let status = Command::new("node").arg(script).arg(site).status();
        if !status.map_err(|error| format!("cannot run `node`: {error}"))?.success() {
            return Err("the player could not be bundled".into());
        }
    }
    Ok(())
}
