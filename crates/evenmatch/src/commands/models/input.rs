//! What `fit` and `compare` share.

use std::path::PathBuf;

use clap::Args;
use evenmatch_ladder::LadderConfig;
use evenmatch_terms::{Fault, Name, PlayedMatch};

use crate::commands::config::{ConfigArgs, HistoryArgs, tell};
use crate::failure::{Failure, Outcome};
use crate::progress::progress;

/// A history, and the ladder whose settings to start from.
#[derive(Args)]
pub(super) struct ModelInput {
    /// The results: CSV, TSV, JSON or xlsx, perhaps gzipped, or - for standard input
    pub(super) history: PathBuf,
    /// The ladder that this is for. With --config, its settings are the starting point
    #[arg(long, value_name = "NAME")]
    pub(super) ladder: Option<Name>,
    #[command(flatten)]
    pub(super) config: ConfigArgs,
    #[command(flatten)]
    pub(super) reading: HistoryArgs,
}

impl ModelInput {
    pub(super) fn ladder(&self) -> Outcome<(Name, LadderConfig)> {
        if self.config.path().is_none() {
            let name = self.ladder.clone().unwrap_or(Name::literal("ranked"));
            return Ok((name, LadderConfig::default()));
        }
        let ladders = self.config.load()?.ladders;
        let only = ladders.keys().next().filter(|_| ladders.len() == 1);
        let wanted = self.ladder.as_ref().or(only);
        if let Some((name, ladder)) = wanted.and_then(|name| ladders.get_key_value(name)) {
            return Ok((name.clone(), ladder.clone()));
        }
        let known = ladders.keys().map(Name::as_str);
        Err(match wanted {
            Some(name) => Failure::input(
                Fault::new(format!("the config has no ladder `{name}`")).suggest(name, known),
            ),
            None => Failure::call(
                Fault::new("say which of the config's ladders with --ladder").suggest("", known),
            ),
        })
    }

    pub(super) fn matches(&self) -> Outcome<Vec<PlayedMatch>> {
        let mut history = self.reading.open(&self.history)?;
        let matches = history.load()?;
        tell(history.notes());
        Ok(matches)
    }
}

/// Does a job that reports the share of it that is done.
pub(super) fn with_progress<T>(
    doing: &'static str,
    job: impl FnOnce(&mut dyn FnMut(f64)) -> T,
) -> T {
    const STEPS: u64 = 1000;
    let bar = progress(doing, Some(STEPS));
    job(&mut |share| bar.set_position((share * STEPS as f64) as u64))
}
