//! The rating models, through their public interface.

#![allow(clippy::unwrap_used, reason = "a test's helper fails the test")]

mod cases;
mod characters;
mod club;
mod even;
mod extremes;
mod fitting;
mod flags;
mod leavers;
mod pool;
mod season;
mod self_fit;
mod standard;
mod vectors;
