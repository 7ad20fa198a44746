//! The full player, which takes over in `<stopsign-player>` where a figure will not do. It has the
//! page's model and views, and none of its address, storage or menus.

mod component;
mod handle;
mod host;
mod phase;
mod press;
mod view;

pub use handle::Mounted;
pub use host::Host;

/// All the CSS that it needs.
pub fn styles() -> String {
    let own = include_str!("../../../www/styles/player.css");
    [crate::browser::common_styles::COMMON, stopsign_player::STYLES, own].concat()
}
