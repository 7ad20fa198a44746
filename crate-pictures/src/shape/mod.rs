//! Pictures as trees of keyed shapes, and their back ends: [`Shape::to_svg`] writes text, [`Mounted`]
//! keeps a document in step with one picture after another, and [`Brushes`] feed a canvas. A `Film`
//! is many pictures in one tree, for an SVG that moves by itself.

mod canvas;
mod element;
mod film;
mod mounted;
mod paint;
mod pose;
mod smil;
mod strokes;
mod svg;
mod tree;

pub(crate) use canvas::Canvas;
pub(crate) use film::{Cue, Film};
pub use mounted::{Document, Mounted};
pub use strokes::{Brush, Brushes, Strokes};
pub(crate) use tree::{Animation, Form};
pub use tree::{Key, Shape};
