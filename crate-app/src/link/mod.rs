//! Work packed into the fragment of a URL. `docs/links.md` gives the format.

mod contents;
mod finding;
mod frame;

pub use finding::fragments_in;
pub use frame::LinkError;

use crate::work::Work;

/// Without the `#`. It holds a session of at most three branches, as `shared_work` gives.
pub fn to_fragment(work: &Work) -> String {
    frame::pack(&contents::write(work))
}

/// Takes a fragment without its `#`, and gives `None` for one that is not meant as a link.
pub fn from_fragment(fragment: &str) -> Result<Option<Work>, LinkError> {
    let Some(frame::Unpacked { contents, checksum }) = frame::unpack(fragment)? else {
        return Ok(None);
    };
    Ok(Some(Work { from_link: Some(checksum), ..contents::read(&contents)? }))
}
