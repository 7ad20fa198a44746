//! What a reader did in a figure, done again in the full player that takes over from it.

use stopsign_app::model::{LessonMove, Message, Move, Show};

use crate::browser::measure::prefers_stillness;

/// `press` is as `www/package/screen.js` names it.
pub fn message_of(press: &str) -> Option<Message> {
    let (name, value) = press.split_once(' ').unwrap_or((press, ""));
    Some(match name {
        "back" => Move::Back.into(),
        "forward" => Move::Forward.into(),
        "previous" => Move::Retreat.into(),
        "next" => Move::Advance { instantly: prefers_stillness() }.into(),
        "play" => Move::TogglePlay.into(),
        "seek" => Move::Seek(value.parse().ok()?).into(),
        "beat" => LessonMove::GoTo(value.parse().ok()?).into(),
        "pick" => Show::Selection(value.parse().ok()).into(),
        _ => return None,
    })
}
