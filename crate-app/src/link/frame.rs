//! The frame that every version of a link keeps: a mark, the packed contents and a checksum.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use crc::{CRC_32_ISO_HDLC, Crc, NoTable};
use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use stopsign_world::limits::MAX_SCENARIO_BYTES;

pub(super) const MARK: &str = "run";
const VERSION: u32 = 1;
pub(super) const CHECKSUM_DIGITS: usize = 8;
/// Three branches and a draft, with room for the first line and the names.
const MOST_BYTES: usize = 4 * MAX_SCENARIO_BYTES + (64 << 10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error("This link is damaged or cut off. Ask for it again, or for the scenario as a file.")]
    Damaged,
    #[error("This link was made by a newer version of Stopsign. Open it in the latest one.")]
    Newer,
    #[error("This link unpacks to over 4 MB, which is more than a scenario can be.")]
    TooLarge,
}

pub(super) struct Unpacked {
    pub contents: String,
    pub checksum: String,
}

pub(super) fn pack(contents: &str) -> String {
    let mut packed = Vec::new();
    DeflateEncoder::new(contents.as_bytes(), Compression::best())
        .read_to_end(&mut packed)
        .expect("reading from memory cannot fail");
    let checked = format!("{MARK}{VERSION}.{}", URL_SAFE_NO_PAD.encode(packed));
    format!("{checked}.{}", checksum(&checked))
}

/// `None` for a fragment that is not meant as a link.
pub(super) fn unpack(fragment: &str) -> Result<Option<Unpacked>, LinkError> {
    let fragment = unwrapped(fragment);
    if !is_meant_as_link(&fragment) {
        return Ok(None);
    }
    let (version, body, checksum) = verified(&fragment).ok_or(LinkError::Damaged)?;
    if version > VERSION {
        return Err(LinkError::Newer);
    }
    Ok(Some(Unpacked { contents: inflated(body)?, checksum: checksum.into() }))
}

/// Without the line breaks that mail puts into a long link, or the punctuation of a sentence that
/// ends with one.
fn unwrapped(fragment: &str) -> String {
    let breaks = ["%20", "%0A", "%0D", " ", "\n", "\r"];
    let whole = breaks.iter().fold(fragment.to_owned(), |text, gap| text.replace(gap, ""));
    whole.trim_end_matches(|letter: char| letter.is_ascii_punctuation()).into()
}

/// Either end is enough, since the damage may be at the other.
fn is_meant_as_link(fragment: &str) -> bool {
    let starts_as_one = match fragment.strip_prefix(MARK) {
        Some(rest) => rest.bytes().next().is_none_or(|byte| byte.is_ascii_digit()),
        None => !fragment.is_empty() && MARK.starts_with(fragment),
    };
    let ends_as_one = fragment.rsplit_once('.').is_some_and(|(_, end)| {
        end.len() == CHECKSUM_DIGITS && end.bytes().all(|byte| byte.is_ascii_hexdigit())
    });
    starts_as_one || ends_as_one
}

/// The version, the body and the checksum, if that holds.
fn verified(fragment: &str) -> Option<(u32, &str, &str)> {
    let (checked, sum) = fragment.rsplit_once('.').filter(|&(text, sum)| checksum(text) == sum)?;
    let (version, body) = checked.strip_prefix(MARK)?.split_once('.')?;
    Some((version.parse().ok()?, body, sum))
}

fn checksum(text: &str) -> String {
    // The tables of flate2's CRC would add 16 kB to the player.
    let sum = Crc::<u32, NoTable>::new(&CRC_32_ISO_HDLC).checksum(text.as_bytes());
    format!("{sum:0CHECKSUM_DIGITS$x}")
}

fn inflated(body: &str) -> Result<String, LinkError> {
    let packed = URL_SAFE_NO_PAD.decode(body).or(Err(LinkError::Damaged))?;
    let mut bytes = Vec::new();
    let read = DeflateDecoder::new(&*packed).take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes);
    if read.or(Err(LinkError::Damaged))? > MOST_BYTES {
        return Err(LinkError::TooLarge);
    }
    String::from_utf8(bytes).or(Err(LinkError::Damaged))
}
