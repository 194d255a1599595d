//! What the commands on a stored ladder share.

use std::collections::BTreeSet;

use clap::Args;
use evenmatch_config::Config;
use evenmatch_store::{Db, Error, Store, Tx, configs, copy, ladders};
use evenmatch_terms::{Fault, Name, closest};
use serde_json::{Value, json};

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

    /// Makes sure that there is a ladder to import into. A named config gives it its settings, but
    /// changes none in a store that has a config in force.
    pub(super) fn set_up(&self, store: &Store, config: &ConfigArgs) -> Outcome {
        let (loaded, name) = (config.load()?, self.name.clone());
        let file = config.path().map(|path| path.display().to_string());
        store.write(move |tx| set_up(tx, &name, &loaded, file.as_deref())).wait()?;
        finish_upkeep(store, "settling")
    }
}

/// `config` is from `file`, or else the built-in one.
fn set_up(tx: &mut Tx<'_>, name: &Name, config: &Config, file: Option<&str>) -> Result<(), Error> {
    let (in_force, mut names) = (configs::list(tx, 1)?.pop(), ladders::names(tx)?);
    let (exists, settings) = (names.contains(name), config.ladder(name));
    match (file.filter(|_| config.ladders.contains_key(name)), in_force) {
        (Some(_), None) => ladders::adopt(tx, name, settings),
        (Some(file), Some(in_force)) if exists => {
            // The ladder may run with a model that an admin chose, and not the config's.
            let own = ladders::config(tx, name)?;
            if own == *settings || in_force.parse()?.ladders.get(name) == Some(settings) {
                return Ok(());
            }
            let found = differences(&format!("ladders.{name}"), &json!(settings), &json!(own));
            let fault = Fault::new(format!(
                "{file} has other settings than the store, so nothing was imported: {}",
                found.join("; ")
            ));
            let help = "leave out --config and EVENMATCH_CONFIG, or first put the file in force with `serve`";
            Err(fault.help(help).into())
        }
        (None, _) if exists => Ok(()),
        (Some(_), Some(_)) => ladders::create(tx, name, settings).map(drop),
        (None, in_force) => {
            names.extend(config.ladders.keys().filter(|_| file.is_some()).cloned());
            let known: BTreeSet<&str> = names.iter().map(Name::as_str).collect();
            if in_force.is_none() && closest(name, known.iter().copied()).is_none() {
                return ladders::create(tx, name, settings).map(drop);
            }
            let fault = Fault::new(format!(
                "there is no ladder `{name}`, and a new one needs a --config with [ladders.{name}]"
            ));
            Err(fault.suggest(name, known).into())
        }
    }
}

/// The keys under `path` that a file and the store give different values, in words.
fn differences(path: &str, in_file: &Value, stored: &Value) -> Vec<String> {
    let show = |value: &Value| if value.is_null() { "not set".into() } else { value.to_string() };
    match (in_file, stored) {
        _ if in_file == stored => Vec::new(),
        (Value::Object(one), Value::Object(other)) => {
            let keys: BTreeSet<&String> = one.keys().chain(other.keys()).collect();
            let under = |key| differences(&format!("{path}.{key}"), &in_file[key], &stored[key]);
            keys.into_iter().flat_map(under).collect()
        }
        _ => vec![format!("{path} is {} there and {} in the store", show(in_file), show(stored))],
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
