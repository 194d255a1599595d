//! Commands on ladders and their standings.

mod import;
mod import_ratings;
mod leaderboard;
mod rate;
mod rebuild;
mod season;
mod show;
mod stored;

use clap::Subcommand;

use crate::failure::Outcome;

#[derive(Subcommand)]
pub(crate) enum LadderCommand {
    /// Rank the players of a history of matches
    Rate(rate::Rate),
    /// Load a history of matches into a ladder of the store
    Import(import::Import),
    /// Load ratings from another system into a ladder of the store
    ImportRatings(import_ratings::ImportRatings),
    /// Print a stored ladder's leaderboard
    Leaderboard(leaderboard::Leaderboard),
    /// Preview the end of a stored ladder's season, or end it
    Season(season::Season),
    /// Void results or change the model, and rebuild a stored ladder's standings
    Rebuild(rebuild::Rebuild),
}

impl LadderCommand {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Rate(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::ImportRatings(command) => command.run(),
            Self::Leaderboard(command) => command.run(),
            Self::Season(command) => command.run(),
            Self::Rebuild(command) => command.run(),
        }
    }
}
