//! The wasm as modules, for bundlers: see `www/package/carried.js`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;

/// Compressed before it is spelt out, it costs a reader hardly more than the file itself.
pub fn write_wasm(site: &Path, is_release: bool) -> io::Result<()> {
    let effort = if is_release { Compression::best() } else { Compression::none() };
    for name in ["full", "lean"] {
        let mut gzipped = GzEncoder::new(Vec::new(), effort);
        gzipped.write_all(&fs::read(site.join(format!("stopsign-{name}_bg.wasm")))?)?;
        let module = format!("export default \"{}\";\n", BASE64_STANDARD.encode(gzipped.finish()?));
        fs::write(site.join(format!("carried-{name}.js")), module)?;
    }
    Ok(())
}
