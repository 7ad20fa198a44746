//! A cluster of [`stopsign_core`] nodes with their hosts, disks, network and clients.
//!
//! The same set-up and actions give the same run on every platform.

pub mod action;
pub mod catalog;
pub mod check;
pub mod cluster;
pub mod condition;
pub mod configuration;
mod digest;
pub mod endless;
pub mod envelope;
pub mod event;
pub mod faults;
pub mod fingerprint;
pub mod guest;
pub mod host;
mod kind;
pub mod limits;
mod load;
pub mod names;
pub mod network;
pub mod node;
pub mod notation;
pub mod observer;
pub mod random;
pub mod reach;
pub mod recording;
pub mod rule;
pub mod selection;
pub mod setup;
pub mod shared_vec;
mod spares;
pub mod store;
pub mod text;
pub mod time;
pub mod world;
