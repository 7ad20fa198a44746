//! What the page and the player share. `crate-site` has this file too, for the page's style sheet.

pub const COMMON: &str = concat!(
    include_str!("../../../crate-pictures/src/picture/palette.css"),
    include_str!("../../../crate-pictures/src/picture/picture.css"),
    include_str!("../../../crate-pictures/src/picture/slots.css"),
    include_str!("../../../crate-pictures/src/picture/sequence.css"),
    include_str!("../../../www/styles/text.css"),
    include_str!("../../../www/styles/controls.css"),
    include_str!("../../../www/styles/cards.css"),
    include_str!("../../../www/styles/panels.css"),
    include_str!("../../../www/styles/picked.css"),
    include_str!("../../../www/styles/timeline.css"),
    include_str!("../../../www/styles/lesson.css"),
    include_str!("../../../www/styles/algorithm.css"),
    include_str!("../../../www/styles/costs.css"),
);
