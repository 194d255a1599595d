//! What the commands on a stored ladder share.

use clap::Args;
use evenmatch_store::{Db, Error, Store, copy, ladders};
use evenmatch_terms::{Fault, Name};

use crate::commands::config::ConfigArgs;
use crate::commands::service::DatabaseArgs;
use crate::failure::Outcome;
use crate::progress::progress;

/// A ladder in a store.
#[derive(Args)]
pub(super) struct StoredLadder {
    /// The ladder's name
    #[arg(long = "ladder", value_name = "NAME")]
    pub(super) name: Name,
    #[command(flatten)]
    pub(super) database: DatabaseArgs,
}

impl StoredLadder {
    /// Reads the ladder as it is now, even while a server holds the store.
    pub(super) fn read<T>(&self, read: impl FnOnce(&mut Db) -> Result<T, Error>) -> Outcome<T> {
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
    pub(super) fn open(&self) -> Outcome<Store> {
        self.read(|_| Ok(()))?;
        self.database.open()
    }

    /// Gives the ladder the settings that a named config has for it. Otherwise one that exists keeps
    /// its own, and a new one gets the defaults.
    pub(super) fn set_up(&self, store: &Store, config: &ConfigArgs) -> Outcome {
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
pub(super) fn finish_upkeep(store: &Store, doing: &'static str) -> Outcome {
    let steps = progress(doing, None);
    Ok(ladders::finish_upkeep(store, || steps.inc(1))?)
}

pub(super) fn signature(reason: Option<String>) -> ladders::Signature {
    ladders::Signature::new("command line", reason)
}
