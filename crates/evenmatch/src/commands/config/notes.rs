//! `evenmatch patch-notes`: what changed between two configs, for players.

use std::path::Path;

use clap::Args;
use evenmatch_config::{Config, Language, patch_notes};
use evenmatch_store::{configs, copy};

use super::load_config;
use crate::commands::service::DatabaseArgs;
use crate::failure::{Failure, Outcome};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  evenmatch patch-notes live.toml next.toml
  evenmatch patch-notes 3 7 --lang ko     two versions that the service has kept
  evenmatch patch-notes latest next.toml      what the next reload would change
  evenmatch patch-notes                       what the last reload changed";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("database", |arg| arg.help("The store that keeps the versions. It may be in use")))]
pub(crate) struct Notes {
    /// The earlier config: a file, a version's number, `previous` or `latest`
    #[arg(default_value = "previous", requires = "new")]
    old: String,
    /// The later config, likewise
    #[arg(default_value = "latest")]
    new: String,
    /// The players' language: en or ko
    #[arg(long, value_name = "CODE", default_value = "en")]
    lang: Language,
    /// Print the notes as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Notes {
    pub(super) fn run(self) -> Outcome {
        let notes = patch_notes(&self.load(&self.old)?, &self.load(&self.new)?, self.lang);
        if self.json {
            return output::print_json(&notes);
        }
        if !notes.unseen.is_empty() {
            let keys = notes.unseen.join(", ");
            output::note(format!("note: left out, as players cannot see them: {keys}"));
        }
        output::print(notes)
    }

    fn load(&self, named: &str) -> Outcome<Config> {
        let version = match (named, named.parse()) {
            ("latest", _) => self.recent(0)?,
            ("previous", _) => self.recent(1)?,
            (_, Ok(number)) => {
                copy::peek(&self.database.location()?, |db| configs::get(db, number))?
            }
            (path, Err(_)) => return load_config(Path::new(path)),
        };
        Ok(Config::parse(&version.source, &format!("version {}", version.version))?)
    }

    /// The version that is this many before the one in force.
    fn recent(&self, back: usize) -> Outcome<configs::Version> {
        let location = self.database.location()?;
        let versions = copy::peek(&location, |db| configs::list(db, back + 1))?;
        let count = if versions.is_empty() { "no version" } else { "only one version" };
        let too_few = || Failure::input(format!("{location} has {count} of the config"));
        versions.into_iter().nth(back).ok_or_else(too_few)
    }
}
