//! Commands on ladders and their standings.

mod import;
mod import_ratings;
mod leaderboard;
mod rate;
mod rebuild;
mod season;
mod show;

use clap::{Args, Subcommand};
use evenmatch_store::{Db, Error, Store, copy, ladders};
use evenmatch_terms::{Fault, Name};

use super::config::ConfigArgs;
use super::service::DatabaseArgs;
use crate::failure::Outcome;
use crate::progress::progress;

#[derive(Subcommand)]
pub(crate) enum Command {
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

impl Command {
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

/// A ladder in a store.
#[derive(Args)]
struct StoredLadder {
    /// The ladder's name
    #[arg(long = "ladder", value_name = "NAME")]
    name: Name,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl StoredLadder {
    /// Reads the ladder as it is now, even while a server holds the store.
    fn read<T>(&self, read: impl FnOnce(&mut Db) -> Result<T, Error>) -> Outcome<T> {
        let location = self.database.location()?;
        Ok(copy::peek(&location, |db| {
            let names = ladders::names(db)?;
            if !names.contains(&self.name) {
                let fault = Fault::new(format!("{location} has no ladder `{}`", self.name));
                return Err(fault.suggest(&self.name, names.iter().map(Name::as_str)).into());
            }
            read(db)
        })?)
    }

    /// The store, which must have the ladder.
    fn open(&self) -> Outcome<Store> {
        self.read(|_| Ok(()))?;
        self.database.open()
    }

    /// Gives the ladder the settings that a named config has for it. Otherwise one that exists keeps
    /// its own, and a new one gets the defaults.
    fn set_up(&self, store: &Store, config: &ConfigArgs) -> Outcome {
        let (loaded, name) = (config.load()?, self.name.clone());
        let is_named = config.path().is_some() && loaded.ladders.contains_key(&name);
        let write = store.write(move |tx| match is_named {
            true => ladders::adopt(tx, &name, loaded.ladder(&name)),
            false => ladders::create(tx, &name, loaded.ladder(&name)).map(drop),
        });
        write.wait()?;
        finish_upkeep(store, "settling")
    }
}

/// Does the work that a server would do in the background.
fn finish_upkeep(store: &Store, doing: &'static str) -> Outcome {
    let steps = progress(doing, None);
    Ok(ladders::finish_upkeep(store, || steps.inc(1))?)
}

fn signature(reason: Option<String>) -> ladders::Signature {
    ladders::Signature::new("command line", reason)
}
