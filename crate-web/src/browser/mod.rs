//! The browser's services.

pub mod address;
pub mod files;
pub mod keys;
pub mod measure;
pub mod progress;
pub mod searcher;
pub mod storage;
