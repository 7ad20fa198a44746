//! A run, and a place in it, packed into the fragment of a URL. `docs/links.md` gives the format.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use crc::{CRC_32_ISO_HDLC, Crc, NoTable};
use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use stopsign_world::limits::MAX_SCENARIO_BYTES;
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;

use crate::viewpoint::View;

const MARK: &str = "run";
const VERSION: u32 = 1;
const CHECKSUM_DIGITS: usize = 8;
/// Room for the line that holds the step, the view and the selection.
const MAX_PLACE_BYTES: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub scenario: String,
    pub step: Step,
    pub view: View,
    pub selection: Option<Selection>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error("This link is damaged or cut off. Ask for it again, or for the scenario as a file.")]
    Damaged,
    #[error("This link was made by a newer version of Stopsign. Open it in the latest one.")]
    Newer,
    #[error("This link unpacks to over 4 MB, which is more than a scenario can be.")]
    TooLarge,
}

impl Link {
    /// Without the `#`.
    pub fn to_fragment(&self) -> String {
        let selection = self.selection.map(|it| format!(" {it}")).unwrap_or_default();
        let contents = format!("{} {}{selection}\n{}", self.step, self.view, self.scenario);
        let mut packed = Vec::new();
        DeflateEncoder::new(contents.as_bytes(), Compression::best())
            .read_to_end(&mut packed)
            .expect("reading from memory cannot fail");
        let checked = format!("{MARK}{VERSION}.{}", URL_SAFE_NO_PAD.encode(packed));
        format!("{checked}.{}", checksum(&checked))
    }

    /// Takes a fragment without its `#`, and gives `None` for one that is not meant as a link.
    pub fn from_fragment(fragment: &str) -> Result<Option<Self>, LinkError> {
        let fragment = unwrapped(fragment);
        if !is_meant_as_link(&fragment) {
            return Ok(None);
        }
        let (version, body) = verified(&fragment).ok_or(LinkError::Damaged)?;
        if version > VERSION {
            return Err(LinkError::Newer);
        }
        let contents = unpack(body)?;
        let (place, scenario) = contents.split_once('\n').ok_or(LinkError::Damaged)?;
        if scenario.len() > MAX_SCENARIO_BYTES {
            return Err(LinkError::TooLarge);
        }
        let mut words = place.split(' ');
        let mut word = || words.next();
        let step = word().and_then(|it| it.parse().ok()).ok_or(LinkError::Damaged)?;
        // The checksum held, so a name that is unknown here is one that was added later.
        let view = word().ok_or(LinkError::Damaged)?.parse().or(Err(LinkError::Newer))?;
        let selection = word().map(str::parse).transpose().or(Err(LinkError::Newer))?;
        Ok(Some(Self { scenario: scenario.into(), step, view, selection }))
    }
}

/// Without the line breaks that mail puts into a long link, or the punctuation of a sentence that
/// ends with one.
fn unwrapped(fragment: &str) -> String {
    let breaks = ["%20", "%0A", "%0D", " ", "\n", "\r"];
    let whole = breaks.iter().fold(fragment.to_owned(), |text, it| text.replace(it, ""));
    whole.trim_end_matches(|it: char| it.is_ascii_punctuation()).into()
}

/// Either end is enough, since the damage may be at the other.
fn is_meant_as_link(fragment: &str) -> bool {
    let starts_as_one = match fragment.strip_prefix(MARK) {
        Some(rest) => rest.bytes().next().is_none_or(|it| it.is_ascii_digit()),
        None => !fragment.is_empty() && MARK.starts_with(fragment),
    };
    let ends_as_one = fragment.rsplit_once('.').is_some_and(|(_, end)| {
        end.len() == CHECKSUM_DIGITS && end.bytes().all(|it| it.is_ascii_hexdigit())
    });
    starts_as_one || ends_as_one
}

/// The version and the body, if the checksum holds. Every version keeps this frame, so that a
/// newer link can be told from a damaged one.
fn verified(fragment: &str) -> Option<(u32, &str)> {
    let (checked, _) = fragment.rsplit_once('.').filter(|&(it, sum)| checksum(it) == sum)?;
    let (version, body) = checked.strip_prefix(MARK)?.split_once('.')?;
    Some((version.parse().ok()?, body))
}

fn checksum(text: &str) -> String {
    // The tables of flate2's CRC would add 16 kB to the player.
    let sum = Crc::<u32, NoTable>::new(&CRC_32_ISO_HDLC).checksum(text.as_bytes());
    format!("{sum:0CHECKSUM_DIGITS$x}")
}

fn unpack(body: &str) -> Result<String, LinkError> {
    let packed = URL_SAFE_NO_PAD.decode(body).or(Err(LinkError::Damaged))?;
    let (most, mut bytes) = (MAX_PLACE_BYTES + MAX_SCENARIO_BYTES, Vec::new());
    let read = DeflateDecoder::new(&*packed).take(most as u64 + 1).read_to_end(&mut bytes);
    if read.or(Err(LinkError::Damaged))? > most {
        return Err(LinkError::TooLarge);
    }
    String::from_utf8(bytes).or(Err(LinkError::Damaged))
}
