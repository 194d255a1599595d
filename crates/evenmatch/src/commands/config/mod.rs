//! Commands that write, review and convert a config.

mod files;

use clap::Subcommand;
pub(crate) use files::{HistoryArgs, TableArgs, tell};

use crate::failure::Outcome;

#[derive(Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {}
    }
}
