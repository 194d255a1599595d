//! `evenmatch check`: what is wrong or unwise in a config.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use evenmatch_config::{Config, Finding, GAMES_PER_WEEK, Level};
use serde_json::json;

use super::load::{ConfigArgs, DEFAULT_FILE, in_one_line, read, show};
use crate::failure::{Failure, Outcome};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  evenmatch check --config evenmatch.toml
  evenmatch check --strict --json       for CI: fail on warnings too

An error exits with 1. Warnings and advice do not.";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("config", |arg| arg.help("The config, a TOML file [default: evenmatch.toml]")))]
pub(crate) struct Check {
    /// The same as --config
    file: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigArgs,
    /// How much a regular player plays, to judge K and placement by
    #[arg(long, value_name = "N", default_value_t = GAMES_PER_WEEK as u16, value_parser = clap::value_parser!(u16).range(1..))]
    games_per_week: u16,
    /// Exit with 1 on a warning too
    #[arg(long)]
    strict: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub(super) fn run(self) -> Outcome {
        let path = self.file.as_deref().or(self.config.path()).unwrap_or(Path::new(DEFAULT_FILE));
        let (name, text) = read(path)?;
        let findings = match Config::parse(&text, &name) {
            Ok(config) => config.review(self.games_per_week.into()),
            Err(error) => error.findings().to_vec(),
        };
        let count = |level| findings.iter().filter(|finding| finding.level() == level).count();
        let (errors, warnings) = (count(Level::Error), count(Level::Warning));
        let verdict = match errors {
            0 => {
                format!("{name} is valid. Warnings: {warnings}. Advice: {}.", count(Level::Advice))
            }
            _ => format!("{name} cannot be used. Errors: {errors}."),
        };
        if self.json {
            output::print_json(&json!({ "valid": errors == 0, "findings": findings }))?;
        } else if errors > 0 {
            output::note(show(&findings));
        } else {
            print_review(&findings)?;
        }
        if errors > 0 || (self.strict && warnings > 0) {
            Err(Failure::Input(verdict))
        } else if self.json {
            Ok(())
        } else {
            output::print(verdict)
        }
    }
}

/// A terminal gets each finding with its lines of the config, and a pipe gets one line for each.
fn print_review(findings: &[Finding]) -> Outcome {
    if io::stdout().is_terminal() && !findings.is_empty() {
        return output::print(show(findings));
    }
    findings.iter().try_for_each(|finding| output::print(in_one_line(finding)))
}
