//! Pictures as trees of keyed shapes, and their two back ends: [`Shape::to_svg`] writes text, and
//! [`Mounted`] keeps a document in step with one picture after another.

mod canvas;
mod element;
mod mounted;
mod paint;
mod svg;
mod tree;

pub(crate) use canvas::Canvas;
pub use mounted::{Document, Mounted};
pub(crate) use tree::{Animation, Form};
pub use tree::{Key, Shape};
