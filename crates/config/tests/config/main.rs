//! The config, as a designer meets it.

mod faults;
mod notes;
mod reference;
mod review;
