//! Work packed into the fragment of a URL. `docs/links.md` gives the format.

mod contents;
mod finding;
mod frame;

pub use finding::fragments_in;
pub use frame::LinkError;
use stopsign_world::time::Step;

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

/// The same for a whole address. A `step` at the end of its query takes the place of the link's own.
pub fn from_address(address: &str) -> Result<Option<Work>, LinkError> {
    let (page, fragment) = address.rsplit_once('#').unwrap_or(("", address));
    let mut work = from_fragment(fragment)?;
    if let Some((work, step)) = work.as_mut().zip(split_off_step(page).1) {
        work.session.step = step;
    }
    Ok(work)
}

/// The address of a page without such a `step`, and that step. A player, which has no wasm to pack
/// a link with, says so where its reader is.
pub fn split_off_step(page: &str) -> (&str, Option<Step>) {
    let split = page.rsplit_once(['?', '&']);
    split
        .and_then(|(rest, last)| Some((rest, Some(last.strip_prefix("step=")?.parse().ok()?))))
        .unwrap_or((page, None))
}
