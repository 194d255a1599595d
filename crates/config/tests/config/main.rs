//! The config, as a designer meets it.

#![allow(clippy::unwrap_used)]

mod faults;
mod notes;
mod reference;
mod review;
