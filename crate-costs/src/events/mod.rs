//! Events as JSON: `RunEvent` in `stopsign.d.ts`.

mod data;
mod shapes;

use std::fmt::Write;

use stopsign_world::text::acts_on_display;
use stopsign_world::world::World;

use data::InCatalog;

/// Adds the world's latest event to `lines`, as one line that is safe for a terminal.
pub fn write_event(world: &World, lines: &mut String) {
    let json = serde_json::to_string(&InCatalog(world.event(), world.catalog()))
        .expect("every key is a string");
    if json.bytes().all(|byte| byte < 0x7f) {
        lines.push_str(&json);
    } else {
        for character in json.chars() {
            match acts_on_display(character) {
                true => _ = write!(lines, "\\u{:04x}", u32::from(character)),
                false => lines.push(character),
            }
        }
    }
    lines.push('\n');
}
