//! The board's rules, as stories.
#![allow(clippy::unwrap_used)]

mod conditions;
mod joining;
mod life;
mod random;
mod searching;
mod story;
