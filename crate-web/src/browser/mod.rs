//! The browser's services.

pub(crate) mod address;
pub(crate) mod common_styles;
pub(crate) mod files;
pub(crate) mod focus;
pub(crate) mod keys;
pub(crate) mod measure;
pub mod node_class;
pub(crate) mod patch;
pub(crate) mod presses;
pub(crate) mod raster;
pub(crate) mod rescue;
pub(crate) mod rush;
pub mod sandbox;
pub mod searcher;
pub(crate) mod sight;
pub(crate) mod storage;
mod tempo;
pub(crate) mod timer;
pub mod tools;
pub(crate) mod wording;
