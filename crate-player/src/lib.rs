//! A run as `<stopsign-player>` shows it: an outline, and for each step its words and pictures as
//! plain data. The wasm makes them as they are asked for, and [`bake`] makes them all beforehand.
//! `www/package/screen.js` shows either, and draws nothing itself.

mod baking;
mod figure;
mod loading;
mod look;
mod markup;
mod packing;
mod settings;
mod trouble;
mod views;
mod words;

pub use baking::{CannotBake, bake, data_address};
pub use figure::{Figure, Place};
pub use loading::{Loading, work_of_file, work_of_link};
pub use look::{Look, STYLES};
pub use settings::{Attributes, Controls, Settings};
pub use trouble::Trouble;
pub use views::Frame;
pub use words::verdicts;
