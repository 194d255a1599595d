//! The commands that set a studio up, through the real binary: configs, rule sets and files.

#![allow(clippy::unwrap_used)]

mod check;
mod convert;
mod files;
mod notes;

use evenmatch_testkit::Folder;

const BINARY: &str = env!("CARGO_BIN_EXE_evenmatch");

fn folder(files: &[(&str, &str)]) -> Folder {
    Folder::new(BINARY, files)
}
