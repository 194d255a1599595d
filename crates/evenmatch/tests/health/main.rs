//! The health report, its alerts, the console's login and the simulator, through the real binary.

#![allow(clippy::unwrap_used, reason = "a test that cannot be set up should fail")]

mod live;
mod login;
mod simulate;

const BINARY: &str = env!("CARGO_BIN_EXE_evenmatch");
