//! The core, tested through its public interface on a window small enough to wrap.

mod arbitrary;
mod cluster;
mod construction;
mod host;
mod learners;
mod limits;
mod messages;
mod ownership;
mod phase_one;
mod phase_two;
mod ranges;
mod reconfiguration;
mod repeated_prepares;
mod restart;
mod revocation;
mod seal;
mod skipping;
mod window;
