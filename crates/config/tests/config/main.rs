//! The config, as a designer meets it.

mod faults;
