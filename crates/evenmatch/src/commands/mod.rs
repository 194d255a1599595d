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
    command: CliCommand,
}

#[derive(Subcommand)]
enum CliCommand {
    #[command(flatten)]
    Service(service::ServiceCommand),
    #[command(flatten)]
    Config(config::ConfigCommand),
    #[command(flatten)]
    Ladders(ladders::LadderCommand),
    #[command(flatten)]
    Models(models::ModelCommand),
    #[command(flatten)]
    Health(health::HealthCommand),
    #[command(flatten)]
    Split(split::SplitCommand),
    #[command(flatten)]
    Storage(storage::StorageCommand),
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
            CliCommand::Service(command) => command.run(),
            CliCommand::Config(command) => command.run(),
            CliCommand::Ladders(command) => command.run(),
            CliCommand::Models(command) => command.run(),
            CliCommand::Health(command) => command.run(),
            CliCommand::Split(command) => command.run(),
            CliCommand::Storage(command) => command.run(),
            CliCommand::Completions { shell } => {
                // Written to memory first, because the generator panics on a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "evenmatch", &mut script);
                output::print(String::from_utf8_lossy(&script))
            }
        }
    }
}
