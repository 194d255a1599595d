//! The board's rules, as stories.
#![allow(clippy::unwrap_used)]

mod conditions;
mod joining;
mod lifecycle;
mod random;
mod searching;
mod story;
