//! The config, as a designer meets it.

#![allow(clippy::unwrap_used)]

mod faults;
mod notes;
mod population;
mod presets;
mod reference;
mod review;
