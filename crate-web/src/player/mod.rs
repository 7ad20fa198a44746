//! The component inside `<stopsign-player>`. It has the page's model and views, and none of its
//! address, storage or menus.

mod component;
mod handle;
mod host;
mod phase;
mod settings;
mod view;

pub use handle::Mounted;
pub use host::Host;
pub use view::WORKBENCH;
