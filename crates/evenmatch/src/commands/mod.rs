//! The subcommands, grouped by subject.

mod config;
mod health;
mod ladders;
mod models;
mod service;
mod split;
mod storage;

use clap::{CommandFactory, Parser, Subcommand};

use crate::failure::Outcome;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  evenmatch demo                          watch bots queue, play and climb
  evenmatch serve --config evenmatch.toml run the service
  evenmatch rate history.csv              rank the players of past matches
  evenmatch split roster.csv --teams 2    divide a group into even teams

Exit status: 0 done, 1 the input is wrong or has no answer, 2 the call is wrong.";

/// Matchmaking, skill ratings and ranked ladders for games.
#[derive(Parser)]
#[command(name = "evenmatch", version, after_help = EXAMPLES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Service(service::Command),
    #[command(flatten)]
    Config(config::Command),
    #[command(flatten)]
    Ladders(ladders::Command),
    #[command(flatten)]
    Models(models::Command),
    #[command(flatten)]
    Health(health::Command),
    #[command(flatten)]
    Split(split::Command),
    #[command(flatten)]
    Storage(storage::Command),
    /// Print shell completions
    #[command(after_help = "Example:\n  source <(evenmatch completions bash)")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

impl Cli {
    pub(crate) fn run(self) -> Outcome {
        match self.command {
            Command::Service(command) => command.run(),
            Command::Config(command) => command.run(),
            Command::Ladders(command) => command.run(),
            Command::Models(command) => command.run(),
            Command::Health(command) => command.run(),
            Command::Split(command) => command.run(),
            Command::Storage(command) => command.run(),
            Command::Completions { shell } => {
                // Written to memory first, because the generator panics on a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "evenmatch", &mut script);
                output::print(String::from_utf8_lossy(&script))
            }
        }
    }
}
