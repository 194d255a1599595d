//! Python's arguments, in the library's types.

use std::collections::BTreeMap;
use std::path::PathBuf;

use evenmatch_config::{Config, MAX_CONFIG_BYTES};
use evenmatch_formats::{History, HistoryOptions, Source, TableOptions};
use evenmatch_ladder::LadderConfig;
use evenmatch_terms::{Fault, Name};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use crate::work::Outcome;

/// A dict with one of these keys.
#[derive(FromPyObject)]
pub(crate) enum Input {
    Path {
        #[pyo3(item)]
        path: PathBuf,
    },
    Text {
        #[pyo3(item)]
        text: String,
    },
    Rows {
        #[pyo3(item)]
        rows: Vec<Vec<String>>,
    },
}

/// Python's `Reading`.
#[derive(FromPyObject)]
pub(crate) struct Reading {
    column_pairs: Vec<(String, String)>,
    sheet: Option<String>,
    encoding: Option<String>,
    decimal: Option<String>,
    dates: Option<String>,
    lower_wins: bool,
    teammates_by: Option<String>,
    merge_alike: bool,
    year: Option<i16>,
    skip_bad: bool,
}

/// A config, the name of one of its ladders, and a model in place of that ladder's.
#[derive(FromPyObject)]
pub(crate) struct Settings(Option<Input>, Option<String>, Option<String>);

impl Input {
    fn source(self) -> Outcome<Source> {
        Ok(match self {
            Self::Path { path } => Source::open(path)?,
            Self::Text { text } => Source::bytes("the text", text),
            Self::Rows { rows } => Source::rows("the rows", rows),
        })
    }
}

impl Reading {
    pub(crate) fn source(&self, input: Input) -> Outcome<Source> {
        Ok(match &self.encoding {
            Some(label) => input.source()?.with_encoding(label)?,
            None => input.source()?,
        })
    }

    pub(crate) fn table(&self) -> Outcome<TableOptions> {
        let mut options = TableOptions::default();
        options.sheet.clone_from(&self.sheet);
        options.decimal = self.decimal.as_deref().map(str::parse).transpose()?;
        options.dates = self.dates.as_deref().map(str::parse).transpose()?;
        Ok(options)
    }

    pub(crate) fn history(self, input: Input) -> Outcome<History> {
        let source = self.source(input)?;
        let mut options = HistoryOptions::default();
        options.table = self.table()?;
        (options.columns, options.teammates_by) = (self.column_pairs, self.teammates_by);
        (options.merge_alike, options.year) = (self.merge_alike, self.year);
        (options.lower_wins, options.skip_bad) = (self.lower_wins, self.skip_bad);
        Ok(History::open(&source, &options)?)
    }
}

impl Settings {
    /// The ladder's name and its settings.
    pub(crate) fn ladder(self) -> Outcome<(String, LadderConfig)> {
        let Self(input, name, model) = self;
        let (name, mut ladder) = match input {
            None => (name.unwrap_or("ranked".into()), LadderConfig::default()),
            input => {
                let config = config(input)?;
                let name = chosen("ladder", name.as_deref(), &config.ladders)?;
                (name.to_string(), config.ladder(&name).clone())
            }
        };
        ladder.model = model.map_or(Ok(ladder.model), |model| model.parse())?;
        Ok((name, ladder))
    }
}

pub(crate) fn config(input: Option<Input>) -> Outcome<Config> {
    let Some(input) = input else { return Ok(Config::built_in()) };
    let source = input.source()?.with_limit(2 * MAX_CONFIG_BYTES as u64);
    Ok(Config::parse(&source.text()?, source.name())?)
}

/// The queue or ladder that is asked for, or else the only one.
pub(crate) fn chosen<T>(
    kind: &str,
    asked: Option<&str>,
    all: &BTreeMap<Name, T>,
) -> Result<Name, Fault> {
    let found = match asked {
        Some(name) => all.keys().find(|known| **known == name),
        None => all.keys().next().filter(|_| all.len() == 1),
    };
    let cause =
        asked.map_or(format!("say which {kind}"), |name| format!("there is no {kind} `{name}`"));
    found.cloned().ok_or_else(|| {
        Fault::new(cause).suggest(asked.unwrap_or_default(), all.keys().map(Name::as_str))
    })
}

pub(crate) fn from_json<T: DeserializeOwned>(json: &str) -> Outcome<T> {
    // By way of a value, so that an error names a key, and no place in text that the user never saw.
    Ok(serde_path_to_error::deserialize(serde_json::from_str::<serde_json::Value>(json)?)?)
}
