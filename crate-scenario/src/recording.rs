//! The recording of a guest's answers, which stands at the end of a scenario's text.

use stopsign_world::guest::{Guest, RECORDING_MARK};
use stopsign_world::text::LINE_BREAKS;

use crate::cursor::{Cursor, Parsed, filled_lines};
use crate::problem::Problem;

/// The text before its recording.
pub fn without_recording(text: &str) -> &str {
    filled_lines(text).find(Cursor::begins_recording).map_or(text, |mark| &text[..mark.offset()])
}

/// The text with all that `guest` has recorded, in place of any recording that it has.
pub fn with_recording(text: &str, guest: &Guest) -> String {
    let (script, recording) =
        (without_recording(text), guest.recording_from(0).unwrap_or_default());
    let gap = if script.is_empty() || script.ends_with(LINE_BREAKS) { "" } else { "\n" };
    format!("{script}{gap}{RECORDING_MARK}\n{recording}")
}

/// A guest that answers from the text's recording, if it has one.
pub(crate) fn recorded_guest(text: &str) -> Parsed<Option<Guest>> {
    let mut lines = filled_lines(text);
    let Some(guest) = lines.find(Cursor::begins_recording).map(|_| Guest::recorded()) else {
        return Ok(None);
    };
    for line in lines {
        let span = line.offset()..line.offset() + line.rest.trim_end().len();
        guest.learn(line.rest).map_err(|why| match line.rest.starts_with('[') {
            true => Problem::unusable(
                span,
                format!("the recording is damaged: {why}"),
                "make it again, with `stopsign run --node COMMAND --record FILE`",
            ),
            false => Problem::unusable(
                span,
                "a statement comes after the recording",
                format!("move it above the line `{RECORDING_MARK}`"),
            ),
        })?;
    }
    Ok(Some(guest))
}
