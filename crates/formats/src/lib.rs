//! Reads the files that people bring: histories, rosters and rule sets.

pub mod roster;
