//! All that the page knows and does, with no browser in it.

pub mod address;
pub mod advice;
pub mod api;
pub mod code;
pub mod ended_calls;
pub mod exporting;
pub mod link;
pub mod model;
pub mod regions;
pub mod session;
pub mod storage;
pub mod viewpoint;
pub mod what_if;
pub mod work;
