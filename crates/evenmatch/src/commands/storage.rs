//! Commands that copy a whole store. None of them overwrites anything.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use evenmatch_store::copy::{self, Copied};
use evenmatch_store::{Location, Result};

use super::service::DatabaseArgs;
use crate::failure::{Failure, Outcome};
use crate::output;
use crate::progress::progress;

#[derive(Subcommand)]
pub(crate) enum StorageCommand {
    /// Write a store, as it is at one moment, to a new file, while the service runs
    #[command(after_help = "\
Examples:
  evenmatch backup monday.db --database evenmatch.db
  evenmatch backup monday.db --database postgres://evenmatch@db/game")]
    Backup {
        /// The file to write. It is itself a SQLite store
        file: PathBuf,
        #[command(flatten)]
        database: DatabaseArgs,
        #[command(flatten)]
        report: Report,
    },
    /// Make a new store from a backup
    #[command(after_help = "\
Examples:
  evenmatch restore monday.db --database restored.db
  evenmatch restore monday.db --database postgres://evenmatch@db/empty")]
    Restore {
        /// The backup to read
        file: PathBuf,
        #[command(flatten)]
        database: DatabaseArgs,
        #[command(flatten)]
        report: Report,
    },
    /// Copy a store that is not being served into a new one, as from SQLite to PostgreSQL
    #[command(after_help = "Example:\n  evenmatch copy evenmatch.db postgres://evenmatch@db/game")]
    Copy {
        /// The SQLite file or postgres:// URL to read
        from: String,
        /// The SQLite file or postgres:// URL to fill. It must not hold a store
        to: String,
        #[command(flatten)]
        report: Report,
    },
}

#[derive(Args)]
pub(crate) struct Report {
    /// Print the number of rows of each table, as JSON
    #[arg(long)]
    json: bool,
}

type Copier = fn(&Location, &Location, &mut dyn FnMut()) -> Result<Copied>;

impl StorageCommand {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Backup { file, database, report } => {
                report.run(copy::snapshot, &database.location()?, &backup_file(file)?)
            }
            Self::Restore { file, database, report } => {
                report.run(copy::snapshot, &backup_file(file)?, &database.location()?)
            }
            // Parsed here, because clap would repeat a wrong URL with its password.
            Self::Copy { from, to, report } => {
                let location = |text: String| text.parse::<Location>().map_err(Failure::call);
                report.run(copy::at_rest, &location(from)?, &location(to)?)
            }
        }
    }
}

impl Report {
    fn run(self, copier: Copier, from: &Location, to: &Location) -> Outcome {
        let rows = progress("rows copied:", None);
        let copied = copier(from, to, &mut || rows.inc(1))?;
        drop(rows);
        output::note(format_args!("copied {} rows from {from} to {to}", copied.rows));
        if self.json { output::print_json(&copied) } else { Ok(()) }
    }
}

fn backup_file(file: PathBuf) -> Outcome<Location> {
    if file.to_string_lossy().contains("://") {
        return Err(Failure::call("a backup is a file: give the database's URL with --database"));
    }
    Ok(Location::Sqlite(file))
}
