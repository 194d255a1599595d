//! Commands that write, review and convert a config, and the options for reading files.

mod check;
mod convert;
mod files;
mod init;
mod load;
mod notes;

use clap::Subcommand;
use evenmatch_config::Config;
pub(crate) use files::{HistoryArgs, TableArgs, tell};
pub(crate) use load::{ConfigArgs, load_config, note_warnings};

use crate::failure::Outcome;
use crate::output;

const SCHEMA_EXAMPLE: &str = "\
Example:
  evenmatch schema > evenmatch.schema.json
Then begin the config with this line, which Taplo and Tombi follow:
  #:schema ./evenmatch.schema.json";

#[derive(Subcommand)]
pub(crate) enum ConfigCommand {
    /// Write a commented config for a kind of game
    Init(init::Init),
    /// Find what is wrong or unwise in a config
    Check(check::Check),
    /// Write the difference between two configs, in words for players
    PatchNotes(notes::Notes),
    /// Turn another matchmaker's rules into a config
    #[command(subcommand)]
    Convert(convert::Convert),
    /// Print the config's JSON Schema, for editors
    #[command(after_help = SCHEMA_EXAMPLE)]
    Schema,
}

impl ConfigCommand {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Init(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::PatchNotes(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Schema => output::print(serde_json::to_string_pretty(&Config::schema())?),
        }
    }
}
