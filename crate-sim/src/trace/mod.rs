//! Traces recorded from another implementation, replayed against the core.
