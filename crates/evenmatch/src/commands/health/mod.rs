//! Commands that show how matchmaking is doing, simulated or live.

mod presentation;
mod report;
mod simulate;
mod summary;

use clap::Subcommand;

use crate::failure::Outcome;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Try a queue on synthetic players, compare two configs, or find how many players it needs
    Simulate(simulate::Simulate),
    /// Compute the health report from a server's exported events
    Report(report::Report),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Simulate(command) => command.run(),
            Self::Report(command) => command.run(),
        }
    }
}
