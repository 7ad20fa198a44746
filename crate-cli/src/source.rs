//! A file or a link named on the command line, where `-` is standard input.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use same_file::Handle;
use stopsign_app::link;
use stopsign_scenario::homework::students_copy;
use stopsign_scenario::{FORMAT_LINE_BYTES, Premises, Scenario, decode_file, parse, parse_under};
use stopsign_world::limits::MAX_SCENARIO_BYTES;
use stopsign_world::text::harmless;

use crate::console::Console;

const MOST_BYTES: usize = MAX_SCENARIO_BYTES + FORMAT_LINE_BYTES;

/// Somewhere to read from. `Display` gives its name for messages.
#[derive(Clone)]
pub enum Source {
    StandardInput,
    File(PathBuf),
    /// It reads as a file that holds the link would.
    Link(String),
}

impl From<OsString> for Source {
    fn from(name: OsString) -> Self {
        let is_link = |text: &&str| {
            text.contains("://")
                || link::fragments_in(text).next().is_some() && !has_extension(text)
        };
        match name.to_str().filter(is_link) {
            Some(text) if !Path::new(text).exists() => Self::Link(text.into()),
            _ if name == "-" => Self::StandardInput,
            _ => Self::File(name.into()),
        }
    }
}

/// `run1.scenario` begins like a link. A link ends in a checksum, or in the long rest of one that is cut off.
fn has_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, end)| {
        end.len() <= "scenario".len() && !end.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

impl Source {
    /// The error is a whole message, with the name.
    pub fn open(&self) -> Result<Box<dyn BufRead>, String> {
        match self {
            Self::StandardInput => Ok(Box::new(io::stdin().lock())),
            Self::Link(text) if link::fragments_in(text).next().is_none() => Err(format!(
                "{self}: This holds no run, and nothing is fetched. Use the link that Share gives in the page."
            )),
            Self::Link(text) => Ok(Box::new(io::Cursor::new(text.clone()))),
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
            Self::Link(_) => None,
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
        self.read_scenario_under(Premises::default(), console)
    }

    pub fn read_scenario_under(
        &self,
        premises: impl Into<Premises>,
        console: &mut Console,
    ) -> Option<(Scenario, String)> {
        let read = self.read_past(MOST_BYTES).and_then(|bytes| {
            let linked = self.linked_text(&String::from_utf8_lossy(&bytes))?;
            Ok(linked.map_or(bytes, String::into_bytes))
        });
        let bytes = read.map_err(|why| console.refuse(why)).ok()?;
        let read = decode_file(&bytes)
            .and_then(|text| Ok((parse_under(premises, text)?, text.to_owned())));
        let report =
            |problem| console.report(&problem, &String::from_utf8_lossy(&bytes), &self.to_string());
        read.map_err(report).ok()
    }

    /// The text of a hand-in. A student gets no second try, so it is read in whatever encoding a
    /// shell or a mail has left it, as far as that can be told.
    pub fn read_hand_in(&self) -> Result<String, String> {
        let bytes = self.read_past(MOST_BYTES)?;
        let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or_else(|| {
            (if str::from_utf8(&bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }, 0)
        });
        let (text, _) = encoding.decode_without_bom_handling(&bytes[mark..]);
        if let Some(linked) = self.linked_text(&text)? {
            return Ok(linked);
        } else if text.contains('\0') || text.starts_with("%PDF") {
            return Err(format!("{self}: This is not plain text."));
        }
        let checked =
            decode_file(text.as_bytes()).map_err(|problem| format!("{self}: {}", problem.message));
        checked.map(str::to_owned)
    }

    /// The scenario of the link in `text`, unless that is a scenario which only mentions one. A reply
    /// may quote the assignment's link, so one with a student's work in it comes first.
    fn linked_text(&self, text: &str) -> Result<Option<String>, String> {
        let mut fragments = link::fragments_in(text).peekable();
        // A bare fragment reads as a comment.
        if fragments.peek().is_none() || decode_file(text.as_bytes()).and_then(parse).is_ok() {
            return Ok(None);
        }
        let opened = fragments.filter_map(|fragment| link::from_fragment(&fragment).transpose());
        let is_assignment = |text: &String| students_copy(text).is_ok_and(|copy| copy == *text);
        let texts = opened.map(|work| work.map(|work| work.text()));
        let best = texts.min_by_key(|text| {
            text.as_ref().map_or(1, |text| if is_assignment(text) { 2 } else { 0 })
        });
        best.transpose().map_err(|error| format!("{self}: {error}"))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StandardInput => f.write_str("<stdin>"),
            Self::Link(text) => {
                let fragment = link::fragments_in(text).next().unwrap_or_default();
                match fragment.split('.').nth(2) {
                    Some(checksum) => write!(f, "<link {checksum}>"),
                    None => f.write_str("<link>"),
                }
            }
            // A line break in a name could pass for a result of its own.
            Self::File(path) => f.write_str(&harmless(&path.to_string_lossy())),
        }
    }
}
