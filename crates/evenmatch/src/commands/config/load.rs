//! The `--config` option.

use std::path::{Path, PathBuf};

use clap::Args;
use evenmatch_config::{Config, Finding, GAMES_PER_WEEK, Level, MAX_CONFIG_BYTES};
use evenmatch_formats::Source;

use crate::failure::{Failure, Outcome, render};
use crate::output;

/// The file that `init` writes and `check` reads, unless they are given another.
pub(super) const DEFAULT_FILE: &str = "evenmatch.toml";

#[derive(Args, Clone, Default)]
pub(crate) struct ConfigArgs {
    /// The config, a TOML file [default: a store's own config, or else the built-in queues]
    #[arg(long = "config", value_name = "FILE", env = "EVENMATCH_CONFIG")]
    config: Option<PathBuf>,
}

impl ConfigArgs {
    /// The file, if one was named.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.config.as_deref()
    }

    /// The named config, or else the built-in one.
    pub(crate) fn load(&self) -> Outcome<Config> {
        self.path().map_or_else(|| Ok(Config::built_in()), load_config)
    }
}

/// The config at `path`, or on standard input for `-`. A failure shows every line at fault.
pub(crate) fn load_config(path: &Path) -> Outcome<Config> {
    let (name, text) = read(path)?;
    Config::parse(&text, &name).map_err(|error| Failure::Input(show(error.findings())))
}

/// Prints the warnings that `check` gives, since they may explain a replay's or a simulation's figures.
pub(crate) fn note_warnings(config: &Config) {
    let findings = config.review(GAMES_PER_WEEK);
    let warnings = findings.iter().filter(|finding| finding.level() == Level::Warning);
    warnings.map(in_one_line).for_each(output::note);
}

/// A config's name in messages, and its text.
pub(super) fn read(path: &Path) -> Outcome<(String, String)> {
    // Twice the limit, since UTF-16 takes twice the bytes.
    let source = Source::open(path)?.with_limit(2 * MAX_CONFIG_BYTES as u64);
    Ok((source.name().into(), source.text()?))
}

/// The findings for a terminal, each with its lines of the config where it has any.
pub(super) fn show(findings: &[Finding]) -> String {
    let show = |finding: &Finding| match finding.is_shown_in_place() {
        true => render(finding),
        false => in_one_line(finding) + "\n",
    };
    findings.iter().map(show).collect::<Vec<_>>().join("\n")
}

pub(super) fn in_one_line(finding: &Finding) -> String {
    format!("{}: {}", finding.level().name(), finding.in_full())
}
