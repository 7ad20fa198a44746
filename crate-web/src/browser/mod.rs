//! The browser's services.

pub(crate) mod address;
pub(crate) mod files;
pub(crate) mod focus;
pub(crate) mod keys;
pub(crate) mod measure;
pub mod node_class;
pub(crate) mod patch;
pub(crate) mod presses;
pub(crate) mod raster;
pub(crate) mod rescue;
pub mod sandbox;
pub mod searcher;
pub(crate) mod sight;
pub(crate) mod storage;
pub(crate) mod styles;
pub(crate) mod timer;
pub mod tools;
