//! The option that names a store.

use clap::Args;
use evenmatch_store::{Error, Location, Store};

use crate::failure::{At, Failure, Outcome};

#[derive(Args)]
pub(crate) struct DatabaseArgs {
    /// A SQLite file, which is made if need be, or a postgres:// URL
    #[arg(
        long,
        env = "EVENMATCH_DATABASE",
        hide_env_values = true,
        default_value = "evenmatch.db"
    )]
    database: String,
}

impl DatabaseArgs {
    /// Parsed here rather than by clap, whose errors would repeat a URL with its password.
    pub(crate) fn location(&self) -> Outcome<Location> {
        self.database.parse().map_err(|fault| Failure::call(format!("--database: {fault}")))
    }

    pub(crate) fn open(&self) -> Outcome<Store> {
        let location = self.location()?;
        match Store::open(&location) {
            Err(Error::Invalid(fault)) => Err(Failure::input(fault)),
            opened => opened.at(location),
        }
    }
}
