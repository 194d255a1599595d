//! The config, as a designer meets it.

#![allow(clippy::unwrap_used)]

mod cheating;
mod experiments;
mod faults;
mod notes;
mod population;
mod presets;
mod reference;
mod review;
