//! A file named on the command line, where `-` is standard input.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;
use stopsign_scenario::{FORMAT_LINE_BYTES, Scenario, decode_file, parse_under};
use stopsign_world::limits::MAX_SCENARIO_BYTES;
use stopsign_world::rule::Rules;
use stopsign_world::text::harmless;

use crate::console::Console;

/// Somewhere to read from. `Display` gives its name for messages.
#[derive(Clone)]
pub enum Source {
    StandardInput,
    File(PathBuf),
}

impl From<OsString> for Source {
    fn from(name: OsString) -> Self {
        if name == "-" { Self::StandardInput } else { Self::File(name.into()) }
    }
}

impl Source {
    /// The error is a whole message, with the name.
    pub fn open(&self) -> Result<Box<dyn BufRead>, String> {
        match self {
            Self::StandardInput => Ok(Box::new(io::stdin().lock())),
            Self::File(path) if path.is_dir() => {
                Err(format!("{self}: This is a folder. Name the files in it."))
            }
            Self::File(path) => match File::open(path) {
                Ok(file) => Ok(Box::new(BufReader::new(file))),
                Err(cause) => Err(format!("{self}: Cannot open this: {cause}. Check the path.")),
            },
        }
    }

    /// Whether `path` leads to the regular file that this reads, by any name or link.
    pub fn is_same_file_as(&self, path: &Path) -> bool {
        // Opening a named pipe to compare it would wait for a writer.
        let regular = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let own = match self {
            Self::StandardInput => Handle::stdin().ok(),
            Self::File(own) => regular(own),
        };
        own.is_some() && own == regular(path)
    }

    /// It stops one byte past `limit`, which is enough to refuse the rest.
    pub fn read_past(&self, limit: usize) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        let read = self.open()?.take(limit as u64 + 1).read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|cause| format!("{self}: Cannot read this: {cause}."))
    }

    /// The scenario in it and its text, or `None` once the console has been told why not.
    pub fn read_scenario(&self, console: &mut Console) -> Option<(Scenario, String)> {
        self.read_scenario_under(Rules::default(), console)
    }

    pub fn read_scenario_under(
        &self,
        rules: Rules,
        console: &mut Console,
    ) -> Option<(Scenario, String)> {
        let limit = MAX_SCENARIO_BYTES + FORMAT_LINE_BYTES;
        let bytes = self.read_past(limit).map_err(|why| console.refuse(why)).ok()?;
        let read =
            decode_file(&bytes).and_then(|text| Ok((parse_under(rules, text)?, text.to_owned())));
        let report =
            |problem| console.report(&problem, &String::from_utf8_lossy(&bytes), &self.to_string());
        read.map_err(report).ok()
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StandardInput => f.write_str("<stdin>"),
            // A line break in a name could pass for a result of its own.
            Self::File(path) => f.write_str(&harmless(&path.to_string_lossy())),
        }
    }
}
