//! The rating models, through their public interface.

#![allow(clippy::unwrap_used, reason = "a test's helper fails the test")]

mod cases;
mod club;
mod even;
mod extremes;
mod fitting;
mod flags;
mod pool;
mod season;
mod standard;
mod vectors;
