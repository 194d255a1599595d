//! The matcher, seen through its public interface.

#![allow(clippy::unwrap_used, reason = "a test that cannot be set up should fail")]

mod backfill;
mod cases;
mod checker;
mod crowds;
mod explanations;
mod measures;
mod meeting;
mod population;
mod properties;
mod random_queue;
mod ratings;
mod refusals;
mod reported;
mod roles;
mod shapes;
mod small_pools;
mod story;
mod uncertainty;
mod waiting;
