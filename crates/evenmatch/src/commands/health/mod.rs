//! Commands that show how matchmaking is doing, simulated, replayed or live.

mod presentation;
mod replay;
mod report;
mod simulate;
mod summary;
mod trace;

use clap::Subcommand;

use crate::failure::Outcome;

#[derive(Subcommand)]
pub(crate) enum HealthCommand {
    /// Run recorded tickets under a config, and print each match as a line of JSON, or the report
    Replay(replay::Replay),
    /// Try a queue on synthetic players, compare two configs, or find how many players it needs
    Simulate(simulate::Simulate),
    /// Compute the health report from a server's exported events
    Report(report::Report),
}

impl HealthCommand {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Replay(command) => command.run(),
            Self::Simulate(command) => command.run(),
            Self::Report(command) => command.run(),
        }
    }
}
