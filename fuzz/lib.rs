//! The targets' bodies are ordinary tests of the simulator, so that they are built, linted and run
//! with the rest.

#[path = "../crate-sim/tests/session/clicker.rs"]
pub mod clicker;
#[path = "../crate-sim/tests/session/fuzzed/mod.rs"]
pub mod fuzzed;
#[path = "../crate-sim/tests/session/replay.rs"]
pub mod replay;
